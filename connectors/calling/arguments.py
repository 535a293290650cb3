"""Turns a call's arguments into JSON's kinds of value, and checks them against the pinned schema.

Every fraction is a Decimal here, in arguments and schemas alike, so that 19.99 is exactly 19.99.
"""

import json
import re
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from enum import Enum
from typing import Any

from jsonschema import Draft202012Validator, exceptions, validators
from referencing import Registry

from clauz3 import Row
from connectors import schemas
from connectors.errors import Unsendable
from connectors.schemas import Schema


def _is_integer(_: object, value: object) -> bool:
    return type(value) is int or (type(value) is Decimal and value == value.to_integral_value())


_Validator = validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator,
    type_checker=Draft202012Validator.TYPE_CHECKER.redefine("integer", _is_integer),
)


def checked(definition: dict[str, Any], arguments: Mapping[str, Any]) -> dict[str, Any]:
    """What to send, by the names in the schema. An optional argument that is None is left out."""
    root = _exact(definition["schema"])
    try:
        values = {
            each["key"]: _exact(arguments[name])
            for name, each in definition["parameters"].items()
            if each["required"] or arguments[name] is not None
        }
        json_text(values).encode()
        for key, value in values.items():
            _refuse_undeclared(value, schemas.fields([root], root)[key], root, key)
        # With an empty registry, no reference can be fetched.
        error = exceptions.best_match(_Validator(root, registry=Registry()).iter_errors(values))
    except UnicodeError:
        raise Unsendable("text with a lone surrogate cannot be sent") from None
    except (ArithmeticError, ValueError, RecursionError):
        raise Unsendable("a number is too long, or the data is nested too deeply") from None
    if error:
        where = error.json_path.removeprefix("$").removeprefix(".")
        subject = f"`{where}` breaks" if where else "the arguments break"
        cause = re.sub(r"Decimal\('(.*?)'\)", r"\1", error.message)
        raise Unsendable(f"{subject} the pinned schema: {cause}")
    return values


def _exact(value: Any) -> Any:
    if isinstance(value, Row | dict):
        pairs = vars(value) if isinstance(value, Row) else value
        return {key: _exact(item) for key, item in pairs.items()}
    if isinstance(value, list):
        return [_exact(item) for item in value]
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Enum):
        return value.value
    return Decimal(repr(value)) if isinstance(value, float) else value


def json_text(value: Any) -> str:
    """As `json.dumps`, which cannot write a Decimal as a number."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{json_text(k)}:{json_text(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(json_text, value)) + "]"
    return f"{value:f}" if isinstance(value, Decimal) else json.dumps(value, ensure_ascii=False)


def _refuse_undeclared(value: Any, described_by: list[Any], root: Schema, path: str) -> None:
    """JSON Schema lets unlisted fields through, and no contract would have looked at them."""
    if isinstance(value, list):
        inner = schemas.items(described_by, root)
        for item in value:
            _refuse_undeclared(item, inner, root, f"{path}[]")
    if not isinstance(value, dict) or not described_by:
        return
    declared, others = schemas.fields(described_by, root), schemas.other_fields(described_by, root)
    # Some servers ignore case, and would read `Amount` in place of the `amount` that was proved.
    taken = {name.casefold() for name in declared}
    for key, item in value.items():
        if key not in declared and others is None:
            raise Unsendable(f"`{path}` has no field {key!a} in the pinned schema")
        if key not in declared and key.casefold() in taken:
            raise Unsendable(f"in `{path}`, {key!a} differs from another field only in case")
        taken.add(key.casefold())
        _refuse_undeclared(item, declared.get(key, others or []), root, f"{path}.{key}")
