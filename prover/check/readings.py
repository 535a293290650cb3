"""Reads what each recorded call gives to a clause: a lambda's value, or a selected argument."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import partial

from clauz3._declarations.formulas import Formula
from clauz3._types import selectors
from clauz3.spec import Bound, Relation
from prover.logic.binders import space_of, tally
from prover.logic.bounds import bounds
from prover.logic.terms import (
    FALSE,
    TRUE,
    ZERO,
    Function,
    Term,
    between,
    cached,
    const,
    floor,
    greatest,
    ite,
    least,
    total,
)
from prover.python import heap, selecting
from prover.python.accessors import options, type_of, unmixed, value_of
from prover.python.comparing import NUMBERS, amount_of, truth
from prover.python.evaluator import layer_code
from prover.python.evaluator.running import Run
from prover.python.merging import choose, items_at
from prover.python.sequences import any_item
from prover.python.state import Path, PathEnded
from prover.python.trace import Call
from prover.python.values import UNKNOWN, Item, Namespace, Part, Seq, Sym, Value

ByCall = dict[Call, list[Item]]  # what each call adds to a relation, and when


class Readings:
    def __init__(self, run: Run) -> None:
        self.run, self.m, self.calls = run, run.m, list(run.calls())
        self.m.hazards -= {heap.RICH, heap.SIGNALLING, heap.ODD_KEYS}  # none passes the gate
        self._errors: list[Term] = []  # when the clause in hand cannot be read
        self._read: list[Value] = []  # what its lambdas have given

    def _has_shape(self, call: Call, relation: Relation) -> Term:
        """What a call's arguments must be like, for a clause about this relation to be read."""
        if relation.selector is None or call.tool.id not in (relation.views or {}):
            return TRUE
        values, unfit = selecting.given(self.m, Namespace(call.arguments), relation.selector)
        unfit |= _has_no_number(values) if relation.needs == "number" else FALSE
        return TRUE if unfit is TRUE else ~unfit  # an unknown argument fits nothing

    def _calls_in(self, relation: Relation) -> list[Call]:
        return [call for call in self.calls if call.tool.id in (relation.views or {})]

    def _given(self, call: Call, selector: selectors.Selector) -> Seq:
        """What the call gives there. An argument of another shape counts against the clause."""
        self._enter(call)
        found, misshapen = selecting.given(self.m, Namespace(call.arguments), selector)
        self._errors.append(call.path.term & misshapen)
        return found.only_if(call.path.term)

    def _single(self, value: Value, selector: selectors.Selector) -> Value:
        """For a selector with no list in it. Nothing is known of what has another shape."""
        found, misshapen = selecting.given(self.m, value, selector)
        return choose(misshapen, UNKNOWN, (found.plain or [UNKNOWN])[0])

    def only_value(self, call: Call, selector: selectors.Selector) -> Value:
        self._enter(call)
        return self._single(Namespace(call.arguments), selector)

    def _picks(
        self, call: Call, parts: Sequence[Part], depth: int = 0
    ) -> Iterator[tuple[Item, Seq]]:
        """Each item, with those before it. One arbitrary item stands for any number of them."""
        for index, part in enumerate(parts):
            if type(part) is Item:
                yield part, Seq(tuple(parts[:index]))
                continue
            position = _picked(call, depth, space_of(part.position))
            there = items_at(part, position).only_if(part.when & between(0, position, part.count))
            before = Seq((*parts[:index], replace(part, count=position)))
            for item, inner in self._picks(call, there.parts, depth + 1):
                yield item, before + inner

    def amounts(self, call: Call, name: str | None) -> list[Item]:
        """What the call adds to the total of an argument or, with no name, to the count of calls.

        A value that is no number, or that the prover lost track of, could stand for any amount.
        """
        if name is None:
            return [Item(1, call.path.term)]
        self._enter(call)
        found, misshapen = selecting.given(self.m, Namespace(call.arguments), selectors.parse(name))
        unknown = Item(Sym(self.m.fresh("amount", float)), misshapen | _has_no_number(found))
        amounts = Seq((*map(_amount, found.parts), unknown)).only_if(call.path.term)
        return [each for each in amounts.parts if type(each) is Item and each.when is not FALSE]

    def _summed(self, bound: Bound) -> ByCall:
        if (selector := bound.relation.selector) is None:
            return self._by_call(bound.relation, bound.key, self._number)
        assert bound.is_upper, "the amounts of a list of unknown length are rounded up"
        given = {call: self._given(call, selector) for call in self._calls_in(bound.relation)}
        self._errors += map(_has_no_number, given.values())
        return {call: list(map(_amount, found.parts)) for call, found in given.items()}

    def _enter(self, call: Call | None) -> None:
        """Go back to where a call was made, to read a lambda there."""
        m = self.m
        m.path, m.loops = (call.path, call.loops) if call else (Path(), ())
        m.store, m.trace = {}, []

    def _read_safely(self, action: Callable[[], Term]) -> Term:
        """Whatever goes wrong in reading a clause counts against the clause."""
        since, result = len(self.m.obligations), FALSE
        with suppress(PathEnded):
            result = action()
        self._errors += [each.failure for each in self.m.obligations[since:]]
        del self.m.obligations[since:]
        return result

    def _truth(self, value: Value) -> Value:
        return value_of(truth(self.m, value))

    def _number(self, value: Value) -> Value:
        def of(option: Value) -> Value:
            option = unmixed(option)
            if type_of(option) not in (*NUMBERS, Decimal) or amount_of(option)[0] is not TRUE:
                self.m.refuse("a sum of what is not a number")
            return option

        return self.m.cases(value, of)

    def _by_call(
        self,
        relation: Relation,
        reader: Formula | None,
        convert: Callable[[Value], Value] = lambda v: v,
        calls: list[Call] | None = None,
    ) -> ByCall:
        m, by_call = self.m, defaultdict(list)

        def read(formula: Formula, fields: Namespace) -> Value:
            return layer_code.apply(m, formula, [fields], {}, origins=True)

        def add(call: Call, fields: Namespace, when: Term = TRUE) -> Term:
            m.assume(when)
            for each in relation.filters:
                m.assume(truth(m, read(each, fields)))
            value = convert(read(reader, fields)) if reader else 1
            by_call[call].append(Item(value, m.path.term))
            self._read.append(value)
            return TRUE

        for call in calls or self.calls:
            for view in (relation.views or {}).get(call.tool.id, ()):
                if relation.selector is None:
                    self._enter(call)
                    fields = {field: call.arguments[name] for field, name in view.items()}
                    self._read_safely(partial(add, call, Namespace(fields)))
                    continue
                for item, _ in self._picks(call, self._given(call, relation.selector).parts):
                    self._enter(call)
                    when = item.when & selecting.crosses(item.value)
                    self._read_safely(partial(add, call, Namespace({"value": item.value}), when))
        return by_call


@cached
def _picked(call: Call, depth: int, space: object) -> Term:
    """Any position in a list that the call is given. All clauses look at the same one."""
    turns = tuple(loop.turn for loop in call.loops)
    return Function("picked", int, turns, space=space)(*turns)


def _has_no_number(values: Seq) -> Term:
    return any_item(values, lambda value: ~selecting.as_number(value)[0])


def _amount(part: Part) -> Item:
    """A number. For any number of items it is no less than their sum, or than any running total."""
    if type(part) is Item:
        return Item(Sym(selecting.as_number(part.value)[1]), part.when)

    def at(position: Term) -> Term:
        there = items_at(part, position).only_if(part.when & between(0, position, part.count))
        return total(greatest(-floor(-step_of(_amount(each))), ZERO) for each in there.parts)

    return Item(Sym(tally(space_of(part.position), part.count, at)), part.when)


def step_of(item: Item) -> Term:
    """What a fact adds to a total, in a form that shows the bounds that its guard puts on it."""
    amount = ZERO
    for guard, option in options(item.value):
        amount = ite(guard, amount_of(option)[1], amount)
    low, high = bounds(amount, item.when)
    if low > amount.low:
        amount = greatest(amount, const(low))
    if high < amount.high:
        amount = least(amount, const(high))
    return ite(item.when, amount, ZERO)
