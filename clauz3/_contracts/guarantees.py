"""A contract applied to its arguments: what a program promises, and a reviewer reads."""

import collections.abc
import types
import typing
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from clauz3._contracts.clauses import Clause, clauses_of
from clauz3._contracts.sentences import Part, sentence, show
from clauz3._declarations.formulas import copied
from clauz3._layers.catalogue import Catalogue, Contract
from clauz3._types import wire
from clauz3._types.kinds import conform, kind_of
from clauz3._types.rows import is_enum
from clauz3.spec import (
    OUTPUT,
    Bound,
    Distinct,
    Every,
    NeverFlows,
    Preceded,
    Sink,
    TakenFrom,
    ToolId,
)

_COLLECTIONS = (list, tuple, set, frozenset)


class BadGuarantee(Exception):
    """A contract is unknown, or does not accept these arguments."""


@dataclass(frozen=True, eq=False)
class Guarantee:
    contract: Contract
    arguments: dict[str, Any]
    clauses: tuple[Clause, ...]
    line: int | None = None
    required: bool = False  # added by a layer's policy, not stated by the program
    falling: bool = False  # its sums keep their limits at the end, but may pass them on the way

    def holds_throughout(self, clause: Clause) -> bool:
        """Whether the clause holds after every call, and so also of a run that is cut short."""
        if isinstance(clause, Bound):
            return clause.is_upper and clause.allows(0) and not (self.falling and clause.key)
        return isinstance(clause, Every | Distinct | Preceded | TakenFrom | NeverFlows)

    @property
    def at_exit(self) -> bool:
        return not all(map(self.holds_throughout, self.clauses))

    @property
    def proof_only(self) -> bool:
        """Whether the gate cannot check it again."""
        return any(isinstance(clause, NeverFlows) for clause in self.clauses)

    @property
    def tools(self) -> set[str]:
        """The tools whose calls its relations range over."""
        relations = (getattr(clause, "relation", None) for clause in self.clauses)
        flows = (clause for clause in self.clauses if isinstance(clause, NeverFlows))
        ends = {end for each in flows for end in (each.source, each.sink)} - {OUTPUT}
        return ends | {tool for each in relations if each for tool in each.views}

    @property
    def call(self) -> str:
        arguments = ", ".join(f"{name}={show(value)}" for name, value in self.arguments.items())
        return f"{self.contract.id}({arguments})"

    @property
    def sentence(self) -> list[Part]:
        contract = self.contract
        parts = sentence(contract.wording, contract.doc, contract.parameters, self.arguments)
        parts = parts or [{"value": self.call}]
        if not self.at_exit:
            return parts
        opening = parts[0].get("text", "")
        if not opening[1:2].isupper():
            opening = opening[:1].lower() + opening[1:]
        return [{"text": f"If the run finishes, {opening}"}, *parts[bool(opening) :]]

    @property
    def text(self) -> str:
        return "".join(words for part in self.sentence for words in part.values())

    def as_json(self) -> dict[str, Any]:
        return {
            "contract": self.contract.id,
            "layer": self.contract.layer,
            "args": {name: wire.encode(value) for name, value in self.arguments.items()},
            "call": self.call,
            "text": self.text,
            "sentence": self.sentence,
            "at_exit": self.at_exit,
            "falling": self.falling,
            "proof_only": self.proof_only,
            "required": self.required,
            "empty": not self.clauses,
            "line": self.line,
        }

    @staticmethod
    def from_json(data: Mapping[str, Any], catalogue: Catalogue) -> "Guarantee":
        if data["contract"] not in catalogue.contracts:
            raise BadGuarantee(f"no loaded layer has the contract {data['contract']}")
        arguments = {name: wire.decode(v, catalogue.schemas) for name, v in data["args"].items()}
        made = apply(catalogue.contracts[data["contract"]], arguments, catalogue)
        return replace(made, line=data["line"], required=data["required"], falling=data["falling"])


def state(
    contract: Contract, args: Sequence[Any], kwargs: Mapping[str, Any], catalogue: Catalogue
) -> Guarantee:
    try:
        bound = contract.signature.bind(*args, **kwargs)
    except TypeError as error:
        raise BadGuarantee(f"{contract.id}: {error}") from None
    bound.apply_defaults()
    return apply(contract, dict(bound.arguments), catalogue)


def apply(contract: Contract, arguments: dict[str, Any], catalogue: Catalogue) -> Guarantee:
    bound, arguments = contract.signature.bind_partial(), dict(arguments)
    for name, value in arguments.items():
        parameter = contract.signature.parameters.get(name)
        if parameter is None:
            raise BadGuarantee(f"{contract.id} has no parameter `{name}`")
        variadic = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        annotation = contract.parameters[name]
        try:
            value = arguments[name] = _with_row_classes(annotation, value, catalogue)
            if annotation is ToolId or (annotation is Sink and value != OUTPUT):
                catalogue.tool_named(value)
        except ValueError as error:
            raise BadGuarantee(f"{contract.id}: `{name}` {error}") from None
        if not variadic and value is not parameter.default and not _suits(annotation, value):
            expected = annotation.__name__ if isinstance(annotation, type) else annotation
            raise BadGuarantee(f"{contract.id}: `{name}` must be {expected}, not {show(value)}")
        bound.arguments[name] = copied(value)
    try:
        wire.encode(arguments)  # they must reach the gate,
        show(arguments)  # and the reviewer
        clauses = clauses_of(contract.function(*bound.args, **bound.kwargs), catalogue)
    except Exception as error:  # raising is how a layer refuses its arguments
        raise BadGuarantee(f"{contract.id}: {error}") from None
    ordered = {name: arguments[name] for name in contract.parameters if name in arguments}
    return Guarantee(contract, ordered, tuple(clauses))


def _with_row_classes(annotation: Any, value: Any, catalogue: Catalogue) -> Any:
    """Where a contract takes a row class, or a list of them, a name will do."""
    origin, args = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is type and type(value) is str:
        return catalogue.row_named(value)
    if (
        origin is list
        and args
        and typing.get_origin(args[0]) is type
        and type(value) in _COLLECTIONS
    ):
        return type(value)(_with_row_classes(args[0], each, catalogue) for each in value)
    return value


def _suits(annotation: Any, value: Any) -> bool:
    """Catches mistakes that change a contract's meaning, such as a string for a list of them."""
    origin, args = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if origin in (typing.Union, types.UnionType):
        return any(_suits(member, value) for member in args)
    if origin in (*_COLLECTIONS, collections.abc.Sequence, collections.abc.Iterable):
        item = args[0] if len(args) == 1 or args[1:] == (...,) else object
        return isinstance(value, _COLLECTIONS) and all(
            type(each) is item or _suits(item, each) for each in value
        )
    if origin in (int, float):
        return isinstance(value, int | float)
    if origin in (str, bool, dict, type, types.NoneType):
        return isinstance(value, origin)
    if origin in (date, datetime, Decimal) or is_enum(origin):
        try:
            exact = conform(kind_of(origin), value)
        except TypeError:
            return False
        # The contract gets the value as it is, and "open" does not equal a plain Enum's member.
        return type(value) is origin or bool(exact == value)
    return True
