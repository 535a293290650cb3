"""A column's type: how the operator writes it, and how a database's values become it."""

import json
import re
import typing
import uuid
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from clauz3 import ToolError
from clauz3.kinds import SCALARS, Kind, conform

_NAMED = {**SCALARS, "decimal": Decimal, "json": object, "dict": dict}
_TYPES = "str, int, bool, float, Decimal, date, datetime, json, list[str], Literal[a,b] or str|None"


def annotation(written: str) -> Any:
    """Raises ValueError."""
    members = split(re.sub(r"\?$", "|None", written.strip()), "|")
    types = [_one(each) for each in members if each != "None"]
    if len(types) != 1:
        raise ValueError(f"a column has one type, such as {_TYPES}")
    return types[0] | None if "None" in members and types[0] is not object else types[0]


def _one(written: str) -> Any:
    form: Any = typing.Literal
    if written in _NAMED:
        return _NAMED[written]
    if inner := re.fullmatch(r"list\[(.+)\]", written):
        form = list
        return form[annotation(inner[1])]
    if inner := re.fullmatch(r"Literal\[([^][]+)\]", written):
        return form[tuple(map(_choice, split(inner[1], ",")))]
    raise ValueError(f"{written!a} is not a type, such as {_TYPES}")


def _choice(written: str) -> str | int:
    if quoted := re.fullmatch(r"""(['"])([^'"]*)\1""", written):
        return quoted[2]
    if not re.fullmatch(r"""[^'"]+""", written):
        raise ValueError("a Literal lists words or numbers, such as Literal[open,paid]")
    return int(written) if re.fullmatch("-?[0-9]+", written) else written


def split(text: str, mark: str) -> list[str]:
    """At each mark that is outside brackets."""
    parts, depth = [""], 0
    for char in text:
        depth += (char == "[") - (char == "]")
        if char == mark and not depth:
            parts.append("")
        else:
            parts[-1] += char
    return [part.strip() for part in parts]


def without_none(kind: Kind) -> Kind:
    members = kind.args if kind.name == "union" else [kind]
    return next((each for each in members if each.name != "None"), kind)


def is_json(kind: Kind) -> bool:
    """Whether it is declared as `json` or `dict`. Such a column is read as text."""
    return without_none(kind).name in ("object", "dict")


def typed(value: Any, kind: Kind, column: str) -> Any:
    try:
        parsed = json.loads(value) if value is not None and is_json(kind) else value
        return conform(kind, _converted(parsed, kind))
    except (TypeError, ValueError, ArithmeticError, RecursionError):
        problem = f"{column} is declared as {kind}, but a row holds"
        if value is not None:
            raise ToolError(f"{problem} a {type(value).__name__} that does not fit") from None
        declared = f"{column.rpartition('.')[2]}:{kind}|None"
        raise ToolError(f"{problem} NULL: declare it as {declared} in CLAUZ3_DB_TABLES") from None


def _converted(value: Any, kind: Kind) -> Any:
    """What means the same in the declared type. SQLite keeps most types as text or numbers."""
    match kind.name, value:
        case "union", _:
            return _converted(value, without_none(kind))
        case "bool", int(0 | 1):
            return bool(value)
        case "float", int() | Decimal() if type(value) is not bool:
            return float(value)
        case "int", Decimal() if value == value.to_integral_value():
            return int(value)
        case "str", date() | time() | uuid.UUID() | Decimal():
            return str(value)
        case "Decimal", str() | float():
            return Decimal(str(value))
        case "date", str():
            return date.fromisoformat(value)
        case "datetime", str():
            return datetime.fromisoformat(value)
        case "list", str() if value.lstrip().startswith("["):
            number = float if any(map(is_json, kind.parts())) else Decimal  # JSON has no Decimal
            return _converted(json.loads(value, parse_float=number), kind)
        case "list", list():
            return [_converted(item, kind.args[0]) for item in value]
    return value
