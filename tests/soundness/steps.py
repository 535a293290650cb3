"""Whether a run made the calls that a proof's steps describe."""

import re
from collections.abc import Sized
from datetime import date
from decimal import Decimal

from clauz3._types import selectors, wire
from clauz3._types.rows import Row
from tests.soundness.source import lab


def are_followed(steps, run):
    places = {-1}  # the steps that the latest call can have been
    for number, call in enumerate(run.calls):
        allowed = {each for at in places for each in _after(steps, at, run.finished)}
        places = {at for at in allowed if _is_step(steps, at, call, run.calls[:number])}
    rests = ([each["when"] for each in steps[at + 1 :]] for at in places)
    return any(not run.finished or "once" not in rest for rest in rests)


def _after(steps, at, finished):
    back = at
    while back >= 0 and steps[back]["when"] == "repeated":
        yield back
        back -= 1
    for later in range(at + 1, len(steps)):
        yield later
        if finished and steps[later]["when"] == "once":
            return


def _is_step(steps, at, call, earlier):
    def answered(place):
        tool = steps[place["step"]]["tool"]
        for answer in (each.answer for each in earlier if each.tool.id == tool):
            if place["part"] != "item":
                yield answer if place["part"] == "whole" else len(answer or ())
                continue
            for record in selectors.records(answer):
                yield from _within(record, place.get("field"))
            if "rows" not in place:
                yield None  # `get` of a key that is not there

    def fits(outline, value):
        match outline:
            case {"$gap": kind}:
                kinds = {"text": str, "number": int | float | Decimal, "date": date}
                return isinstance(value, kinds.get(kind, object))
            case {"$either": options}:
                return any(fits(each, value) for each in options)
            case {"$answer": place}:
                return any(value == each or value == str(each) for each in answered(place))
            case {"$pieces": _}:
                return isinstance(value, str) and bool(re.fullmatch(pattern(outline), value, re.S))
            case list():
                is_as_long = isinstance(value, Sized) and len(outline) == len(value)
                return is_as_long and all(map(fits, outline, value))
            case dict() if not any(key.startswith("$") for key in outline):
                same_keys = isinstance(value, dict) and outline.keys() == value.keys()
                return same_keys and all(fits(outline[key], value[key]) for key in value)
        return wire.decode(outline, lab().schemas) == value

    def pattern(outline):
        match outline:
            case {"$pieces": pieces}:
                return "".join(map(pattern, pieces))
            case {"$either": options}:
                return f"(?:{'|'.join(map(pattern, options))})"
            case {"$answer": place}:
                found = list(answered(place))
                if all(isinstance(each, str | date) for each in found):
                    return f"(?:{'|'.join(re.escape(str(each)) for each in found)})"
            case str():
                return re.escape(outline)
        return ".*"

    given = steps[at]["arguments"]
    return steps[at]["tool"] == call.tool.id and all(
        fits(given[name], value) for name, value in call.arguments.items()
    )


def _within(record, field):
    fields = vars(record) if isinstance(record, Row) else record
    if field is not None:
        return selectors.present(record, (field,))
    if isinstance(fields, dict):
        return [*fields, *fields.values()]
    return fields if isinstance(fields, list | str) else []
