"""Looks for calls that keep some guarantees and break another. The gate's monitor is the judge."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from clauz3._contracts.guarantees import Guarantee
from clauz3._contracts.monitor import Monitor
from clauz3._declarations.formulas import Formula
from clauz3._layers.catalogue import Catalogue
from clauz3._layers.tools import BadCall, Tool
from clauz3._types.selectors import ITEMS, Selector
from prover.diagnostics import Deadline
from prover.search.refuting.guessing import Guesser

_TRIES, _LONGEST_RUN, _MOST_HINTS = 400, 2000, 200


def differ(
    given: Sequence[Guarantee],
    goals: Sequence[Guarantee],
    tools: Collection[str],
    catalogue: Catalogue,
    deadline: Deadline,
) -> bool:
    """Whether some run of these tools was found that keeps `given`, and breaks one of `goals`."""
    suspects = sorted({tool for goal in goals for tool in goal.tools}.intersection(tools))
    if not suspects or any(each.proof_only for each in given):
        return False
    own, others = _constants(given), _constants(goals)
    # What only the given guarantees name is likeliest to be allowed there, and not by the goals.
    telling = [each for each in own if each not in others][:_MOST_HINTS]
    guesser = Guesser([], [*telling, *list(own)[:_MOST_HINTS], *list(others)[:_MOST_HINTS]])
    relations = [getattr(c, "relation", None) for each in (*given, *goals) for c in each.clauses]
    for _ in range(_TRIES):
        deadline.check()
        guesser.start_trial()
        tool = catalogue.tools[guesser.random.choice(suspects)]
        named = [r.selector for r in relations if r and r.selector and tool.id in r.views]
        if _breaks(tool, _calls(tool, named, guesser, telling), given, goals):
            return True
    return False


def _constants(guarantees: Sequence[Guarantee]) -> dict[Any, None]:
    """The text and numbers that they limit calls to, named lists included."""
    clauses = [vars(clause) for each in guarantees for clause in each.clauses]
    formulas = (part for each in clauses for part in each.values() if isinstance(part, Formula))
    waiting = [*(each.arguments for each in guarantees), *(each.captured for each in formulas)]
    found = dict[Any, None]()
    for value in waiting:
        if isinstance(value, dict | list | tuple | set | frozenset):
            waiting += value.values() if isinstance(value, dict) else value
        elif type(value) in (str, int, float):
            found[value] = None
    return found


def _calls(
    tool: Tool, named: list[Selector], guesser: Guesser, telling: list[Any]
) -> Iterator[dict[str, Any]]:
    """One call again and again, or else calls that differ."""
    choose, repeats = guesser.random.choice, guesser.random.random() < 0.7

    def scalar() -> Any:
        pools: list[Sequence[Any]] = [guesser.numbers, guesser.words or [""], telling or [None]]
        return choose(choose(pools))

    def guess() -> dict[str, Any]:
        found = {
            name: scalar() if kind.name == "str" and choose([0, 1]) else guesser.guess(kind)
            for name, kind in tool.parameters.items()
        }
        for selector in named:
            found = _with(found, selector, scalar())
        return found

    first = guess()
    return (first if repeats else guess() for _ in range(_LONGEST_RUN if repeats else 20))


def _with(whole: Any, selector: Selector, value: Any) -> Any:
    if not selector:
        return value
    if selector[0] == ITEMS:
        return [_with(whole[0] if type(whole) is list and whole else None, selector[1:], value)]
    whole = whole if type(whole) is dict else {}
    return whole | {selector[0]: _with(whole.get(selector[0]), selector[1:], value)}


def _breaks(
    tool: Tool,
    calls: Iterator[dict[str, Any]],
    given: Sequence[Guarantee],
    goals: Sequence[Guarantee],
) -> bool:
    keeps, breaks = Monitor(given), Monitor(goals)
    limits = any(hasattr(clause, "limit") for goal in goals for clause in goal.clauses)
    for number, guessed in enumerate(calls):
        try:
            arguments = tool.bind((), guessed)
            tool.check_preconditions(arguments)
        except BadCall:
            return False
        if keeps.admit(tool, arguments) or (number > 20 and not limits):
            return False
        if breaks.admit(tool, arguments):
            return True
    return False
