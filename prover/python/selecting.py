"""The parts of a call that a selector names. This mirrors `clauz3._types.selectors.given`.

Everything here only builds terms, so it can be used on the items of any list.
"""

import re
from collections.abc import Iterable
from decimal import Decimal

from clauz3._types.rows import is_schema
from clauz3._types.selectors import ITEMS, Selector
from prover.logic.terms import FALSE, TRUE, ZERO, Term, any_of, const, ite
from prover.python import dicts, heap
from prover.python.accessors import (
    as_record,
    fields_of,
    is_untyped,
    options,
    samples,
    type_of,
    unmixed,
)
from prover.python.comparing import NUMBERS, amount_of, by_option
from prover.python.containers import contents
from prover.python.dict_layout import keys_of
from prover.python.machine import Machine
from prover.python.merging import choose
from prover.python.sequences import any_item, flattened, mapped
from prover.python.values import EMPTY, Namespace, Seq, Value, seq_of


def given(m: Machine, value: Value, selector: Selector) -> tuple[Seq, Term]:
    """The values there, and the condition under which the value has another shape."""
    found, misshapen = seq_of([value]), FALSE
    for step in selector:
        found, wrong = _step(m, found, step)
        misshapen |= wrong
    return found, misshapen


def _step(m: Machine, values: Seq, step: str) -> tuple[Seq, Term]:
    def fits(option: Value) -> Term:
        if is_untyped(option):
            return heap.is_a(option.term, heap.NONE, heap.LIST if step == ITEMS else heap.DICT)
        if step == ITEMS:
            return const(option is None or type_of(option) is list)
        return const(option is None or type_of(option) is dict or field(m, option, step)[0] is TRUE)

    def part(value: Value) -> Value:
        found: Value = None
        for guard, option in options(value):
            has, under = field(m, option, step)
            is_lazy = is_untyped(option) or heap.identity(option) is not None  # None if missing
            found = choose(guard if is_lazy else guard & has, under, found)
        return found

    wrong = any_item(values, lambda value: by_option(value, lambda option: ~fits(option)))
    return flattened(values, lambda v: items(m, v)) if step == ITEMS else mapped(
        values, part
    ), wrong


def field(m: Machine, value: Value, key: str) -> tuple[Term, Value]:
    """Whether a value that is not a choice has this key or field, and if so what is under it."""
    if type(value) is Namespace:
        return const(key in value.values), value.values.get(key)
    if is_untyped(value):
        value = heap.collection(dict, value.term)
    if type_of(value) is dict:
        has = dicts.has_key(m, value, key)
        return has, None if has is FALSE else dicts.lookup(m, value, key)
    if is_schema(type_of(value)) and key in fields_of(value):
        return TRUE, as_record(value).fields[fields_of(value).index(key)]
    return FALSE, None


def items(m: Machine, value: Value) -> Seq:
    """Those of a list. Anything else has none."""
    found = EMPTY
    for guard, option in options(value):
        if is_untyped(option):
            is_list = heap.is_a(option.term, heap.LIST)
            found += heap.items(m, option.term, list).only_if(guard & is_list)
        elif type_of(option) is list:
            found += contents(m, option).only_if(guard)
    return found


def crosses(value: Value) -> Term:
    """False for infinity and NaN in untyped data, since the gate stops a call that has one."""
    untyped = ((guard, option.term) for guard, option in options(value) if is_untyped(option))
    return ~any_of(guard & heap.is_a(thing, heap.NOT_FINITE) for guard, thing in untyped)


def as_number(value: Value) -> tuple[Term, Term]:
    """Whether a value that has passed the gate is a number, and if so which."""
    is_number, amount = FALSE, ZERO
    for guard, option in options(value):
        option = unmixed(option)
        if is_untyped(option):
            own = heap.is_a(option.term, *heap.NUMBER_KINDS)
            number = ite(crosses(option), heap.number(option.term), ZERO)
        elif type_of(option) in (*NUMBERS, Decimal):
            own, number = amount_of(option)
        else:
            continue
        is_number, amount = is_number | (guard & own), ite(guard, number, amount)
    return is_number, amount


def written_keys(m: Machine, values: Iterable[Value]) -> list[str]:
    """The constant keys of those values that are dicts, if a selector can name them."""
    tables = (option for value in values for _, option in options(value) if type_of(option) is dict)
    keys = (key for table in tables for key in samples(keys_of(m, table)))
    named = (key for key in keys if type(key) is str and re.fullmatch(r"[A-Za-z0-9_-]{1,40}", key))
    return list(dict.fromkeys(named))
