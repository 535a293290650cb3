"""Carries the operator's marks over to new definitions, and says what has changed."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from connectors import documents
from connectors.connecting import shapes
from connectors.connecting.definitions import Definition
from connectors.connection import MARKS
from connectors.errors import Unusable
from connectors.marks import Mark

Definitions = dict[str, Definition]

_HEAD = """\
# Your word on each tool. Reviewers and rules believe it, and --update keeps your edits.
# These began as the server's own hints, so check each one.
#   read_only:      true only if the tool changes nothing
#   reversibility:  reversible, compensatable or irreversible
#   arguments:      optional, as in  body.amount: {label: Refund, unit: USD}
"""
_MOST_DIFFERENCES = 8


def marks_file(
    content: bytes | None, old: Definitions, new: Definitions
) -> tuple[bytes, list[str]]:
    """The new file, and the tools whose marks need a person's look.

    An entry that nobody has edited goes with its tool, and stops being read-only with its hint.
    No entry ever becomes read-only by itself.
    """
    marks = documents.mapping_in(content, MARKS) if content else {}
    text, doubtful = content or _HEAD.encode(), []
    for name in marks.keys() & old.keys():
        proposed = Mark.proposed(old[name])
        unedited = marks[name] == proposed.as_data()
        if name not in new and unedited:
            del marks[name]
            text = text.replace(_entry(name, proposed), b"")
        elif name in new and proposed.read_only and not new[name]["read_only_hint"]:
            doubtful.append(name)
            if unedited:
                stricter = replace(Mark.proposed(new[name]), title=proposed.title)
                marks[name] = stricter.as_data()
                text = text.replace(_entry(name, proposed), _entry(name, stricter))
    added = {name: Mark.proposed(each) for name, each in new.items() if name not in marks}
    marks |= {name: mark.as_data() for name, mark in added.items()}
    text += b"".join(_entry(*each) for each in added.items())
    with suppress(Unusable):
        if documents.mapping_in(text, MARKS) == marks:  # edited as text, which keeps comments
            return text, sorted(doubtful)
    return f"{_HEAD}\n{documents.yaml_text(marks)}".encode(), sorted(doubtful)


def _entry(name: str, mark: Mark) -> bytes:
    return f"\n{documents.yaml_text({name: mark.as_data()})}".encode()


def changes(old: Definitions, new: Definitions) -> list[str]:
    lines = [f"Removed {name}" for name in old if name not in new]
    for name, definition in new.items():
        if name not in old:
            lines.append(f"Added {name}")
        elif definition != old[name]:
            # The rest of an MCP tool's definition is made from what the server listed.
            before, after = (each.get("as_listed", each) for each in (old[name], definition))
            found = list(_differences(before, after, ""))
            more = len(found) - _MOST_DIFFERENCES
            lines += [f"Changed {name}", *(f"  {each}" for each in found[:_MOST_DIFFERENCES])]
            lines += [f"  and {more} more"] * (more > 0)
    return lines


def _differences(old: Any, new: Any, path: str) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            inner = f"{path}.{shapes.one_line(key, 60)}".removeprefix(".")
            if key in old and key in new:
                yield from _differences(old[key], new[key], inner)
            else:
                yield f"{inner} is gone" if key in old else f"{inner} is new: {_shown(new[key])}"
    elif old != new:
        yield f"{path} was {_shown(old)}, and is {_shown(new)}"


def _shown(value: Any) -> str:
    return shapes.cut(json.dumps(value, ensure_ascii=False), 200)
