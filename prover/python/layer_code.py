"""Reads a layer's lambdas with the same evaluator that reads programs."""

import ast
import inspect
import types
from enum import EnumType
from typing import Any

from clauz3.formulas import Formula
from clauz3.rows import ColumnRef
from prover.logic.terms import cached
from prover.python.comparing import Column
from prover.python.library import BUILTINS, FUNCTIONS, MODULES
from prover.python.machine import Machine
from prover.python.names import Module, Namespace
from prover.python.native import adopt, column_number
from prover.python.state import Closure, Scope
from prover.python.values import UNKNOWN, Value


class _Captured(Scope):
    """The names that a lambda takes from outside. They are constants, so the store has none."""

    values: dict[str, Value]

    def initial(self, name: str) -> Value:
        return self.values.get(name, super().initial(name))


@cached
def _closure(m: Machine, formula: Formula, origins: bool, depth: int = 0) -> Closure:
    def other(thing: Any) -> Value:
        if type(thing) is ColumnRef and origins:
            return Column(column_number(thing))
        if isinstance(thing, types.ModuleType) and thing.__name__ in MODULES:
            return Module(thing.__name__)
        if isinstance(thing, types.ModuleType) and thing.__name__ == "clauz3._path_safety":
            return Namespace(
                {
                    name: other(value)
                    for name, value in vars(thing).items()
                    if inspect.isfunction(value)
                }
            )
        if callable(thing) and (
            thing in FUNCTIONS or thing in BUILTINS.values() or isinstance(thing, EnumType)
        ):
            return thing
        if inspect.isfunction(thing) and depth < 5:
            try:
                return _closure(m, Formula(thing), False, depth + 1)
            except (TypeError, OSError, ValueError):
                return UNKNOWN
        return UNKNOWN

    scope = _Captured(frozenset(), born=0)
    scope.values = {name: adopt(m, value, other) for name, value in formula.captured.items()}
    parameters = inspect.signature(formula.function).parameters.values()
    defaults = {p.name: adopt(m, p.default, other) for p in parameters if p.default is not p.empty}
    return Closure(ast.Lambda(formula.arguments, formula.body), scope, defaults, born=0)


def apply(
    m: Machine, formula: Formula, args: list[Value], kwargs: dict[str, Value], origins: bool = False
) -> Value:
    # What a layer's lambda raises is not the program's to catch.
    with m.setting(in_layer=True, handlers=0, floats_may_overflow=False):
        return m.call(_closure(m, formula, origins), args, kwargs)
