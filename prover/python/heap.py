"""Untyped data, such as parsed JSON, as the solver sees it.

An untyped value is only an identity. Its kind, its text and its children are unknown functions of
that identity, so it can nest to any depth, and reading a key gives the same child each time. Any
two untyped lists or dicts may be the same object. So their contents also depend on a *state*: there
is one for all lists and one for all dicts, and each write makes a new one.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass

from prover.logic import text
from prover.logic.binders import variable
from prover.logic.terms import (
    FALSE,
    TRUE,
    ZERO,
    Function,
    State,
    Term,
    all_of,
    any_of,
    between,
    cached,
    const,
    eq,
    implies,
    ite,
    least,
    leaves,
)
from prover.python import strings
from prover.python.accessors import term_of
from prover.python.machine import Machine
from prover.python.sequences import tabulated
from prover.python.values import ENTRY, Record, Seq, Site, Store, Sym, Value

# NOT_FINITE is infinity or NaN. OTHER is a row, or one of the types listed in RICH below.
NONE, BOOL, INT, FLOAT, NOT_FINITE, STR, LIST, DICT, OTHER = range(9)
WHOLE_KINDS, NUMBER_KINDS = (BOOL, INT), (BOOL, INT, FLOAT, NOT_FINITE)
LARGEST_FLOAT = int(sys.float_info.max)
MOST_ITEMS = sys.maxsize // 8  # no list can be longer, since each item takes 8 bytes

# The values of `Machine.hazards`. Operations ignore a case until its hazard has been added.
ROWS = "untyped data may hold rows"
RICH = "untyped data may hold tuples, dates, Decimals, dataclasses, or their methods"
ODD_KEYS = "an untyped dict may have a key that is not a string"
SIGNALLING = "a Decimal may be a NaN that raises when it is compared, or too long to write out"
MOVES = "a list or dict of the program's may have been put into untyped data"
CLOSED = "a StringIO may be closed"

KIND = Function("kind", int, low=NONE, high=OTHER, is_tag=True)
WHOLE = Function("whole", int)  # (value): the number in a bool or an int
REAL = Function("real", float, low=-LARGEST_FLOAT, high=LARGEST_FLOAT)
SIGN = Function("sign", int, low=-1, high=1)  # (value): an infinity's sign, or 0 for NaN
TEXT = Function("text of", str)
HAS = Function("has key", bool)  # (state, dict, key): whether the key is in the dict
CHILD = Function("child", object)  # (state, dict, key): what `dict.get` returns
WRITTEN = Function("written", State)  # (state, dict, key, value): the state after that write
SIZE = Function("size", int, low=0, high=MOST_ITEMS)  # (state, collection): its length
SAME = Function("same", bool)  # (list state, dict state, a, b, whether `is` counts): a == b
SHOWN = Function("shown", str)  # (list state, dict state, value): what `str` returns
_TRUTH = Function("truth", bool)  # (list state, dict state, value): what `bool` returns
_PLACE = Function("place", int)  # (state, dict, key): the key's position
_VALUE = Function("value", object)  # (state, dict, key): as CHILD, for a non-string key
_FIRST_STATE = Function("first state", State)


@dataclass(frozen=True)
class _States:
    """The owner of the two locations in the store that hold the list state and the dict state."""

    born = 0

    def initial(self, kind: type) -> Value:
        return Sym(_FIRST_STATE())


STATES = _States()
_SITES: dict[type, Site] = {kind: Site(STATES, kind) for kind in (list, dict)}


def is_a(thing: Term, *kinds: int) -> Term:
    return any_of(eq(KIND(thing), const(kind)) for kind in kinds)


def is_other(m: Machine, thing: Term) -> Term:
    return is_a(thing, OTHER) if ROWS in m.hazards or RICH in m.hazards else FALSE


def is_rich(m: Machine, thing: Term) -> Term:
    return is_a(thing, OTHER) if RICH in m.hazards else FALSE


def collection(kind: type, thing: Term) -> Record:
    """Untyped data that is known to be a list, or a dict."""
    return Record(_SITES[kind], (Sym(thing),))


def identity(value: Value) -> Term | None:
    """The identity of a value that `collection` made, or None for any other value."""
    if type(value) is Record and type(value.tag) is Site and value.tag.node is STATES:
        return term_of(value.fields[0])
    return None


def state(m: Machine, kind: type) -> Term:
    return term_of(m.read((STATES, kind)))


def states(m: Machine) -> tuple[Term, Term]:
    return state(m, list), state(m, dict)


def stored(m: Machine) -> Store:
    """A store in which untyped data reads as it does now."""
    return {place: m.store[place] for place in ((STATES, list), (STATES, dict)) if place in m.store}


def is_unchanged(m: Machine) -> bool:
    return all(map(is_first_state, states(m)))


def is_first_state(now: Term) -> bool:
    return now.data is _FIRST_STATE


def forget(m: Machine, kind: type) -> None:
    """Forget the contents of all untyped lists, or dicts, since any of them may have changed."""
    m.store[STATES, kind] = Sym(m.fresh("state", State))


def write(m: Machine, table: Term, key: Term, value: Term) -> None:
    m.store[STATES, dict] = Sym(WRITTEN(state(m, dict), table, key, value))


@cached
def read(function: Function, now: Term, table: Term, key: Term) -> Term:
    """Apply HAS or CHILD in the state `now`, taking account of the writes that led to it."""
    if now.op == "ite":
        return ite(now.args[0], *(read(function, side, table, key) for side in now.args[1:]))
    if now.data is not WRITTEN:
        return function(now, table, key)
    before, written_to, written_key, value = now.args
    here = eq(written_to, table) & text.same(written_key, key)
    return ite(here, TRUE if function is HAS else value, read(function, before, table, key))


def size(m: Machine, thing: Term, kind: type | None = None) -> Term:
    """The length of a non-string. A value with no length has size 1 if true, and 0 if false."""
    in_list, in_dict = (SIZE(each, thing) for each in states(m))
    return ite(const(kind is dict) if kind else m.settle(is_a(thing, DICT)), in_dict, in_list)


def space_of(thing: Term) -> object:
    """A label for its positions. Collections read from the same dict key share the label."""
    source = leaves(thing)[-1]
    return source.args[2] if source.data is CHILD and source.args[2].op == "const" else source.data


def length(m: Machine, thing: Term) -> Term:
    found = ite(is_a(thing, STR), text.length(TEXT(thing)), size(m, thing))
    most = longest().get((thing, state(m, list)))
    return found if most is None else least(found, const(most))


@cached
def longest() -> dict[tuple[Term, Term], int]:
    """The most items that a slice such as `[:20]` has, in the state of lists that it was made in.

    Facts say so too, but an outline leaves those out, and worst cases are found in outline.
    """
    return {}


@cached
def _items(space: object, of_dict: bool, odd_keys: bool) -> Function:
    """A function from (state, collection, position) to the item that a loop gets there."""

    def keys_differ(own: Term, now: Term, table: Term, position: Term) -> Term:
        is_key = is_a(table, DICT) & between(0, position, SIZE(now, table))
        found = read(HAS, now, table, TEXT(own)) & eq(_PLACE(now, table, TEXT(own)), position)
        is_text = is_a(own, STR)
        return implies(is_key, implies(is_text, found) if odd_keys else is_text & found)

    params = (variable(sort=State), variable(sort=object), variable(space))
    return Function("item", object, params, rule=keys_differ if of_dict else None)


def item(m: Machine, whole: Term, position: Term, kind: type | None = None) -> Term:
    """An item of a list or a key of a dict. With no `kind`, whatever a loop over it gets."""
    space = space_of(whole)
    in_list = _items(space, False, False)(state(m, list), whole, position)
    in_dict = _items(space, True, ODD_KEYS in m.hazards)(state(m, dict), whole, position)
    return ite(const(kind is dict) if kind else m.settle(is_a(whole, DICT)), in_dict, in_list)


def is_item(thing: Term) -> bool:
    """Whether `item` made this term. Its arguments are a state, a collection and a position."""
    return thing.op == "apply" and thing.data.name == "item" and len(thing.args) == 3


def items(m: Machine, whole: Term, kind: type) -> Seq:
    """The items of a list, or the entries of a dict."""

    def at(position: Term) -> Value:
        found = item(m, whole, position, kind)
        if kind is list:
            return Sym(found)
        value = read(CHILD, state(m, dict), whole, TEXT(found))
        if ODD_KEYS not in m.hazards:
            return Record(ENTRY, (Sym(TEXT(found)), Sym(value)))
        value = ite(is_a(found, STR), value, _VALUE(state(m, dict), whole, found))
        return Record(ENTRY, (Sym(found), Sym(value)))

    return tabulated(space_of(whole), size(m, whole, kind), at)


def any_items(m: Machine, item: Callable[[Term], Value]) -> Seq:
    """Any number of items, each made from its position."""
    return tabulated(m.node, m.fresh("count", int, low=0, high=MOST_ITEMS), item)


def anything(m: Machine) -> Sym:
    """Any untyped value, which may be one that the program has already."""
    return Sym(m.fresh("forgotten", object))


def fresh(m: Machine, kind: int, *positions: Term) -> Term:
    made = m.fresh("untyped", object, *positions)
    made.data.know(is_a(made, kind))
    return made


def truth(m: Machine, thing: Term) -> Term:
    return _TRUTH(*states(m), thing)


def _being_true(own: Term, lists: Term, dicts: Term, thing: Term) -> Term:
    falsy = (
        is_a(thing, NONE),
        is_a(thing, *WHOLE_KINDS) & eq(WHOLE(thing), ZERO),
        is_a(thing, FLOAT) & eq(REAL(thing), ZERO),
        is_a(thing, STR) & (text.length(TEXT(thing)) <= 0),
        is_a(thing, LIST, OTHER) & (SIZE(lists, thing) <= 0),
        is_a(thing, DICT) & (SIZE(dicts, thing) <= 0),
    )
    return eq(own, ~any_of(falsy))


def number(thing: Term) -> Term:
    return ite(is_a(thing, FLOAT), REAL(thing), WHOLE(thing))


def _equality(same: Term, _: Term, __: Term, left: Term, right: Term, ___: Term) -> Term:
    def both(*kinds: int) -> Term:
        return is_a(left, *kinds) & is_a(right, *kinds)

    return all_of(
        [
            implies(both(STR), eq(same, eq(TEXT(left), TEXT(right)))),
            implies(both(BOOL, INT, FLOAT), eq(same, eq(number(left), number(right)))),
            implies(both(NONE), same),
            *(implies(same, eq(is_a(left, each), is_a(right, each))) for each in (NONE, STR)),
        ]
    )


def _showing(shown: Term, _: Term, __: Term, thing: Term) -> Term:
    as_digits = implies(is_a(thing, INT), eq(shown, strings.digits(WHOLE(thing))))
    return implies(is_a(thing, STR), eq(shown, TEXT(thing))) & as_digits


SAME.rule, SHOWN.rule, _TRUTH.rule = _equality, _showing, _being_true
WHOLE.rule = lambda own, thing: implies(is_a(thing, BOOL), between(0, own, 2))
CHILD.rule = lambda own, *where: HAS(*where) | is_a(own, NONE)
HAS.rule = lambda own, now, table, _: implies(own, SIZE(now, table) > 0)
