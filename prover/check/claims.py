"""What a guarantee demands of the calls that a program can make.

The program is evaluated once, whatever is claimed of it. A total is one more variable, which is
threaded through its calls and loops afterwards.
"""

import ast
import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, partial
from typing import TypeGuard

from clauz3._contracts.clauses import Clause
from clauz3._contracts.guarantees import Guarantee
from clauz3._types import selectors
from clauz3.fluent import FinalAt, FinalEvery, Fluent, Update
from clauz3.spec import Bound, Distinct, Every, NeverFlows, Preceded, Shares, TakenFrom
from prover.check.flows.report import Flow, breaches, flows_of, input_flows_of
from prover.check.provenance import Provenance, answer_of
from prover.check.readings import ByCall, Readings, step_of
from prover.logic.binders import substitution, variable
from prover.logic.outlines import Focus, focus_on
from prover.logic.terms import (
    FALSE,
    INF,
    TRUE,
    ZERO,
    Function,
    Number,
    Term,
    all_of,
    any_of,
    const,
    greatest,
    implies,
    ite,
    least,
    plus,
    total,
)
from prover.python.accessors import first_of, second_of
from prover.python.comparing import equal, member, truth
from prover.python.evaluator import layer_code
from prover.python.evaluator.running import Run
from prover.python.merging import choose, rewrite, terms_in
from prover.python.sequences import any_item, counted, last_item
from prover.python.state import Path
from prover.python.trace import Call, Loop
from prover.python.values import EMPTY, Each, Item, Namespace, Part, Seq, Sym, Value

Additions = Mapping[Call, Sequence[Part]]  # as ByCall, where a call may add any number of items


@dataclass(frozen=True, eq=False)
class Total:
    final: Term
    peaks: list[tuple[Term, Term]]  # each value that could be its highest, and when it has it


class Claims(Readings):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._trace = run.trace
        self._totals: dict[object, Total] = {}

    @cached_property
    def flows(self) -> list[Flow]:
        tree = ast.Module(self.m.top_level, [])
        return flows_of(tree, self.m.catalogue, {call.tool for call in self.calls})

    @property
    def input_flows(self) -> list[Flow]:
        """Empty unless the proof is for all inputs."""
        tree, called = ast.Module(self.m.top_level, []), {call.tool for call in self.calls}
        return input_flows_of(tree, self.m.catalogue, called, self.run.input_kinds)

    def failures(self, guarantee: Guarantee) -> list[tuple[Term, int | None, Focus]]:
        """The ways in which the guarantee could be broken, each with its line and its focus."""
        found: list[tuple[Term, int | None, Focus]] = []
        for clause in guarantee.clauses:
            own = self.failures_of(guarantee, clause)
            needs_focus = own and not isinstance(clause, Bound)
            focus = focus_on(terms_in(tuple(self._read)) if needs_focus else ())
            found += [(failure, line or guarantee.line, focus) for failure, line in own]
        return found

    def failures_of(self, guarantee: Guarantee, clause: Clause) -> list[tuple[Term, int | None]]:
        self._errors, self._read = [], []
        found = [*self._clause(guarantee, clause), *((error, None) for error in self._errors)]
        return [each for each in found if each[0] is not FALSE]

    def step_of_call(self, bound: Bound, call: Call) -> tuple[Term, Term]:
        """What the call adds to the sum, and when that cannot be read."""
        self._errors = []
        return self.steps(bound).get(call, ZERO), any_of(self._errors)

    def falls(self, bound: Bound) -> Term:
        """That some call takes the sum down."""
        by_call = self._summed(bound)
        return any_of(step_of(item) < 0 for items in by_call.values() for item in items)

    def steps(self, bound: Bound) -> dict[Call, Term]:
        """What each call adds to the sum."""
        by_call = self._summed(bound)
        return {call: total(map(step_of, items)) for call, items in by_call.items()}

    def demands(self, guarantee: Guarantee, call: Call) -> Term:
        """What the guarantee asks of this call's arguments, whatever other calls there are."""
        found = []
        for clause in guarantee.clauses:
            if isinstance(clause, Every):
                found.append(self._has_shape(call, clause.relation))
                items = self._by_call(clause.relation, clause.predicate, self._truth, [call])[call]
                found += [implies(item.when, truth(self.m, item.value)) for item in items]
            elif _forbids_all(clause):
                items = self._by_call(clause.relation, None, calls=[call])[call]
                found += [~item.when for item in items]
        return all_of(found)

    def _clause(self, guarantee: Guarantee, clause: Clause) -> Iterator[tuple[Term, int | None]]:
        m, finishes = self.m, self.run.finishes
        match clause:
            case Every(relation, predicate):
                for call, items in self._by_call(relation, predicate, self._truth).items():
                    for item in items:
                        yield item.when & ~truth(m, item.value), call.line
            case Distinct(relation, key) if relation.selector:
                calls, selector = self._calls_in(relation), relation.selector
                yield from self._repeats(
                    {each: self._given(each, selector).parts for each in calls}
                )
            case Distinct(relation, key):
                yield from self._repeats(self._by_call(relation, key))
            case NeverFlows():
                yield const(bool(breaches(clause, self.flows))), None
            case TakenFrom():
                yield from self._not_taken(clause)
            case Bound():
                summed = self.total(self._summed(clause), clause.is_upper)
                throughout = guarantee.holds_throughout(clause)
                for when, value in summed.peaks if throughout else [(finishes, summed.final)]:
                    yield when & ~_within(clause, value), None
            case Shares(relation, other, key):
                keys = self._history(_successful(self._by_call(relation, key)))
                other_keys = self._history(_successful(self._by_call(other, key)))
                self._enter(None)
                shares = self._read_safely(partial(any_item, keys, partial(member, m, other_keys)))
                yield finishes & ~shares, None
            case Preceded(relation, earlier, key, earlier_key):
                later = self._by_call(relation, key)
                before = _successful(self._by_call(earlier, earlier_key))
                for call, history in self._with_history(before, self._trace, EMPTY):
                    for item in later.get(call, ()):
                        self._enter(call)
                        matched = self._read_safely(partial(member, m, history, item.value))
                        yield item.when & ~matched, call.line
            case FinalAt() | FinalEvery():
                self._enter(None)
                holds = self._read_safely(partial(self._ends_well, clause))
                yield finishes & m.path.term & ~holds, None

    def _not_taken(self, clause: TakenFrom) -> Iterator[tuple[Term, int | None]]:
        m, provenance, takers = self.m, Provenance(self.m, clause), self._calls_in(clause.relation)
        sources = self._calls_in(clause.source)
        answers = {call: [Item(answer_of(m, call), call.path.term)] for call in sources}
        for call, history in self._with_history(_successful(answers), self._trace, EMPTY):
            if call not in takers:
                continue
            passed = provenance.known_by(call)
            for item, _ in self._picks(call, self._given(call, clause.items).parts):
                values = []
                for argument, _ in clause.pairs:
                    in_item = argument[len(clause.items) :] if selectors.ITEMS in argument else None
                    whole = Namespace(call.arguments) if in_item is None else item.value
                    values.append(self._single(whole, argument if in_item is None else in_item))
                self._enter(call)
                found = self._read_safely(partial(provenance.is_in, history, values))
                yield item.when & passed & ~found, call.line

    def _ends_well(self, clause: FinalAt | FinalEvery) -> Term:
        m, fluent = self.m, clause.fluent
        if isinstance(clause, FinalAt):
            same = equal(m, self._final(fluent, clause.key), clause.value)
            return same if clause.equal else ~same
        key = Sym(m.fresh("key", fluent.key))
        entry = Namespace({"key": key, "value": self._final(fluent, key)})
        return truth(m, layer_code.apply(m, clause.predicate, [entry], {}))

    def total(self, by_call: ByCall, for_upper_bound: bool = True) -> Total:
        """A call that fails moves the total only if that is towards breaking its bound."""

        def counted(call: Call, step: Term) -> Term:
            if_failed = (greatest if for_upper_bound else least)(step, ZERO)
            if call.failed is FALSE or (for_upper_bound and step.low >= 0):
                return step
            return ite(call.failed, if_failed, step)

        steps = {c: [counted(c, step_of(item)) for item in items] for c, items in by_call.items()}
        key = tuple((call, *each) for call, each in steps.items())
        if key not in self._totals:
            self._totals[key] = self._running_total(steps)
        return self._totals[key]

    def _running_total(self, steps: dict[Call, list[Term]]) -> Total:
        every = [step for each in steps.values() for step in each]
        rises = all(step.low >= 0 for step in every)
        sort = float if any(step.sort is float for step in every) else int
        touched, peaks = {loop for call in steps for loop in call.loops}, []

        def through(trace: list[Call | Loop], value: Term) -> Term:
            for node in trace:
                if isinstance(node, Call):
                    for step in steps.get(node, ()):
                        value += step
                        peaks.append((node.path.term, value))
                elif node in touched:
                    head = node.symbol("total", sort, low=0 if rises else -INF)
                    end = through(node.trace, head)
                    node.carry(head, value, end, is_total=True)
                    value = ite(node.entered, end, value)
            return value

        final = through(self._trace, ZERO)
        if rises and not touched and (most := _most_on_one_path(steps)) < final.high:
            final = least(final, const(most))
        # `final` asks nothing of how the run ends, so it covers a run cut short at any turn.
        return Total(final, [(TRUE, final)] if rises else [(TRUE, ZERO), *peaks])

    def _history(self, by_call: Additions, trace: list[Call | Loop] | None = None) -> Seq:
        parts: list[Item | Each] = []
        for node in self._trace if trace is None else trace:
            if isinstance(node, Call):
                parts += by_call.get(node, ())
            else:
                parts += self._turns(by_call, node, node.turn + 1).parts
        return Seq(tuple(parts))

    def _turns(self, by_call: Additions, loop: Loop, count: Term) -> Seq:
        if not (body := self._history(by_call, loop.trace)).parts:
            return EMPTY
        position = variable(loop.space)
        body = body.only_if(loop.again | (loop.turn >= loop.last))  # as holds of every turn
        inner = rewrite(body, substitution({loop.turn: position}))
        return Seq((counted(Each(position, count, inner, position)),))

    def _with_history(
        self, by_call: ByCall, trace: list[Call | Loop], history: Seq
    ) -> Iterator[tuple[Call, Seq]]:
        """Each call, with what all the calls before it have added."""
        for node in trace:
            if isinstance(node, Call):
                yield node, history
                history += Seq(tuple(by_call.get(node, ())))
            else:
                so_far = history + self._turns(by_call, node, node.turn)
                yield from self._with_history(by_call, node.trace, so_far)
                history += self._turns(by_call, node, node.turn + 1)

    def _repeats(self, by_call: Additions) -> list[tuple[Term, int | None]]:
        found = []
        known: dict[object, list[Item]] = defaultdict(list)  # kept apart, to be looked up at once

        def repeated(item: Item, others: Seq) -> Term:
            is_constant = type(item.value) in (str, int)
            rivals = known[item.value] if is_constant else itertools.chain(*known.values())
            return member(self.m, others + Seq(tuple(rivals)), item.value)

        def through(trace: list[Call | Loop], others: Seq, outermost: bool) -> None:
            for node in trace:
                if isinstance(node, Loop):
                    through(node.trace, others + self._turns(by_call, node, node.turn), False)
                    others += self._turns(by_call, node, node.turn + 1)
                    continue
                for part in by_call.get(node, ()):
                    for item, before in self._picks(node, [part]):
                        self._enter(node)
                        is_repeat = self._read_safely(partial(repeated, item, others + before))
                        found.append((item.when & is_repeat, node.line))
                    if outermost and type(part) is Item and type(part.value) in (str, int):
                        known[part.value].append(part)
                    else:
                        others += Seq((part,))

        through(self._trace, EMPTY, True)
        return found

    def _write(self, call: Call, update: Update) -> tuple[Value, Value]:
        """After a call that fails, the key could have any value."""
        key, value = update.operands(call.arguments)
        turns = [loop.turn for loop in call.loops]
        anything = Sym(Function("unknown", update.fluent.value)(*turns))
        return key, choose(call.failed, anything, value)

    def _final(self, fluent: Fluent, key: Value) -> Value:
        def writes_of(call: Call) -> list[Item]:
            updates = (each for each in call.tool.updates if each.fluent == fluent)
            return [Item(self._write(call, each), call.path.term) for each in updates]

        writes = self._history({call: writes_of(call) for call in self.calls})

        def sets_it(write: Value) -> Term:
            return equal(self.m, first_of(write), key)

        initial: Value = fluent.initial
        if (written := any_item(writes, sets_it)) is FALSE:
            return initial
        return choose(written, second_of(last_item(writes, sets_it)), initial)


def _forbids_all(clause: Clause) -> TypeGuard[Bound]:
    return (
        isinstance(clause, Bound) and not clause.key and clause.allows(0) and not clause.allows(1)
    )


def _successful(by_call: ByCall) -> ByCall:
    return {
        call: [Item(item.value, item.when & ~call.failed) for item in items]
        for call, items in by_call.items()
    }


def _most_on_one_path(steps: dict[Call, list[Term]]) -> Number:
    """A bound on the sum that counts only the larger side of each branch."""
    weights: dict[Path, Number] = defaultdict(int)
    sides: dict[Path, dict[Term, Number]] = defaultdict(lambda: defaultdict(int))
    for call, each in steps.items():
        weights[call.path] = plus(weights[call.path], total(each).high)
        path = call.path.parent
        while path and path not in weights:
            weights[path], path = 0, path.parent
    most: Number = 0
    for path in sorted(weights, key=lambda each: -each.depth):
        most, own = weights[path], sides[path]
        for test in {each.args[0] if each.op == "not" else each for each in own}:
            most = plus(most, max(own[test], own[~test]))
        if path.parent:
            sides[path.parent][path.last] = plus(sides[path.parent][path.last], most)
    return most


def _within(bound: Bound, total: Term) -> Term:
    limit = const(bound.limit if type(bound.limit) is Decimal else bound.limit + 0)
    tests = {"<=": total <= limit, "<": total < limit, ">=": total >= limit, ">": total > limit}
    return tests[bound.comparison]
