"""Arbitrary values of a type: what a tool, an input or a JSON text could be."""

import math
import sys
from typing import Any

from clauz3.kinds import ANYTHING, Kind, kind_of
from clauz3.rows import FIELD_TYPES, ColumnRef
from prover.logic.terms import ZERO, Term, const
from prover.python import dicts
from prover.python.containers import new_at
from prover.python.machine import Machine
from prover.python.native import column_number
from prover.python.numbers import LARGEST_FLOAT
from prover.python.sequences import described
from prover.python.values import UNKNOWN, Record, Sym, Value, choose

_PLAIN = tuple(map(kind_of, (None, bool, int, float, str)))
_MOST_ITEMS = sys.maxsize // 8  # each takes a word of memory
_DEEPEST = 3  # levels of a value whose type is not declared


def arbitrary(
    m: Machine, kind: Kind, schema: Any = None, length: int | None = None, from_json: bool = False
) -> Value:
    """`length` fixes that of each list, for the search for a counterexample."""

    def make(own: Kind, positions: tuple[Term, ...], origin: Term = ZERO) -> Value:
        match own.name:
            case "None":
                return None
            case "float":
                finite = m.fresh(
                    "answer", float, *positions, low=-LARGEST_FLOAT, high=LARGEST_FLOAT
                )
                return (
                    any_float(m.fresh("kind", int, *positions), finite)
                    if from_json
                    else Sym(finite, origin)
                )
            case "bool" | "int" | "str":
                return Sym(m.fresh("answer", FIELD_TYPES[own.name], *positions), origin)
            case "row" if row := own.schema or schema:
                return Record(
                    row,
                    tuple(
                        make(kind_of(of), positions, const(column_number(ColumnRef(row, name))))
                        for name, of in row.__fields__.items()
                    ),
                )
            case "list" | "dict":
                return collection(own, positions)
            case "object" if len(positions) < _DEEPEST:
                members = (*_PLAIN, Kind("list", (ANYTHING,)), Kind("dict", (ANYTHING,)))
                # A tool's `object` may also be a row, of a class that nothing here knows.
                return one_of(
                    [make(member, positions) for member in members] + [UNKNOWN] * (not from_json),
                    positions,
                )
            case "union":
                return one_of([make(member, positions) for member in own.args], positions)
        return UNKNOWN

    def one_of(values: list[Value], positions: tuple[Term, ...]) -> Value:
        result = values.pop()
        for value in values:
            result = choose(m.fresh("is", bool, *positions), value, result)
        return result

    def collection(own: Kind, positions: tuple[Term, ...]) -> Value:
        count, space = (
            m.fresh("count", int, *positions, low=0, high=_MOST_ITEMS),
            (m.node, len(positions)),
        )
        count.data.space = space

        def item(at: Term) -> Value:
            within = positions if at.op == "const" else (*positions, at)
            value = make(own.args[0], within)
            return value if own.name == "list" else dicts.entry(make(Kind("str"), within), value)

        fixed = length is not None and own.name == "list" and own.args[0] != ANYTHING
        seq = described(space, const(length) if fixed else count, item)
        return new_at(m, list if own.name == "list" else dict, positions, seq)

    return make(kind, ())


def any_float(kind: Term, finite: Term) -> Value:
    """As `float` can read from text: finite, or one of the three that are not."""
    odd = choose(kind <= 1, math.inf, choose(kind <= 2, -math.inf, math.nan))
    return choose(kind <= 0, Sym(finite), odd)
