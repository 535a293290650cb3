"""Reads a layer's lambdas with the same evaluator that reads programs."""

import ast
import inspect
import types
from contextlib import suppress
from enum import EnumType
from functools import partial
from typing import Any

from clauz3._declarations.formulas import Formula
from clauz3._types.rows import ColumnRef
from prover.logic.terms import cached
from prover.python import dicts, heap
from prover.python.accessors import class_of, options, real_type, site_of
from prover.python.comparing import describe
from prover.python.containers import fixed_copy, inside, new
from prover.python.library import BUILTINS, FUNCTIONS, MODULES
from prover.python.machine import Machine
from prover.python.merging import choice
from prover.python.native import adopt, column_number, has_special_methods
from prover.python.sequences import mapped
from prover.python.values import (
    UNKNOWN,
    Choice,
    Closure,
    Column,
    Module,
    Namespace,
    Record,
    Scope,
    Value,
    seq_of,
)

_HINT = "Tell whoever keeps the layer."


class _Captured(Scope):
    """The names that a lambda takes from outside. They are constants, so the store has none."""

    values: dict[str, Value]

    def initial(self, name: str) -> Value:
        return self.values.get(name, super().initial(name))


@cached
def _closure(m: Machine, formula: Formula, origins: bool, depth: int = 0) -> Closure:
    def as_code(thing: object) -> Value:
        if isinstance(thing, types.ModuleType) and thing.__name__ in MODULES:
            return Module(thing.__name__)
        if isinstance(thing, types.ModuleType) and thing.__name__ == "clauz3._path_safety":
            members = vars(thing).items()
            return Namespace({name: as_code(f) for name, f in members if inspect.isfunction(f)})
        if callable(thing) and (thing in FUNCTIONS or thing in BUILTINS.values()):
            return thing
        if isinstance(thing, EnumType):
            return thing
        if inspect.isfunction(thing) and depth < 5:
            with suppress(TypeError, OSError, ValueError):
                return _closure(m, Formula(thing), False, depth + 1)
        return UNKNOWN

    def column_or_value(thing: object) -> Value:
        if origins and type(thing) is ColumnRef:
            return Column(column_number(thing), _has_few_values(thing))
        return adopt(m, thing, as_code)

    def captured(thing: Any) -> Value:
        """As at the gate, a column counts only alone, or in a collection, which becomes a list."""
        is_collection = isinstance(thing, list | tuple | set | frozenset)
        if origins and is_collection and ColumnRef in map(type, thing):
            return new(m, list, seq_of(map(column_or_value, thing)))
        return column_or_value(thing)

    scope = _Captured(frozenset(), born=0)
    scope.values = {name: captured(value) for name, value in formula.captured.items()}
    parameters = inspect.signature(formula.function, follow_wrapped=False).parameters.values()
    defaults = {
        p.name: adopt(m, p.default, as_code) if p.kind is p.KEYWORD_ONLY else captured(p.default)
        for p in parameters
        if p.default is not p.empty
    }
    return Closure(ast.Lambda(formula.arguments, formula.body), scope, defaults, born=0)


def _has_few_values(column: ColumnRef) -> bool:
    kinds = column.schema.__kinds__[column.field].parts()
    return any(each.name in ("literal", "enum", "bool") for each in kinds)


def apply(
    m: Machine, formula: Formula, args: list[Value], kwargs: dict[str, Value], origins: bool = False
) -> Value:
    """Its value, with every collection as it is now."""
    function, written = _closure(m, formula, origins), m.watch_store()
    # What a layer's lambda raises is not the program's to catch.
    with m.setting(in_layer=True, handlers=0, floats_may_overflow=False):
        if any(map(has_special_methods, m.catalogue.schemas.values())):
            _check_ordinary(m, [*args, *kwargs.values(), *function.defaults.values()])
            _check_ordinary(m, [function.scope.initial(name) for name in formula.captured])
        result = snapshot(m, m.call(function, args, kwargs))
        if written():
            m.refuse("a condition of a layer that changes something", _HINT)
    return result


def _check_ordinary(m: Machine, values: list[Value]) -> None:
    for _, option in (each for value in values for each in options(value)):
        if has_special_methods(option if isinstance(option, type) else class_of(option)):
            m.refuse(f"a condition on {describe(option)}, which has special methods,", _HINT)
        _check_ordinary(
            m, list(option.values.values()) if type(option) is Namespace else inside(m, option)
        )


def snapshot(m: Machine, value: Value) -> Value:
    """A copy that needs no store, so that it can be read later and for any turn of a loop."""
    if type(value) is Choice:
        return choice((guard, snapshot(m, each)) for guard, each in value.options)
    if type(value) is tuple:
        return tuple(snapshot(m, each) for each in value)
    if site_of(value) and heap.identity(value) is None:
        slots = (mapped(seq, partial(snapshot, m)) for seq in dicts.all_slots(m, value))
        return fixed_copy(real_type(value), *slots)
    if type(value) is Record:
        return Record(value.tag, tuple(snapshot(m, each) for each in value.fields))
    return value
