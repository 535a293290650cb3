"""Whether a run agrees with everything that a proof said."""

import ast
import functools
import itertools
from decimal import Decimal
from fractions import Fraction

from clauz3 import wire
from clauz3.monitor import Monitor
from tests.soundness.source import lab


def contradictions(proof, run, source):
    if run.broke:
        yield f"it broke a precondition: {run.broke}"
    if run.stop:
        yield from _unforeseen(proof, run, source)
    monitor = Monitor(proof.guarantees)
    for tool, arguments, answer, failed in run.calls:
        if tool.id not in proof.tools:
            yield f"it called {tool.id}, which the proof does not list"
        if broken := monitor.admit(tool, arguments):
            yield f"it broke {broken.call}"
        monitor.failed(tool, arguments) if failed else monitor.observe(answer)
    if run.finished:
        yield from (f"it ended without {each.call}" for each in monitor.unmet())
    for worst in proof.worst_case:
        for excess in _beyond(worst, run):
            yield f"it passed the worst case of {worst['tool']}: {excess}"


def _unforeseen(proof, run, source):
    lines = {run.stop.line, *(_raising_again(source) if run.stop.exception else ())}
    if run.stop.exception == "UnboundLocalError":
        lines.add(
            run.stop.line + 1
        )  # 3.11 fuses a store with the next read, under the store's line
    listed = [each for each in proof.stops if each["line"] in lines]
    told = f"it stopped at line {run.stop.line} ({run.stop.message[:200]})"
    if proof.verdict == "proved" or not listed:
        yield f"{told}, and the stops are at {[each['line'] for each in proof.stops]}"
    elif not any(each["after_change"] for each in listed) and run.changed_something:
        yield f"{told} after a change, which the stop denies"


@functools.lru_cache(maxsize=1)
def _raising_again(source):
    """A traceback ends where an exception began, and a proof names the `raise` that let it go."""
    return [
        node.lineno
        for handler in ast.walk(ast.parse(source))
        if isinstance(handler, ast.ExceptHandler)
        for node in ast.walk(handler)
        if isinstance(node, ast.Raise) and not isinstance(node.exc, ast.Call)
    ]


def _beyond(worst, run):
    calls = [call for call in run.calls if call.tool.id == worst["tool"]]
    if worst["calls"] is not None and len(calls) > worst["calls"]:
        yield f"more than {worst['calls']} calls"
    for name, most in worst["totals"].items():
        if most is not None and peak(calls, name) > most:
            yield f"a total {name} over {most}"
    for limits, call in itertools.product(worst["arguments"], calls):
        value = call.arguments[limits["name"]]
        for key in limits.keys() - {"name", "sentence"}:
            if not _within(key, limits[key], value, run):
                yield f"{limits['name']}={value!r}, against {key} {limits[key]!r}"


def _within(key, limit, value, run):
    match key:
        case "values":
            return value in wire.decode(limit, lab().schemas)
        case "min":
            return value >= limit
        case "max":
            return value <= limit
        case "prefix":
            return value.startswith(limit)
        case "suffix":
            return value.endswith(limit)
        case "column":
            field = limit.rpartition(".")[2]
            return any(getattr(row, field, None) == value for row in run.rows())
    raise AssertionError(f"the oracle does not know a worst case's {key!r}")


def rising(calls, name, sign=1):
    """The amounts that count towards an upper bound: a failed call never lowers a total."""
    amounts = ((exact(call.arguments[name]) * sign, call.failed) for call in calls)
    return [amount for amount, failed in amounts if amount > 0 or not failed]


def peak(calls, name):
    """The highest that a running total gets, without rounding."""
    return max(itertools.accumulate(rising(calls, name), initial=0))


def exact(amount):
    return Fraction(amount) if type(amount) in (float, Decimal) else amount
