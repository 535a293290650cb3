"""What is pinned for each tool, and the Python names that tools and parameters get."""

import json
import keyword
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

from jsonschema import Draft202012Validator, SchemaError

from connectors import schemas
from connectors.connecting import shapes
from connectors.connecting.pinning import pinned
from connectors.errors import Inexpressible, Unusable

Definition = dict[str, Any]
# A name as the server spells it, and a function that defines that tool and may add to its notes.
Offer = tuple[str, Callable[[list[str]], Definition]]

_RESERVED = ("_builtins", "_clauz3", "_connectors", "_server", "_settings")  # by generated code
_LONGEST_NAME = 128


@dataclass
class Reading:
    definitions: dict[str, Definition] = field(default_factory=dict)  # by Python name
    skipped: list[tuple[str, str]] = field(default_factory=list)  # a name, and why
    notes: list[str] = field(default_factory=list)


def python_name(name: str) -> str:
    normal = unicodedata.normalize("NFKC", name)  # as Python reads it
    made = "".join(each if f"_{each}".isidentifier() else "_" for each in normal)
    return f"{made}_" if keyword.iskeyword(made) else made if made.isidentifier() else f"_{made}"


def _usable_name(name: str) -> str:
    made = python_name(name)
    if made in _RESERVED or (made.startswith("__") and made.endswith("__")):
        raise Inexpressible(f"the name {made} is reserved")
    if len(made) > _LONGEST_NAME:
        raise Inexpressible(f"a name is longer than {_LONGEST_NAME} characters")
    return made


def by_python_name(parameters: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """With the required ones first, as a signature needs them."""
    named: dict[str, dict[str, Any]] = {}
    for each in sorted(parameters, key=lambda each: not each["required"]):
        name = _usable_name(each["name"])
        if named.setdefault(name, each) is not each:
            raise Inexpressible(f"two of its parameters would both be called {name}")
    return named


def read(offers: Sequence[Offer], only: Sequence[str]) -> Reading:
    def matches(name: str, glob: str) -> bool:
        return fnmatchcase(name, glob) or fnmatchcase(python_name(name), glob)

    for glob in only:
        if not any(matches(name, glob) for name, _ in offers):
            raise Unusable(f"--only {glob} matches none of the {len(offers):,} tools.")
    chosen = [each for each in offers if not only or any(matches(each[0], g) for g in only)]
    reading, uses = Reading(), Counter(python_name(name) for name, _ in chosen)
    for name, define in chosen:
        notes: list[str] = []
        try:
            own = _usable_name(name)
            if uses[own] > 1:  # neither gets it, so that a program cannot call the wrong one
                raise Inexpressible(f"its name clashes with another tool's: both would be {own}")
            reading.definitions[own] = _checked(define(notes))
            reading.notes += [f"{own}: {each}" for each in notes]
        except Inexpressible as error:
            reading.skipped.append((name, str(error)))
        except RecursionError:
            reading.skipped.append((name, "its definition is nested too deeply, or holds itself"))
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            reading.skipped.append((name, f"its definition is malformed ({error!r})"))
    return reading


def _checked(definition: Definition) -> Definition:
    try:
        Draft202012Validator.check_schema(definition["schema"])
    except SchemaError as error:
        raise Inexpressible(f"its schema is not valid: {error.message}") from None
    plain: Definition = json.loads(json.dumps(definition, allow_nan=False))
    return plain


def expected_answer(schema: Any, document: dict[str, Any], notes: list[str]) -> str:
    """A sketch. Nothing rests on it, so a fault here does not cost the tool."""
    try:
        root = pinned(schema, document)
        return shapes.sketch([root], root, 700) if root else ""
    except (Inexpressible, AttributeError, TypeError, RecursionError) as error:
        notes.append(f"the shape of its answer is unknown: {error}")
        return ""


def title_from(*candidates: object) -> str:
    lines = (shapes.one_line(each, 400).partition(". ")[0] for each in candidates)
    return shapes.cut(next(filter(None, lines), "Untitled"), 100)


def mcp_offers(tools: list[dict[str, Any]]) -> list[Offer]:
    return [(tool["name"], partial(_mcp_definition, tool)) for tool in tools]


def _mcp_definition(tool: dict[str, Any], notes: list[str]) -> Definition:
    root = pinned(tool["inputSchema"], tool["inputSchema"])
    needed, hints = schemas.required(root, root), tool.get("annotations") or {}
    parameters = [
        {"name": name, "key": name, "required": name in needed}
        for name in schemas.fields([root], root)
    ]
    answer = tool.get("outputSchema") or {}
    description = tool.get("description") or ""
    return {
        "name": tool["name"],
        "title": title_from(tool.get("title"), hints.get("title"), description, tool["name"]),
        "description": description,
        "read_only_hint": hints.get("readOnlyHint") is True,
        "parameters": by_python_name(parameters),
        "schema": root,
        "answer": expected_answer(answer, answer, notes),
        "as_listed": tool,
    }
