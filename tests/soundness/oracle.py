"""Whether a run agrees with everything that a proof said."""

import ast
import functools
import itertools
from decimal import Decimal
from fractions import Fraction

from clauz3._contracts.monitor import Monitor
from runner.worst_case import WorstCaseMonitor
from tests.soundness import steps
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
        monitor.failed(tool, arguments) if failed else monitor.observe(tool, answer)
    if run.finished:
        yield from (f"it ended without {each.call}" for each in monitor.unmet())
    yield from _beyond(proof, run)
    if proof.steps is not None and not steps.are_followed(proof.steps, run):
        yield f"it did not follow the steps {proof.steps!a}"


def _unforeseen(proof, run, source):
    lines = {run.stop.line, *(_raising_again(source) if run.stop.exception else ())}
    # Python 3.11 fuses a store with the next read, and blames the store's line if that fails.
    if run.stop.exception == "UnboundLocalError":
        lines.add(run.stop.line + 1)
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


def _beyond(proof, run):
    monitor = WorstCaseMonitor(proof.worst_case, lab())
    for tool, arguments, answer, failed in run.calls:
        if excess := monitor.admit(tool, arguments):
            yield f"it passed the worst case of {tool.id}: {excess}"
            return
        monitor.failed(tool, arguments) if failed else monitor.observe(answer)


def rising(calls, name, sign=1):
    """The amounts that count towards an upper bound: a failed call never lowers a total."""
    amounts = ((exact(call.arguments[name]) * sign, call.failed) for call in calls)
    return [amount for amount, failed in amounts if amount > 0 or not failed]


def peak(calls, name):
    """The highest that a running total gets, without rounding."""
    return max(itertools.accumulate(rising(calls, name), initial=0))


def exact(amount):
    return Fraction(amount) if type(amount) in (float, Decimal) else amount
