"""A trusted effect, read once from its function: signature, conditions and body."""

import collections.abc
import inspect
import re
import sys
import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from typing import Any

import deal.introspection

from clauz3._declarations.decorators import Precheck, Reversibility, marks_of
from clauz3._declarations.formulas import Formula
from clauz3._declarations.permit import guarded
from clauz3._declarations.placeholders import Parameter
from clauz3._declarations.servers import Server
from clauz3._types import selectors
from clauz3._types.kinds import ANYTHING, MOST_PLACES, Kind, conform, has_too_many_places, kind_of
from clauz3.events import Event
from clauz3.fluent import Update

RESULT = "<result>"
_NUMBERS = ("int", "float", "Decimal")
_CAN_BE = {
    "number": (*_NUMBERS, "literal", "object"),
    "text": ("str", "literal", "enum", "object"),
}


class BadCall(Exception):
    """A call's arguments break the tool's signature or a precondition."""


class BadAnswer(Exception):
    """A tool's answer breaks its type or a postcondition."""


@dataclass(frozen=True, eq=False)
class Condition:
    formula: Formula
    reads: dict[str, str]  # each parameter of the lambda -> the tool's parameter, or RESULT
    declared: deal.introspection.ValidatedContract

    @property
    def text(self) -> str:
        return self.formula.text

    def holds(self, values: Mapping[str, Any]) -> bool:
        # Call `validate` directly, since any thread can switch deal's wrappers off.
        try:
            self.declared.validate(**{name: values[read] for name, read in self.reads.items()})
        except Exception:
            return False
        return True


@dataclass(frozen=True, eq=False)
class Tool:
    name: str
    layer: str
    doc: str
    signature: inspect.Signature
    parameters: dict[str, Kind]
    returns: Kind
    preconditions: tuple[Condition, ...]
    postconditions: tuple[Condition, ...]
    markers: frozenset[str]
    updates: tuple[Update, ...]
    events: tuple[Event, ...]
    reversibility: Reversibility
    mock: bool
    body: Callable[..., Any]
    read_only: bool = False
    local: bool = False  # no outsider sees its arguments
    prechecks: tuple[Precheck, ...] = ()  # they raise what the body is certain to
    # For people: see `clauz3.shown`. Labels and units go by an argument's path: "body.amount".
    title: str = ""
    labels: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    noun: str = ""
    recipient: tuple[str, str] | None = None
    text: str = ""
    server: Server | None = None  # only a connected tool has one

    @property
    def id(self) -> str:
        return f"{self.layer}.{self.name}"

    @property
    def written(self) -> str:
        return f"{written(self.name, self.signature, self.parameters)} -> {self.returns}"

    def precheck(self, arguments: Mapping[str, Any]) -> None:
        """Run each precheck whose parameters are all among these arguments."""
        for check in self.prechecks:
            own = inspect.signature(check).parameters.values()
            takes_all = any(each.kind is each.VAR_KEYWORD for each in own)
            names = self.parameters.keys() & (
                self.parameters if takes_all else (p.name for p in own)
            )
            if names <= arguments.keys():
                check(**{name: arguments[name] for name in names})

    @property
    def numbers(self) -> list[str]:
        """The parameters that are declared to take a number."""
        kinds = {name: selectors.kinds_at(kind, ()) for name, kind in self.parameters.items()}
        return [name for name, own in kinds.items() if any(k.name in _NUMBERS for k in own)]

    def check_selector(self, selector: selectors.Selector, needs: str | None = None) -> None:
        """Raises TypeError if no call has this argument, or it is never the text or number needed.

        A limit on an argument that is misspelt would otherwise hold of every call.
        """
        name, kind = selectors.written(selector), self.parameters.get("".join(selector[:1]))
        kinds = selectors.kinds_at(kind, selector[1:]) if kind else []
        if not kinds:
            known = ", ".join(self.parameters) or "none"
            raise TypeError(f"{self.id} has no argument {name!a} (arguments: {known})")
        if self.server and not self.server.has_argument(self.name, selector):
            raise TypeError(f"{self.id} has no argument {name!a} in its pinned schema")
        if needs and not any(each.name in _CAN_BE[needs] for each in kinds):
            declared = " | ".join(map(str, kinds))
            raise TypeError(f"{name!a} of {self.id} is {declared}, and no {needs}")

    def bind(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> dict[str, Any]:
        try:
            bound = self.signature.bind(*args, **kwargs)
        except TypeError as error:
            raise BadCall(f"{self.name}: {error}") from None
        bound.apply_defaults()
        schema, arguments = _as_schema(bound.arguments.get("schema")), {}
        for name, value in bound.arguments.items():
            try:
                arguments[name] = _argument(self.parameters[name], value, schema)
            except TypeError as error:
                raise BadCall(f"{self.name}, argument `{name}`: {error}") from None
        return arguments

    def check_preconditions(self, arguments: Mapping[str, Any]) -> None:
        for condition in self.preconditions:
            if not condition.holds(arguments):
                raise BadCall(f"{self.name} requires {condition.text}")

    def check_schema(self, arguments: Mapping[str, Any]) -> None:
        """For the gate alone. Proofs do not cover a schema, so a breach refutes nothing."""
        if self.server and (problem := self.server.problem_with(self.name, arguments)):
            raise BadCall(f"{self.name}: {problem}")

    def perform(self, arguments: Mapping[str, Any]) -> object:
        # Fresh copies, so that a body which changes a list leaves the checked values alone.
        bound = self.signature.bind_partial()
        schema = _as_schema(arguments.get("schema"))
        for name, kind in self.parameters.items():
            bound.arguments[name] = conform(kind, arguments[name], schema, argument=True)
        return self.body(*bound.args, **bound.kwargs)

    def check_answer(self, arguments: Mapping[str, Any], answer: object) -> object:
        try:
            answer = conform(self.returns, answer, _as_schema(arguments.get("schema")))
        except TypeError as error:
            raise BadAnswer(f"{self.name} answered with the wrong type: {error}") from None
        for condition in self.postconditions:
            if not condition.holds({**arguments, RESULT: answer}):
                raise BadAnswer(f"{self.name}'s answer breaks {condition.text}")
        return answer


def written(name: str, signature: inspect.Signature, types: Mapping[str, object]) -> str:
    """A signature as text for people, with resolved types and without module names."""
    parameters = [
        each.replace(annotation=_Shown(types[each.name])) for each in signature.parameters.values()
    ]
    return f"{name}{inspect.Signature(parameters)}"


@dataclass(frozen=True)
class _Shown:
    annotation: object

    def __repr__(self) -> str:
        text = self.annotation.__name__ if type(self.annotation) is type else str(self.annotation)
        return re.sub(r"(\w+\.)+", "", text)


def _argument(kind: Kind, value: object, schema: type | None) -> Any:
    value = conform(kind, value, schema, argument=True)
    if type(value) is Decimal and has_too_many_places(value):
        raise TypeError(
            f"it has more than {MOST_PLACES} decimal places: "
            'round it first, as in `.quantize(Decimal("0.01"))`'
        )
    return value


def _as_schema(value: object) -> type | None:
    return value if isinstance(value, type) else None


def markers_of(function: Callable[..., Any]) -> frozenset[str]:
    contracts = deal.introspection.get_contracts(function)
    return frozenset().union(
        *(each.markers for each in contracts if isinstance(each, deal.introspection.Has))
    )


def is_effect(value: object) -> bool:
    return inspect.isfunction(value) and (marks_of(value).trusted or bool(markers_of(value)))


def read_tool(function: Callable[..., Any], layer: str) -> Tool:
    """Raises TypeError if the function is not an effect that proofs can describe."""
    body, marks = inspect.unwrap(function), marks_of(function)
    _check_wrappers(function)
    if body.__code__.co_flags & (
        inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
    ):
        raise TypeError("an effect must be a plain function, not async or a generator")
    if body.__code__.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS):
        raise TypeError("an effect cannot take *args or **kwargs")
    signature, hints = inspect.signature(body), hints_of(body)
    parameters = {name: kind_of(hints.get(name, object)) for name in signature.parameters}
    for name, parameter in signature.parameters.items():
        if parameter.default is None and parameters[name] != ANYTHING:
            parameters[name] = kind_of(hints[name] | None)
        elif parameter.default is not parameter.empty:
            _argument(parameters[name], parameter.default, None)
    declared = [
        _condition(each, list(parameters))
        for each in deal.introspection.get_contracts(function)
        if isinstance(
            each, deal.introspection.Pre | deal.introspection.Post | deal.introspection.Ensure
        )
    ]
    before = [each for each in declared if isinstance(each.declared, deal.introspection.Pre)]
    _check_operands(marks.updates, marks.events, signature, parameters)
    for path in filter(
        None, [*marks.labels, *marks.units, marks.text, *(marks.recipient or ())[:1]]
    ):
        if re.split(r"[.\[]", path)[0] not in parameters:
            raise TypeError(f"`clauz3.shown` names `{path}`, which is not a parameter")
    return Tool(
        name=body.__name__,
        layer=layer,
        doc=inspect.getdoc(body) or "",
        signature=signature,
        parameters=parameters,
        returns=kind_of(hints.get("return", object)),
        preconditions=tuple(before),
        postconditions=tuple(each for each in declared if each not in before),
        markers=markers_of(function),
        updates=tuple(marks.updates),
        events=tuple(marks.events),
        reversibility=marks.reversibility,
        mock=marks.mock,
        body=guarded(body),
        read_only=marks.read_only,
        local=marks.local,
        prechecks=marks.prechecks,
        title=marks.title,
        labels=marks.labels,
        units=marks.units,
        noun=marks.noun,
        recipient=marks.recipient,
        text=marks.text,
        server=marks.server,
    )


def _check_wrappers(function: Any) -> None:
    """Refuse unknown decorators. We call the innermost function, which would skip them."""
    while hasattr(function, "__wrapped__"):
        home = getattr(function, "__globals__", {}).get("__name__", "")
        if not home.startswith(("deal.", "clauz3.")):
            raise TypeError(f"it is wrapped by an unknown decorator, from {home or 'a class'}")
        function = function.__wrapped__


def hints_of(function: Callable[..., Any]) -> dict[str, Any]:
    """Its type hints. Common names resolve even if imported only under TYPE_CHECKING."""
    usual = {**vars(typing), **vars(collections.abc), **vars(sys.modules["clauz3"])}
    usual |= {each.__name__: each for each in (date, datetime, Decimal)}
    own = inspect.unwrap(function).__globals__
    return typing.get_type_hints(function, {**usual, "clauz3": sys.modules["clauz3"], **own})


def _condition(declared: deal.introspection.ValidatedContract, names: list[str]) -> Condition:
    formula = Formula(declared._wrapped.raw_validator)
    formula.body  # noqa: B018 - a condition that cannot be read should fail now, not in a proof
    own = inspect.signature(formula.function).parameters
    listed = [name for name, each in own.items() if each.kind < each.VAR_KEYWORD]
    listed = [name for name in listed if own[name].kind != own[name].VAR_POSITIONAL]
    if isinstance(declared, deal.introspection.Post) and len(listed) == 1 and listed != ["_"]:
        return Condition(formula, {listed[0]: RESULT}, declared)
    if list(own) == ["_"]:
        raise TypeError("a `lambda _:` condition cannot be proved: name the parameters")
    reads = {}
    for position, name in enumerate(listed):
        if name == "result" and isinstance(declared, deal.introspection.Ensure):
            reads[name] = RESULT
        elif name in names:
            reads[name] = name
        elif position < len(names) and names[position] not in own:
            reads[name] = names[position]
        elif own[name].default is own[name].empty:
            raise TypeError(f"a condition reads `{name}`, which is not a parameter")
    return Condition(formula, reads, declared)


def _check_operands(
    updates: list[Update],
    events: list[Event],
    signature: inspect.Signature,
    parameters: dict[str, Kind],
) -> None:
    def check(operand: object, expected: Any, owner: str) -> None:
        if isinstance(operand, Parameter) and parameters[operand.name] != kind_of(expected):
            raise TypeError(f"{owner} needs `{operand.name}` to be a {kind_of(expected)}")

    for update in updates:
        check(update.key, update.fluent.key, f"fluent {update.fluent.name!r}")
        check(update.value, update.fluent.value, f"fluent {update.fluent.name!r}")
    for event in events:
        hints = typing.get_type_hints(type(event))
        for name, operand in vars(event).items():
            check(operand, hints[name], type(event).__name__)
            if signature.parameters[operand.name].default is not inspect.Parameter.empty:
                raise TypeError(f"{type(event).__name__} cannot use defaulted `{operand.name}`")
