"""Calls such as `zip(*rows)`, where the number of arguments need not be fixed."""

import itertools
from typing import TypeGuard

from prover.python.accessors import as_tuple, options, samples, type_of
from prover.python.containers import SETS, new, new_sequence
from prover.python.iteration import stream, walk_over
from prover.python.library import prelude
from prover.python.machine import Machine
from prover.python.merging import choice
from prover.python.sequences import mapped
from prover.python.values import Item, Method, Record, Seq, Value


def takes_any_count(function: Value) -> bool:
    return function is zip or function is itertools.chain or _is_union(function)


def call(m: Machine, function: Value, args: Seq) -> Value:
    if _is_union(function):
        return m.call(prelude.union_of, [function.fields[0], new(m, list, args)], {})
    if args.plain is not None:
        return m.call(function, args.plain, {})
    if function is zip:
        return _transposed(m, args)
    return m.call(itertools.chain.from_iterable, [new(m, list, args)], {})


def _is_union(function: Value) -> TypeGuard[Record]:
    match function:
        case Record(Method("union"), (receiver,)):
            return type_of(receiver) in SETS
    return False


def _transposed(m: Machine, rows: Seq) -> Value:
    variants = [option for row in samples(rows) for _, option in options(row)]
    widths = {len(option) if type(option) is tuple else None for option in variants}
    if len(widths) != 1 or (width := widths.pop()) is None:
        m.refuse("`zip(*rows)` of anything but tuples of one length", "Use a comprehension.")

    def column(place: int) -> Item:
        cells = mapped(
            rows,
            lambda row: choice((when, as_tuple(option)[place]) for when, option in options(row)),
        )
        return Item(new_sequence(m, tuple, cells), rows.length > 0)

    columns = Seq(tuple(map(column, range(width))))
    return stream(m, lambda body: walk_over(m, columns, body))
