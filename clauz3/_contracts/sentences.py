"""A contract's English sentence, in parts, so that a page can set the agent's values off.

`description=` writes each `{parameter}` as JSON. `sentence=` reads a list out in words, and
takes `{count:email/emails}` to follow a number with the right noun. With neither, the
docstring's first paragraph stands as it is.
"""

import enum
import json
import string
import typing
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from clauz3._types.rows import ColumnRef, Row, is_enum, is_schema
from clauz3._types.wire import text_pieces
from clauz3.paths import DirectoryPath, FilePath
from clauz3.spec import OUTPUT, Pairing, Sink, ToolId, Wording

Part = dict[str, str]  # {"text": ...} is the layer's wording, {"value": ...} is the agent's
_SCALARS = (str, int, float, bool, date, datetime, Decimal, FilePath, DirectoryPath)


@dataclass(frozen=True)
class Listed:
    """In place of an argument that is a named list's entries."""

    name: str


def show(value: Any) -> str:
    """A value in ASCII, so that no character can hide or pass for another."""
    if type(value) is str and value.isascii():  # as most are, in a list of 50,000
        return json.dumps(value)
    if isinstance(value, Listed):
        return f"list({show(value.name)})"
    if isinstance(value, FilePath | DirectoryPath):
        return show(value.value)
    if is_schema(value):
        return ascii(value.__name__)[1:-1]
    if isinstance(value, enum.Enum):
        return ascii(f"{type(value).__name__}.{value.name}")[1:-1]
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Decimal):
        return f"{value:f}" if abs(value.adjusted()) < 40 else str(value)
    if isinstance(value, ColumnRef):
        return f"{show(value.schema)}.{ascii(value.field)[1:-1]}"
    if isinstance(value, Row):
        return f"{show(type(value))}({show(vars(value))})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{show(key)}: {show(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple | set | frozenset):
        return "[" + ", ".join(_shown_items(value)) + "]"
    if isinstance(value, str):
        # Or else the two halves of a surrogate pair would look like the character that they make.
        return " + ".join(map(json.dumps, text_pieces(value)))
    return json.dumps(value)


def check_wording(wording: Wording, parameters: Mapping[str, Any]) -> None:
    """Raises TypeError unless the template shows every argument."""
    template = wording.sentence or wording.description
    if template is None:
        return
    named = set()
    for _, name, nouns, conversion in string.Formatter().parse(template):
        if name is None:
            continue
        if name not in parameters:
            raise TypeError(f"its wording names {{{name}}}, which is not a parameter")
        if conversion or (nouns and not (wording.sentence and nouns.count("/") == 1)):
            raise TypeError(f"its wording cannot format {{{name}}}")
        scalar = _scalar_of(parameters[name])
        if not wording.sentence and scalar not in _SCALARS and not is_enum(scalar):
            raise TypeError(f"`{name}` must be annotated as a scalar, a path or a list of them")
        named.add(name)
    if missing := parameters.keys() - named:
        raise TypeError(f"its wording leaves out {{{min(missing)}}}")


def sentence(
    wording: Wording, doc: str, parameters: Mapping[str, Any], arguments: Mapping[str, Any]
) -> list[Part]:
    """No parts if the contract has no wording at all."""
    exact = all(_is_exactly(parameters[name], value) for name, value in arguments.items())
    template = wording.sentence or (wording.description if exact else None)
    if template is None:
        return [{"text": " ".join(doc.split("\n\n")[0].split())}] if doc else []
    parts: list[Part] = []
    for text, name, nouns, _ in string.Formatter().parse(template):
        if text:
            parts.append({"text": text})
        if name is None:
            continue
        value = arguments[name]
        if isinstance(value, Listed):
            parts += [{"text": "entries of the list "}, {"value": show(value.name)}]
        elif parameters[name] is Sink and value == OUTPUT:
            parts.append({"text": "what goes back to the agent"})
        elif parameters[name] in (ToolId, Sink):
            parts.append({"value": ascii(value)[1:-1]})
        elif parameters[name] is Pairing:
            parts += _paired(value)
        elif wording.sentence and isinstance(value, list | tuple | set | frozenset):
            parts += in_words(_shown_items(value), "and")
        else:
            parts.append({"value": show(value)})
        if nouns:
            parts.append({"text": " " + nouns.split("/")[value != 1]})
    return parts


def _paired(fields: Mapping[str, str]) -> list[Part]:
    parts: list[Part] = []
    for argument, field in fields.items():
        parts += [{"text": " and "}] * bool(parts) + [{"value": show(argument)}]
        if field in ("", "[]"):
            parts.append({"text": " is an item" if field else " is the whole"})
        else:
            parts += [{"text": " is the "}, {"value": show(field)}]
    return parts


def _shown_items(items: Any) -> list[str]:
    shown = [show(item) for item in items]
    return sorted(shown) if isinstance(items, set | frozenset) else shown


def in_words(items: list[str], last: str) -> list[Part]:
    parts: list[Part] = []
    for index, item in enumerate(items):
        if index:
            parts.append({"text": f" {last} " if index == len(items) - 1 else ", "})
        parts.append({"value": item})
    return parts or [{"text": "an empty list"}]


def _scalar_of(annotation: Any) -> Any:
    return typing.get_args(annotation)[0] if typing.get_origin(annotation) is list else annotation


def _is_exactly(annotation: Any, value: Any) -> bool:
    if isinstance(value, Listed):
        return True
    if typing.get_origin(annotation) is list:
        return type(value) is list and all(type(item) is _scalar_of(annotation) for item in value)
    return type(value) is annotation
