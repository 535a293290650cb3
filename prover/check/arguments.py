"""What each argument of a tool can be, in the worst case.

Limits come from two sources, and the tighter is kept: the calls that the program makes, and what
its proved guarantees require of every call.
"""

import functools
import math
import os.path
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from clauz3._contracts.guarantees import Guarantee
from clauz3._contracts.sentences import Part, in_words, show
from clauz3._types import selectors, wire
from clauz3._types.kinds import Kind
from prover.check.claims import Claims
from prover.check.extremes import Extremes
from prover.diagnostics import TooHard
from prover.logic import text
from prover.logic.bounds import bounds
from prover.logic.solver import BOUNDLESS
from prover.logic.terms import (
    INF,
    TRUE,
    Number,
    Term,
    all_of,
    cached,
    conjuncts,
    const,
    eq,
    leaves,
    subterms,
)
from prover.python import selecting
from prover.python.accessors import options, origin_of, term_of, type_of
from prover.python.arbitrary import arbitrary
from prover.python.comparing import amount_of
from prover.python.native import NotKnown, columns, native
from prover.python.state import Path
from prover.python.trace import Call
from prover.python.values import UNKNOWN, Sym, Value

_MOST_LISTED = 1000
_MOST_WRITTEN_OUT = 50  # values named in the sentence
_MOST_KEYS = 20  # of one argument
_MOST_TRIED = 200  # string literals to ask the solver about, for one argument
_SURROGATE = re.compile("[\ud800-\udfff]")
_WORDS = {
    "column": "read from ",
    "min": "at least ",
    "max": "at most ",
    "prefix": "starts with ",
    "suffix": "ends with ",
}

Cases = list[tuple[Term, Value]]  # (condition, the argument's value under it), one shape each


class Arguments:
    def __init__(
        self, claims: Claims, extremes: Extremes, calls: list[Call], proved: Sequence[Guarantee]
    ) -> None:
        self.m, self.claims, self.extremes = claims.m, claims, extremes
        self.calls, self.proved = calls, proved

    @functools.cached_property
    def _demands(self) -> tuple[dict[str, Value], Term]:
        """Symbolic arguments for an arbitrary call, and what the guarantees require of them."""
        tool, self.m.loops = self.calls[0].tool, ()
        anything = {name: self._any(kind) for name, kind in tool.parameters.items()}
        any_call, demanded = Call(tool, anything, Path(), (), None), TRUE
        with suppress(TooHard):
            demanded = all_of(self.claims.demands(each, any_call) for each in self.proved)
        return anything, demanded

    def _any(self, kind: Kind) -> Value:
        if kind.name in ("str", "int"):  # it may have been read from any column, or from none
            return Sym(term_of(arbitrary(self.m, kind)), self.m.fresh("origin", int, low=1))
        return arbitrary(self.m, kind) if kind.name in ("bool", "float", "Decimal") else UNKNOWN

    def describe_all(self, totals: Mapping[str | None, Number]) -> list[dict[str, Any]]:
        """Each argument, and in a dict each key that the program writes out and limits."""
        found = []
        for name in self.calls[0].tool.parameters:
            found.append(self._describe((name,), totals))
            if "values" not in found[-1] and len(name) < 60:  # the gate must read the names
                keys = selecting.written_keys(self.m, [call.arguments[name] for call in self.calls])
                parts = (self._describe((name, key), totals) for key in keys[:_MOST_KEYS])
                found += [each for each in parts if each.keys() != {"name", "sentence"}]
        return found

    def _describe(
        self, selector: selectors.Selector, totals: Mapping[str | None, Number]
    ) -> dict[str, Any]:
        """An argument's limits: `values`, or some of `min`, `max`, `prefix`, `suffix`, `column`."""
        name = selectors.written(selector)
        total = totals.get(name, INF)
        cases = [
            (call.path.term & call.required & guard, option)
            for call in self.calls
            for guard, option in options(self.claims.only_value(call, selector))
        ]
        values, promised = self._values(cases), {}
        is_certain = all(when is TRUE and type(option) is not Sym for when, option in cases)
        if values is None or (len(values) > 1 and not is_certain):
            anything, demanded = self._demands
            promised = _read_limits(allowed := anything.get(name, UNKNOWN), demanded)
            if type(allowed) is Sym and (listed := _choices(allowed.term, demanded)) is not None:
                values = sorted(listed) if values is None else [v for v in values if v in listed]
        if values is not None and len(values := _within(values, promised)) <= _MOST_LISTED:
            return {"name": name, "values": wire.encode(values), "sentence": _listing(values)}
        found = _tighter(promised, _looser([_read_limits(option, when) for when, option in cases]))
        if all(type_of(option) in (int, float, Decimal) for _, option in cases):
            found = _tighter(found, self._range(cases))
            if found.get("min", -1) >= 0 and total < INF:
                found = _tighter(found, {"max": int(total)})
        return {"name": name, **found, "sentence": _sentence(found)}

    def _range(self, cases: Cases) -> dict[str, Any]:
        found = {}
        for key, sign in (("min", -1), ("max", 1)):
            end = max(
                self.extremes.highest(amount_of(option)[1] * sign, when) for when, option in cases
            )
            if -INF < end < INF:
                found[key] = int(end) * sign
        return found

    def _values(self, cases: Cases) -> list[Any] | None:
        found: dict[str, tuple[Any, Term]] = {}
        for when, value in cases:
            try:
                own = self._candidates(when, value)
            except (NotKnown, TooHard):
                return None
            for candidate, condition in own:
                key = ascii(wire.encode(candidate))
                found[key] = candidate, condition | found[key][1] if key in found else condition
            if len(found) > _MOST_LISTED:
                return None
        if len(found) > 1 and any(type(value) is Sym for _, value in cases):
            kept = self.extremes.possible({key: when for key, (_, when) in found.items()})
            return [found[key][0] for key in kept]
        return [candidate for candidate, _ in found.values()]

    def _candidates(self, when: Term, value: Value) -> list[tuple[Any, Term]]:
        """Each concrete value that it could have, with the condition under which it does."""
        if type(value) is not Sym:
            return [(native(self.m, value, as_data=True), when)]
        term = value.term
        if term.sort not in (bool, int, str):
            raise NotKnown
        if all(each.op == "const" for each in leaves(term)):
            listed = [each.data for each in leaves(term)]
        else:
            listed = sorted({False, True} if term.sort is bool else self._literals(when, term))
        return [(each, when & eq(term, const(each))) for each in listed]

    def _literals(self, when: Term, term: Term) -> set[Any]:
        if (listed := _choices(term, when)) is not None:
            return set(listed)
        compared = (each.args[1] for each in subterms([when]) if each.op == "eq")
        has_literal = any(each.op == "const" and each.sort is str for each in compared)
        if term.sort is not str or not has_literal:
            raise NotKnown
        with self.extremes.solver.query(when) as query:
            query.facts.mention(term)
            met = [each for each in query.facts.terms if each.op == "const" and each.sort is str]
            is_other = all_of(~eq(term, each) for each in met)
            if len(met) > _MOST_TRIED or query.possible(is_other) is not False:
                raise NotKnown
            return {each.data for each in met if query.possible(eq(term, each)) is not False}


@cached
def _choices(term: Term, condition: Term, holds: bool = True) -> frozenset[Any] | None:
    """The constants that the term is limited to, if the condition lists them. Otherwise None."""
    if condition.op == "not":
        return _choices(term, condition.args[0], not holds)
    if condition.op == "and":
        parts = [_choices(term, each, holds) for each in condition.args]
        known = [each for each in parts if each is not None]
        if holds:
            return frozenset.intersection(*known) if known else None
        return frozenset().union(*known) if len(known) == len(parts) else None
    if holds and condition.args[:1] == (term,) and term.sort in (int, str):
        if isinstance(condition.data, text.Membership):
            return frozenset(each for each in condition.data.entries if type(each) is str)
        if condition.op == "eq" and condition.args[1].op == "const":
            return frozenset([condition.args[1].data])
    return None


def _read_limits(value: Value, given: Term) -> dict[str, Any]:
    """The limits that can be read off a value and a condition, without the solver."""
    found: dict[str, Any] = {}
    known = list(conjuncts(given))
    if type_of(value) in (int, float, Decimal):
        low, high = bounds(amount_of(value)[1], given)
        found |= {"min": math.floor(low)} if -BOUNDLESS <= low <= BOUNDLESS else {}
        found |= {"max": math.ceil(high)} if -BOUNDLESS <= high <= BOUNDLESS else {}
    if type_of(value) is str:
        for key, name, step in (("prefix", "starts", 1), ("suffix", "ends", -1)):
            edges = [text.pieces(each)[::step][0] for each in leaves(term_of(value))]
            written = _shared([each.data if each.op == "const" else "" for each in edges], step)
            tests = (each.data for each in known if each.args == (term_of(value),))
            tested = (t.pattern for t in tests if isinstance(t, text.Test) and t.name == name)
            longest = max([written, *tested], key=len)
            found[key] = _SURROGATE.split(longest)[::step][0]  # JSON could merge two surrogates
    origin = origin_of(value)
    low, high = bounds(origin, given)
    numbers = {low} if low == high else _choices(origin, given) or set()
    if len(numbers) == 1 and (number := int(min(numbers))):
        found["column"] = show(columns()[number - 1])
    return {key: limit for key, limit in found.items() if limit != ""}


def _shared(texts: list[str], step: int) -> str:
    """The common prefix of the texts or, with a `step` of -1, their common suffix."""
    return os.path.commonprefix([each[::step] for each in texts])[::step]  # noqa: RUF071 - not paths


def _looser(readings: list[dict[str, Any]]) -> dict[str, Any]:
    """The limits that hold when at least one of these sets of limits does."""
    widest: dict[str, Callable[[list[Any]], Any]] = {
        "min": min,
        "max": max,
        "prefix": lambda each: _shared(each, 1),
        "suffix": lambda each: _shared(each, -1),
        "column": lambda each: each[0] if len(set(each)) == 1 else "",
    }
    shared = (key for key in widest if all(key in each for each in readings))
    found = {key: widest[key]([each[key] for each in readings]) for key in shared}
    return {key: limit for key, limit in found.items() if limit != ""}


def _tighter(left: dict[str, Any], right: dict[str, Any]) -> dict[str, Any]:
    """The limits that hold when both of these sets of limits do."""
    found = right | left
    for key in left.keys() & right.keys() - {"column"}:
        pair = left[key], right[key]
        found[key] = (
            max(pair) if key == "min" else min(pair) if key == "max" else max(pair, key=len)
        )
    return found


def _within(values: list[Any], limits: dict[str, Any]) -> list[Any]:
    """The values that are within the limits."""
    if "prefix" in limits or "suffix" in limits:
        prefix, suffix = limits.get("prefix", ""), limits.get("suffix", "")
        return [each for each in values if each.startswith(prefix) and each.endswith(suffix)]
    if "min" in limits or "max" in limits:
        low, high = limits.get("min", -INF), limits.get("max", INF)
        return [each for each in values if low <= each <= high]
    return values


def _listing(values: list[Any]) -> list[Part]:
    shown = [show(each) for each in values]
    if len(shown) <= _MOST_WRITTEN_OUT:
        return in_words(shown, "or")
    more = len(shown) - _MOST_WRITTEN_OUT
    listed = in_words(shown[: _MOST_WRITTEN_OUT + 1], "or")
    return [*listed[:-1], {"text": f"one of {more:,} more"}]


def _sentence(found: dict[str, Any]) -> list[Part]:
    parts: list[Part] = []
    for key, words in _WORDS.items():
        if key in found:
            value = found[key] if key == "column" else show(found[key])
            parts += [{"text": ", " * bool(parts) + words}, {"value": value}]
    return parts or [{"text": "no limit found"}]
