"""Parses JSON strictly: no duplicate keys, and nothing that could not be stored or shown."""

import json
import math
import re
from typing import Any

from approvals.base.errors import Refusal

MAX_DEPTH = 32
MAX_DIGITS = 1000

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def read_object(raw: bytes, subject: str) -> dict[str, Any]:
    """Raises a `Refusal`, whose message begins with `subject`, such as "The body"."""
    try:
        data = json.loads(
            raw.decode("utf-8-sig"),
            object_pairs_hook=_object,
            parse_int=_integer,
            parse_float=_finite,
            parse_constant=_finite,
        )
    except RecursionError:
        raise _too_deep() from None
    except UnicodeDecodeError as error:
        raise Refusal("bad-json", f"{subject} is not UTF-8, at byte {error.start}.") from None
    except ValueError as error:
        raise Refusal("bad-json", f"{subject} is not valid JSON: {error}.") from None
    if not isinstance(data, dict):
        raise Refusal("bad-json", f"{subject} must be a JSON object.")
    for field, value in data.items():
        _check(field, "body", 1)
        _check(value, field, 1)
    return data


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, value in pairs:
        if key in data:
            raise ValueError(f"the key {key[:80]!a} is given twice")
        data[key] = value
    return data


def _integer(text: str) -> int:
    if len(text) > MAX_DIGITS:
        raise ValueError(f"a number has more than {MAX_DIGITS} digits")
    return int(text)


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text[:80]} is not a finite number")
    return number


def _check(value: Any, field: str, depth: int) -> None:
    if isinstance(value, str):
        if found := _UNSTORABLE.search(value):
            what = "a NUL character" if found[0] == "\0" else "a lone surrogate"
            line = value.count("\n", 0, found.start()) + 1
            raise Refusal(
                "bad-character", f"`{field}` holds {what} (U+{ord(found[0]):04X}) on line {line}."
            )
    elif isinstance(value, dict | list):
        if depth >= MAX_DEPTH:
            raise _too_deep()
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(item, field, depth + 1)


def _too_deep() -> Refusal:
    return Refusal("too-deep", f"JSON can be nested at most {MAX_DEPTH} levels deep.")
