"""Tests, in the subset, that are true of a value: mostly enough to fix it, sometimes only a few."""

import math
from collections import deque
from dataclasses import is_dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from pathlib import PurePosixPath

from clauz3 import Row
from tests.soundness.answers import WORDS

_DEEPEST = 3
_CLASSES = {
    **{each: each.__name__ for each in (bool, int, float, str, bytes, list, tuple, dict, set)},
    **{each: each.__name__ for each in (Decimal, date, datetime, timedelta, PurePosixPath)},
    time: "dates.time",
}


def pins(name, value, random, depth=0):
    if depth > _DEEPEST:
        return []
    exact = random.random() < 0.7
    tests = _of_its_class(name, value, random) if random.random() < 0.5 else []
    for part, inner in _parts(name, value, exact, random):
        tests += pins(part, inner, random, depth + 1)
    return tests + _of_its_value(name, value, exact, random)


def _of_its_class(name, value, random):
    own, other = _CLASSES.get(type(value)), random.choice(list(_CLASSES))
    if own is None:  # an iterator or the like, unless the prover takes it for plain data
        return [f"{name} is not None"] * (value is not None)
    forms = [f"isinstance({name}, {own})"] * 2 + [f"type({name}) is {own}"]
    negation = "" if isinstance(value, other) else "not "
    return [random.choice([*forms, f"{negation}isinstance({name}, {_CLASSES[other]})"])]


def _parts(name, value, exact, random):
    if isinstance(value, Row) or is_dataclass(type(value)) or type(value).__name__ == "Account":
        fields = random.sample(sorted(vars(value)), min(len(vars(value)), 5 if exact else 1))
        return [(f"{name}.{each}", getattr(value, each)) for each in fields]
    if isinstance(value, list | tuple | deque | dict):
        keys = _keys(value, exact, random)
        return [(f"{name}[{key!r}]", value[key]) for key in keys]
    if isinstance(value, date | timedelta) and not exact:
        fields = ["days", "seconds"] if type(value) is timedelta else ["year", "month", "day"]
        field = random.choice(fields + ["hour", "tzinfo"] * (type(value) is datetime))
        return [(f"{name}.{field}", getattr(value, field))]
    return []


def _keys(value, exact, random):
    keys = range(len(value)) if isinstance(value, list | tuple | deque) else sorted(value, key=repr)
    plain = [key for key in keys if key is None or (type(key) in (bool, int, str) and _fits(key))]
    return random.sample(plain, min(len(plain), 3 if exact else 1))


def _fits(value):
    """Whether it is short, and the solver has its characters."""
    if isinstance(value, int):
        return value.bit_length() < 2000
    return len(value) < 200 and all(each < "\U00030000" for each in value)


def _of_its_value(name, value, exact, random):
    match value:
        case None | bool():
            return [f"{name} is {value}"]
        case Enum():
            return [f"{name} is {type(value).__name__}.{value.name}"]
        case float() if not math.isfinite(value):
            forms = [
                f"not math.isfinite({name})",
                f"{name} {'=' if value == value else '!'}= {name}",
            ]
            return [random.choice(forms)]
        case Decimal() if not value.is_finite():
            return [f"not {name}.is_finite()"]
        case str() if _fits(value):
            tests = random.sample(_true_of_text(name, value, random), random.choice([1, 2, 4]))
            return tests + [f"{name} == {value!r}"] * exact
        case bytes():
            return [f"{name} == {value[:200]!r}"] * (len(value) < 200)
        case PurePosixPath():
            return [f"str({name}) == {str(value)!r}"] * _fits(str(value))
        case list() | tuple() | deque() | dict() | set() | frozenset():
            tests = [f"len({name}) == {len(value)}"] * exact + [f"{'not ' * (not value)}{name}"]
            if not isinstance(value, list | tuple | deque):
                tests += [f"{key!r} in {name}" for key in _keys(value, exact, random)]
            return tests
    if (literal := _literal(value)) is None:
        return []
    forms = ["{0} == {1}", "{1} <= {0} <= {1}"] if exact else ["{0} <= {1}", "{0} >= {1}"]
    return [random.choice(forms).format(name, literal)]


def _literal(value):
    """For what has an order."""
    if type(value) in (date, datetime, time):
        return f"{_CLASSES[type(value)]}.fromisoformat({value.isoformat()!r})"
    if type(value) in (float, Decimal, timedelta) or (type(value) is int and _fits(value)):
        return repr(value).removeprefix("datetime.")
    return None


def _true_of_text(name, value, random):
    cut = random.randrange(len(value) + 1)
    parts = [value[:2], value[-2:], value[cut : cut + 1], value[cut : cut + 2]]
    tests = [f"len({name}) == {len(value)}"] * 4
    for part in [*parts, *random.sample(WORDS, 2), *(each.swapcase() for each in parts[:1])]:
        for test, holds in (
            (f"{part!r} in {name}", part in value),
            (f"{name}.startswith({part!r})", value.startswith(part)),
            (f"{name}.endswith({part!r})", value.endswith(part)),
        ):
            tests += [test if holds else f"not {test}"] * (bool(part) and _fits(part))
    return tests
