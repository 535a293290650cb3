"""A schema in words: as a Python annotation, and as a short sketch for an agent to read."""

import json
from typing import Any

from connectors import schemas
from connectors.schemas import Schema

_PYTHON = {
    "string": ["str"],
    "integer": ["int"],
    "number": ["int", "float"],
    "boolean": ["bool"],
    "object": ["dict"],
    "null": ["None"],
}
_MOST_CHOICES = 12
_DEEPEST = 4


def annotation(described_by: list[Any], root: Schema, optional: bool, depth: int = 0) -> str:
    members = []
    for name in _types(described_by, root):
        if name == "array":
            inner = schemas.items(described_by, root) if depth < _DEEPEST else []
            members.append(f"list[{annotation(inner, root, False, depth + 1)}]")
        else:
            members += _PYTHON[name]
    if members in ([], ["None"]):
        return "object"
    members = list(dict.fromkeys(members + ["None"] * optional))
    return " | ".join(sorted(members, key=lambda member: member == "None"))


def sketch(described_by: list[Any], root: Schema, most_chars: int) -> str:
    """As deep as fits. `name?` is a field that may be absent."""
    best = _sketch(described_by, root, 1)
    for depth in range(2, _DEEPEST + 1):
        if len(best) > most_chars or len(deeper := _sketch(described_by, root, depth)) > most_chars:
            break
        best = deeper
    return cut(best, most_chars)


def _sketch(described_by: list[Any], root: Schema, depth: int) -> str:
    branches = schemas.branches(described_by, root)
    if values := [value for branch in branches for value in schemas.choices(branch)]:
        shown = list(dict.fromkeys(json.dumps(each, ensure_ascii=False) for each in values))
        return " | ".join(shown[:_MOST_CHOICES] + ["..."] * (len(shown) > _MOST_CHOICES))
    members = []
    for name in _types(described_by, root):
        if name == "array":
            # A list costs no depth at the top, so that its items' fields are always shown.
            inner = schemas.items(described_by, root)
            is_nested = depth == 0 or "array" in _types(inner, root)
            members.append("list" if is_nested else f"[{_sketch(inner, root, depth)}]")
        elif name == "object" and depth and (fields := schemas.fields(described_by, root)):
            needed = set.intersection(*(schemas.required(each, root) for each in described_by))
            listed = (
                f"{key}{'' if key in needed else '?'}: {_sketch(inner, root, depth - 1)}"
                for key, inner in fields.items()
            )
            members.append("{" + ", ".join(listed) + "}")
        else:
            members += _PYTHON[name]
    return " | ".join(dict.fromkeys(members)) or "object"


def _types(described_by: list[Any], root: Schema) -> list[str]:
    each = [schemas.types(schema, root) for schema in described_by]
    names = dict.fromkeys(name for found in each for name in found) if all(each) else ()
    return [name for name in names if name == "array" or name in _PYTHON]


def one_line(text: object, most_chars: int) -> str:
    """A server's words, without line breaks or characters that hide or reorder text."""
    words = " ".join(text.split()) if isinstance(text, str) else ""
    return cut("".join(filter(str.isprintable, words[: most_chars * 2])), most_chars)


def cut(text: str, most_chars: int) -> str:
    return text if len(text) <= most_chars else text[: most_chars - 3] + "..."
