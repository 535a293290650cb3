"""Whether a call's arguments are fields of one record in an earlier answer.

Untyped data has records without end, so only those at places that the program reads are tried.
Trying too few can only lose a proof.

Those places are followed with no test that they exist. That is sound, because the model may take
whatever is not there to be None: a key of what is not a dict, or an item that a loop over the value
would never get. None has no keys or items, so whatever has some is really in the answer.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from clauz3._types.rows import is_schema
from clauz3._types.selectors import ITEMS, Selector
from clauz3.spec import TakenFrom
from prover.logic.binders import exists, forall
from prover.logic.terms import (
    FALSE,
    TRUE,
    Function,
    Term,
    all_of,
    all_terms,
    any_of,
    const,
    eq,
    leaves,
    subterms,
)
from prover.python import dicts, heap, selecting
from prover.python.accessors import as_record, as_tuple, is_untyped, second_of, type_of
from prover.python.comparing import by_option, equal
from prover.python.evaluator.layer_code import snapshot
from prover.python.machine import Machine
from prover.python.sequences import any_item
from prover.python.trace import Call
from prover.python.values import Marker, Seq, Sym, Value

Test = Callable[[Value], Term]


def answer_of(m: Machine, call: Call) -> Value:
    """The answer, with the states of untyped data that say what it held then."""
    with m.setting(store=dict(call.heap)):
        return snapshot(m, call.answer), *map(Sym, heap.states(m))


class Provenance:
    def __init__(self, m: Machine, clause: TakenFrom) -> None:
        self.m, self.fields = m, [field for _, field in clause.pairs]
        self.keys = {const(step) for field in self.fields for step in field if step != ITEMS}
        self.places: dict[Function, dict[Selector, None]] = defaultdict(lambda: {(): None})
        self.tables: set[Term] = set()  # what the program reads one of the keys from
        first_steps = {field[0] for field in self.fields if field}
        for term in list(all_terms()):
            if term.data is heap.CHILD and term.args[2] in self.keys:
                self.tables.add(term.args[1])
            for root, place in (
                _places_of(term) if term.op == "apply" and term.sort is object else ()
            ):
                if place[-1:] == (ITEMS,):
                    self.places[root][place] = None
                if place and place[-1] in first_steps:
                    self.places[root][place[:-1]] = None

    def is_in(self, answers: Seq, values: Sequence[Value]) -> Term:
        """Whether one record in these answers has all the values. See `answer_of`."""

        def has_them(record: Value) -> Term:
            pairs = zip(self.fields, values, strict=True)
            return all_of(self._has(record, field, value) for field, value in pairs)

        def in_answer(entry: Value) -> Term:
            answer, lists, tables = as_tuple(entry)
            with self.m.setting(store={(heap.STATES, list): lists, (heap.STATES, dict): tables}):
                return has_them(answer) | self._any_within(answer, has_them)

        return any_item(answers, in_answer)

    def _any_within(self, value: Value, test: Test) -> Term:
        """Whether some dict, row or list in the value passes the test."""

        def of(option: Value) -> Term:
            thing = option.term if is_untyped(option) else heap.identity(option)
            if thing is not None:
                return any_of(self._at(thing, each, test) for each in self.places[thing.data])
            if type_of(option) is list:
                inner = any_item(selecting.items(self.m, option), within)
            elif type_of(option) is dict:
                inner = any_item(dicts.items(self.m, option), lambda each: within(second_of(each)))
            elif is_schema(type_of(option)):
                inner = any_of(map(within, as_record(option).fields))
            else:
                return FALSE
            return test(option) | inner

        within = partial(self._any_within, test=test)
        return by_option(value, of)

    def _at(self, thing: Term, place: Selector, test: Test) -> Term:
        m = self.m
        if not place:  # a record is tested for a key or an item, unless it is wanted whole
            is_whole = not any(self.fields)
            return test(Sym(thing)) & (heap.is_a(thing, heap.DICT, heap.LIST) if is_whole else TRUE)
        if place[0] != ITEMS:
            child = heap.read(heap.CHILD, heap.state(m, dict), thing, const(place[0]))
            return self._at(child, place[1:], test)

        def at(position: Term) -> Term:
            found = dict.fromkeys(heap.item(m, thing, position, kind) for kind in (None, list))
            return any_of(self._at(each, place[1:], test) for each in found)

        return exists(heap.space_of(thing), at)

    def _has(self, record: Value, field: Selector, value: Value) -> Term:
        if not field:
            return by_option(record, lambda own: by_option(value, partial(self._same, own)))

        def in_part(part: Value) -> Term:
            return self._has(part, field[1:], value)

        def under_key(option: Value) -> Term:
            has, part = selecting.field(self.m, option, field[0])
            return FALSE if has is FALSE else has & in_part(part)

        if field[0] == ITEMS:
            return any_item(selecting.items(self.m, record), in_part)
        return by_option(record, under_key)

    def _same(self, found: Value, given: Value) -> Term:
        """The two were read in different states, so only scalars can be compared by content."""
        if isinstance(found, Marker) or isinstance(given, Marker):
            return FALSE
        if is_untyped(found) and is_untyped(given):
            is_scalar = ~heap.is_a(found.term, heap.LIST, heap.DICT, heap.OTHER)
            return eq(found.term, given.term) | (is_scalar & equal(self.m, found, given))
        if any(
            type_of(each) in (list, dict) or is_schema(type_of(each)) for each in (found, given)
        ):
            return FALSE
        return equal(self.m, found, given)

    def known_by(self, call: Call) -> Term:
        """That the program's earlier reads of these keys did not raise, or it would not be here.

        Paths leave this out, to stay short.
        """
        known = []
        for stop in self.m.stops:
            if stop.born < call.born and any(map(self._is_about_fields, subterms([stop.trigger]))):
                passed = ~stop.when
                for loop in reversed([each for each in stop.loops if each not in call.loops]):
                    passed = forall(loop.space, partial(loop.at, term=passed))
                known.append(passed)
        return all_of(known)

    def _is_about_fields(self, term: Term) -> bool:
        if term.data is heap.KIND:
            return term.args[0] in self.tables
        return term.data is heap.HAS and term.args[2] in self.keys


def _places_of(thing: Term) -> Iterator[tuple[Function, Selector]]:
    """How untyped data was reached: from which symbol, and by which keys and items."""
    for leaf in leaves(thing):
        if leaf.data is heap.CHILD and leaf.args[2].op == "const":
            step = leaf.args[2].data
        elif heap.is_item(leaf):
            step = ITEMS
        else:
            yield leaf.data, ()
            continue
        yield from dict.fromkeys((root, (*place, step)) for root, place in _places_of(leaf.args[1]))
