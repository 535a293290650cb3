"""Events: what several effects have in common, so that one contract can cover them all."""

import dataclasses
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, dataclass_transform

from clauz3._declarations.decorators import marks_of
from clauz3._declarations.placeholders import Parameter, declared_by
from clauz3.spec import ContractSpec, Relation, Total, relation_of

F = TypeVar("F", bound=Callable[..., Any])


class _EventClass(type):
    all: Callable[[Callable[[Any], Any]], ContractSpec]
    where: Callable[[Callable[[Any], Any]], Relation]
    empty: Callable[[], ContractSpec]
    count: Callable[[], Total]
    sum: Callable[[Callable[[Any], Any]], Total]
    distinct: Callable[[Callable[[Any], Any]], ContractSpec]
    preceded_by: Callable[..., ContractSpec]

    def __getattr__(cls, name: str) -> Any:
        if name not in _OPERATORS:
            raise AttributeError(f"{cls.__name__} has no attribute {name!r}")
        return getattr(relation_of(cls), name)


_OPERATORS = frozenset(_EventClass.__annotations__)


@dataclass_transform()
class Event(metaclass=_EventClass):
    """Each subclass is a frozen dataclass, and a relation that covers its own subclasses."""

    def __init_subclass__(cls) -> None:
        if reserved := _OPERATORS & inspect.get_annotations(cls).keys():
            raise TypeError(f"{cls.__name__} cannot have a field called `{min(reserved)}`")
        dataclasses.dataclass(frozen=True)(cls)


def performs(describe: Callable[..., Any]) -> Callable[[F], F]:
    """Declare the events that each call of an effect yields."""

    def mark(function: F) -> F:
        marks, events = marks_of(function), declared_by(describe, function)
        if marks.events:
            raise TypeError(f"{function.__name__} can have only one @performs")
        if not events or not all(isinstance(event, Event) for event in events):
            raise TypeError("the lambda must return an event, or a list of at least one")
        for event in events:
            if not all(isinstance(field, Parameter) for field in vars(event).values()):
                raise TypeError(f"each field of {type(event).__name__} must be a bare parameter")
        marks.events.extend(events)
        return function

    return mark
