"""Whether a run on CPython agrees with everything that a proof said."""

import itertools
from fractions import Fraction

from clauz3 import wire
from clauz3.monitor import Monitor


def contradictions(proof, run):
    if run.error:
        yield f"it raised {run.error!r}"
    monitor = Monitor(proof.guarantees)
    for tool, arguments, answer in run.calls:
        if tool.id not in proof.tools:
            yield f"it called {tool.id}, which the proof does not list"
        if broken := monitor.admit(tool, arguments):
            yield f"it broke {broken.call}"
        monitor.observe(answer)
    if run.finished:
        yield from (f"it ended without {each.call}" for each in monitor.unmet())
    for worst in proof.worst_case:
        for excess in _beyond(worst, run):
            yield f"it passed the worst case of {worst['tool']}: {excess}"


def _beyond(worst, run):
    calls = [arguments for tool, arguments, _ in run.calls if tool.id == worst["tool"]]
    if worst["calls"] is not None and len(calls) > worst["calls"]:
        yield f"more than {worst['calls']} calls"
    for name, most in worst["totals"].items():
        if most is not None and peak(call[name] for call in calls) > most:
            yield f"a total {name} over {most}"
    for limits, call in itertools.product(worst["arguments"], calls):
        value = call[limits["name"]]
        for key in limits.keys() - {"name", "sentence"}:
            if not _within(key, limits[key], value, run):
                yield f"{limits['name']}={value!r}, against {key} {limits[key]!r}"


def _within(key, limit, value, run):
    match key:
        case "values":
            return value in wire.decode(limit, {})
        case "min":
            return value >= limit
        case "max":
            return value <= limit
        case "prefix":
            return value.startswith(limit)
        case "suffix":
            return value.endswith(limit)
        case "column":
            answers = (each if type(each) is list else [each] for _, _, each in run.calls)
            field = limit.rpartition(".")[2]
            return any(getattr(row, field, None) == value for rows in answers for row in rows)
    raise AssertionError(f"the oracle does not know a worst case's {key!r}")


def peak(amounts):
    """The highest that a running total gets, without rounding."""
    return max(itertools.accumulate(map(exact, amounts), initial=0))


def exact(amount):
    return Fraction(amount) if type(amount) is float else amount
