"""Fluents: state that effects change, and that a contract can describe at the end of a run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from clauz3._declarations.decorators import marks_of
from clauz3._declarations.formulas import Formula
from clauz3._declarations.placeholders import Parameter, declared_by
from clauz3.spec import ContractSpec

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Fluent:
    """A map in which every key has a value, which starts as `initial`."""

    name: str
    key: type
    value: type
    initial: Any

    def set(self, key: Any, value: Any) -> "Update":
        for operand, expected in ((key, self.key), (value, self.value)):
            if not isinstance(operand, Parameter):
                self.check(operand, expected)
        return Update(self, key, value)

    def check(self, operand: object, expected: type) -> None:
        if type(operand) is not expected:
            raise TypeError(f"fluent {self.name!r} needs a {expected.__name__}, not {operand!r}")

    @property
    def final(self) -> "Final":
        return Final(self)


@dataclass(frozen=True, eq=False)
class Update:
    fluent: Fluent
    key: Any
    value: Any

    def operands(self, arguments: dict[str, Any]) -> tuple[Any, Any]:
        key, value = (
            arguments[each.name] if isinstance(each, Parameter) else each
            for each in (self.key, self.value)
        )
        return key, value


@dataclass(frozen=True, eq=False)
class FinalEvery(ContractSpec):
    fluent: Fluent
    predicate: Formula


@dataclass(frozen=True, eq=False)
class FinalAt(ContractSpec):
    fluent: Fluent
    key: Any
    value: Any
    equal: bool


@dataclass(frozen=True)
class Final:
    fluent: Fluent

    def all(self, predicate: Callable[[Any], Any]) -> ContractSpec:
        return FinalEvery(self.fluent, Formula(predicate))

    def __getitem__(self, key: Any) -> "FinalValue":
        self.fluent.check(key, self.fluent.key)
        return FinalValue(self.fluent, key)


@dataclass(frozen=True, eq=False)
class FinalValue:
    fluent: Fluent
    key: Any

    def __eq__(self, value: object) -> ContractSpec:  # type: ignore[override]
        self.fluent.check(value, self.fluent.value)
        return FinalAt(self.fluent, self.key, value, equal=True)

    def __ne__(self, value: object) -> ContractSpec:  # type: ignore[override]
        self.fluent.check(value, self.fluent.value)
        return FinalAt(self.fluent, self.key, value, equal=False)


def fluent(name: str, *, value: type, key: type = str, initial: Any) -> Fluent:
    if not {key, value} <= {bool, int, str}:
        raise TypeError("a fluent's keys and values are bool, int or str")
    made = Fluent(name, key, value, initial)
    made.check(initial, value)
    return made


def effect(describe: Callable[..., Any]) -> Callable[[F], F]:
    """Declare the updates that a call makes, in order."""

    def mark(function: F) -> F:
        updates = declared_by(describe, function)
        if not all(isinstance(update, Update) for update in updates):
            raise TypeError("the lambda must return `Fluent.set(key, value)`, or a list of them")
        marks_of(function).updates.extend(updates)
        return function

    return mark
