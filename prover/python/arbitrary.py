"""Arbitrary values of a type: what a tool's answer or an input could be."""

from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from clauz3._types.kinds import ANYTHING, Kind
from clauz3._types.rows import FIELD_TYPES, ColumnRef
from prover.logic.terms import ZERO, Term, const, least
from prover.python import dicts, heap, opaque
from prover.python.accessors import term_of, value_of
from prover.python.containers import new_at
from prover.python.heap import LARGEST_FLOAT, MOST_ITEMS
from prover.python.machine import Machine
from prover.python.merging import choose
from prover.python.native import column_number
from prover.python.sequences import tabulated
from prover.python.values import UNKNOWN, Record, Sym, Value

CLASSES = {"date": date, "datetime": datetime, "Decimal": Decimal}


def arbitrary(m: Machine, kind: Kind, schema: Any = None, is_input: bool = False) -> Value:
    """An input comes from no column, and reaches `main` unconverted: a `float` may be an int."""

    def make(
        own: Kind, positions: tuple[Term, ...], origin: Term = ZERO, in_field: bool = False
    ) -> Value:
        def symbol(name: str, sort: type, **limits: int) -> Term:
            return m.fresh(name, sort, *positions, **limits)

        def or_unconverted(value: Value, **limits: int) -> Value:
            if not is_input:
                return value
            return one_of([Sym(symbol("answer", int, **limits)), value], positions)

        origin = ZERO if is_input else origin
        match own.name:
            case "None":
                return None
            case "float":
                number = symbol("answer", float, low=-LARGEST_FLOAT, high=LARGEST_FLOAT)
                return or_unconverted(Sym(number, origin), low=-(2**53), high=2**53)
            case "bool" | "int" | "str":
                return Sym(symbol("answer", FIELD_TYPES[own.name]), origin)
            case "date" | "datetime" | "Decimal":
                handle, *parts = opaque.some(CLASSES[own.name], symbol, finite=True).fields
                if own.name == "datetime":  # a named zone never crosses the gate
                    parts[0] = Sym(least(term_of(parts[0]), const(opaque.FIXED_OFFSET)))
                made = Record(CLASSES[own.name], (Sym(term_of(handle), origin), *parts))
                return or_unconverted(made) if own.name == "Decimal" else made
            case "literal":
                values = [v if v is None else value_of(const(v), origin) for v in own.values]
                return one_of(values, positions)
            case "enum":
                values = [each.value for each in own.schema] if is_input else []
                return one_of([*own.schema, *values], positions)
            case "row" if row := own.schema or (None if in_field else schema):
                fields = (
                    make(of, positions, const(column_number(ColumnRef(row, name))), True)
                    for name, of in row.__kinds__.items()
                )
                return Record(row, tuple(fields))
            case "object":
                m.hazards.add(heap.ROWS)
                return Sym(symbol("answer", object), origin)
            case "dict" if own.args[0] == ANYTHING:
                m.hazards.add(heap.ROWS)
                return heap.collection(dict, heap.fresh(m, heap.DICT, *positions))
            case "list" | "dict":
                return collection(own, positions, in_field)
            case "union":
                members = [make(member, positions, origin, in_field) for member in own.args]
                return one_of(members, positions)
        return UNKNOWN

    def one_of(values: Sequence[Value], positions: tuple[Term, ...]) -> Value:
        *others, result = values
        for value in others:
            result = choose(m.fresh("is", bool, *positions), value, result)
        return result

    def collection(own: Kind, positions: tuple[Term, ...], in_field: bool) -> Value:
        count = m.fresh("count", int, *positions, low=0, high=MOST_ITEMS)
        space = count.data.space = (m.node, len(positions))

        def item(at: Term) -> Value:
            within = positions if at.op == "const" else (*positions, at)
            value = make(own.args[0], within, ZERO, in_field)
            return value if own.name == "list" else dicts.entry(make(Kind("str"), within), value)

        length = m.list_length if own.name == "list" else None
        seq = tabulated(space, count if length is None else const(length), item)
        return new_at(m, list if own.name == "list" else dict, positions, seq)

    return make(kind, ())
