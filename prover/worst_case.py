"""The most that a proved program can do with each tool, whatever it promised."""

import ast
import itertools
import math
import os.path
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from clauz3 import wire
from clauz3.formulas import Formula
from clauz3.guarantees import Guarantee
from clauz3.sentences import Part, in_words, show
from clauz3.spec import Bound
from clauz3.tools import Tool
from prover.claims import Claims, Total
from prover.diagnostics import TooHard
from prover.logic import text
from prover.logic.bounds import bounds
from prover.logic.solver import Solver
from prover.logic.terms import INF, Number, Term, all_of, const, eq, leaves, subterms
from prover.python.comparing import amount_of
from prover.python.native import NotKnown, columns, native
from prover.python.state import Call
from prover.python.values import Item, Sym, Value, options, type_of

_MOST_LISTED = 20  # values; and places in the program beyond which the solver is spared
_MOST_TERMS = 300  # likewise


class WorstCase:
    def __init__(self, claims: Claims, tools: Collection[Tool], solver: Solver) -> None:
        """Sets up the totals, so that the loops' invariants can take them in."""
        self.m, self.solver = claims.m, solver
        self.depth: float = 0
        self.promised: dict[tuple[Tool, str | None], Number] = {}
        self.calls = {tool: [call for call in claims.calls if call.tool is tool] for tool in tools}
        self.totals: dict[tuple[Tool, str | None], Total] = {}
        for tool, calls in self.calls.items():
            for name in (None, *self.m.catalogue.totalled(tool)):
                facts = {c: [Item(c.arguments[name] if name else 1, c.path.term)] for c in calls}
                self.totals[tool, name] = claims.total(facts)

    def goals(self) -> list[Term]:
        """What invariants could say more about."""
        looped = [call for calls in self.calls.values() for call in calls if call.loops]
        values = (value for call in looped for value in call.arguments.values())
        numbers = [each.term for each in values if type(each) is Sym and each.term.sort is int]
        tools = {call.tool for call in looped}
        return numbers + [total.final for (tool, _), total in self.totals.items() if tool in tools]

    def report(self, proved: Sequence[Guarantee], depth: float) -> list[dict[str, Any]]:
        self.depth = depth
        for key, limit in (each for guarantee in proved for each in self._limits(guarantee)):
            self.promised[key] = min(limit, self.promised.get(key, INF))
        return [self._tool(tool) for tool in sorted(self.calls, key=lambda tool: tool.id)]

    def _limits(self, guarantee: Guarantee) -> Iterator[tuple[tuple[Tool, str | None], Number]]:
        """The counts and totals that a guarantee bounds outright."""
        for clause in guarantee.clauses:
            if isinstance(clause, Bound) and guarantee.holds_throughout(clause):
                views, field = clause.relation.views or {}, clause.key and _field_read(clause.key)
                if clause.relation.filters or (clause.key and not field):
                    continue
                limit = math.ceil(clause.limit)
                for tool in (each for each in self.calls if each.id in views):
                    if not field:
                        yield (tool, None), limit - (not clause.allows(limit))
                    elif sum(map(len, views.values())) == 1:  # or others could take from the sum
                        yield (tool, views[tool.id][0][field]), limit

    def _tool(self, tool: Tool) -> dict[str, Any]:
        calls = self.calls[tool]
        most = {
            name: _finite(
                max(
                    self._highest(value, when, calls, self.promised.get((tool, name), INF))
                    for when, value in total.peaks
                )
            )
            for (owner, name), total in self.totals.items()
            if owner is tool
        }
        return {
            "tool": tool.id,
            "calls": most.pop(None),
            "totals": most,
            "arguments": [self._argument(name, calls) for name in tool.parameters if calls],
        }

    def _highest(self, number: Term, given: Term, calls: list[Call], known: Number = INF) -> Number:
        high = min(known, bounds(number, given)[1])
        is_large = next(itertools.islice(subterms([number]), _MOST_TERMS, None), None) is not None
        if high == INF or not (is_large or len(calls) > _MOST_LISTED):
            with suppress(TooHard):  # the proof stands, and `high` is true too, if looser
                return self.solver.maximum(number, given, self.depth, known)
        return high if type(high) is float else math.ceil(high)

    def _argument(self, name: str, calls: list[Call]) -> dict[str, Any]:
        """What was found: `values`, or some of `min`, `max`, `prefix`, `suffix` and `column`."""
        cases = [
            (call.path.term & guard, one)
            for call in calls
            for guard, one in options(call.arguments[name])
        ]
        kinds, found = {type_of(one) for _, one in cases}, dict[str, Any]()
        if (values := self._values(cases)) is not None:
            words = in_words([show(value) for value in values], "or")
            return {"name": name, "values": wire.encode(values), "sentence": words}
        if kinds <= {int, float, Decimal}:
            for key, sign in (("min", -1), ("max", 1)):
                ends = (self._highest(amount_of(one)[1] * sign, when, calls) for when, one in cases)
                if (end := _finite(max(ends))) is not None:
                    found[key] = end * sign
        if kinds == {str}:
            texts = [
                leaf
                for _, one in cases
                for leaf in leaves(one.term if type(one) is Sym else const(one))
            ]
            for key, step in (("prefix", 1), ("suffix", -1)):
                edges = [text.pieces(leaf)[::step][0] for leaf in texts]
                if shared := os.path.commonprefix(  # noqa: RUF071 - text, not paths
                    [e.data[::step] if e.op == "const" else "" for e in edges]
                ):
                    found[key] = shared[::step]
        origins = {one.origin if type(one) is Sym else const(0) for _, one in cases}
        if len(origins) == 1 and (origin := origins.pop()).op == "const" and origin.data:
            found["column"] = show(columns()[origin.data - 1])
        return {"name": name, **found, "sentence": _sentence(found)}

    def _values(self, cases: list[tuple[Term, Value]]) -> list[Any] | None:
        found: dict[str, Any] = {}
        for when, value in cases:
            try:
                each = (
                    self._constants(when, value.term)
                    if type(value) is Sym
                    else [native(self.m, value, as_data=True)]
                )
            except (NotKnown, TooHard):
                return None
            found.update((show(one), one) for one in each)
            if len(found) > _MOST_LISTED:
                return None
        return list(found.values())

    def _constants(self, when: Term, term: Term) -> list[Any]:
        texts = leaves(term)
        if term.sort is not float and all(leaf.op == "const" for leaf in texts):
            return [leaf.data for leaf in texts]
        if term.sort is bool:
            return [False, True]
        if term.sort is not str or not any(
            each.op == "eq" and each.args[1].op == "const" and each.args[1].sort is str
            for each in subterms([when])
        ):
            raise NotKnown
        with self.solver.query(when) as query:
            query.facts.mention(term)
            literals = [
                each for each in query.facts.terms if each.op == "const" and each.sort is str
            ]
            if (
                len(literals) > 200
                or query.possible(all_of(~eq(term, each) for each in literals)) is not False
            ):
                raise NotKnown
            return sorted(
                each.data for each in literals if query.possible(eq(term, each)) is not False
            )


def _field_read(key: Formula) -> str | None:
    """If the lambda is just `lambda call: call.field`."""
    match key.body, key.arguments.posonlyargs + key.arguments.args:
        case ast.Attribute(ast.Name(name), field), [first, *_] if name == first.arg:
            return field
    return None


def _finite(number: Number) -> int | None:
    return None if number == INF else 0 if number == -INF else int(number)


def _sentence(found: dict[str, Any]) -> list[Part]:
    wordings = {
        "column": "read from ",
        "min": "at least ",
        "max": "at most ",
        "prefix": "starts with ",
        "suffix": "ends with ",
    }
    parts: list[Part] = []
    for key, words in wordings.items():
        if key in found:
            value = found[key] if key == "column" else show(found[key])
            parts += [{"text": ", " * bool(parts) + words}, {"value": value}]
    return parts or [{"text": "no limit found"}]
