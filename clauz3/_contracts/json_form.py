"""Guarantees written as plain JSON, as in a rule. Each argument is data, read by its annotation.

{"contract": "email.only", "args": {"addresses": {"$list": "phonebook"}}}
"""

import collections.abc
import difflib
import functools
import hashlib
import re
import types
import typing
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from clauz3._contracts.guarantees import BadGuarantee, Guarantee, apply
from clauz3._contracts.sentences import Listed, show
from clauz3._layers.catalogue import Catalogue, Contract
from clauz3._types import wire
from clauz3._types.kinds import conform, kind_of
from clauz3._types.rows import is_enum
from clauz3.paths import DirectoryPath, FilePath
from clauz3.spec import OUTPUT, Sink, ToolId

PlainClause = Mapping[str, Any]
_MANY = (list, tuple, set, frozenset, collections.abc.Sequence, collections.abc.Iterable)
_SCALARS: dict[Any, tuple[tuple[type, ...], str]] = {
    str: ((str,), "text"),
    int: ((int,), "a whole number"),
    float: ((int, float), "a number"),
    bool: ((bool,), "true or false"),
    types.NoneType: ((types.NoneType,), "null"),
    FilePath: ((str,), "a file's path"),
    DirectoryPath: ((str,), "a folder's path"),
    type: ((str,), "the name of a row class"),
}
_FROM_TEXT: dict[Any, tuple[Callable[[str], Any], str]] = {
    date: (date.fromisoformat, 'a date, such as "2030-01-31"'),
    datetime: (datetime.fromisoformat, 'a time, such as "2030-01-31T09:00:00+00:00"'),
    Decimal: (wire.decimal_from, 'a decimal number, such as "19.99"'),
}


class BadArgument(BadGuarantee):
    def __init__(self, parameter: str, problem: str) -> None:
        super().__init__(f"`{parameter}` {problem}")
        self.parameter = parameter


@dataclass(frozen=True)
class Entries:
    """What a named list holds. Compared by digest, so that a long one is a cheap cache key."""

    digest: str
    items: tuple[str, ...] = field(compare=False)

    @staticmethod
    def of(items: Iterable[str]) -> "Entries":
        items = tuple(items)
        return Entries("sha256:" + hashlib.sha256(wire.dumps(items).encode()).hexdigest(), items)


def lists_in(clause: PlainClause) -> list[str]:
    return [name for name in map(list_named, clause["args"].values()) if name is not None]


def contract_named(name: str, catalogue: Catalogue) -> Contract:
    if name not in catalogue.contracts:
        near = difflib.get_close_matches(name, catalogue.contracts, 1)
        hint = f" Did you mean {near[0]}?" if near else ""
        raise BadGuarantee(f"no loaded layer has the contract {name!a}.{hint}")
    return catalogue.contracts[name]


def guarantee_of(
    clause: PlainClause, catalogue: Catalogue, lists: Mapping[str, Entries]
) -> Guarantee:
    """Raises BadGuarantee. Equal clauses over equal lists give the same object, built once."""
    used = tuple((name, lists[name]) for name in lists_in(clause) if name in lists)
    return _built(catalogue, clause["contract"], wire.dumps(clause["args"]), used)


@functools.lru_cache(maxsize=1024)
def _built(
    catalogue: Catalogue, name: str, args: str, lists: tuple[tuple[str, Entries], ...]
) -> Guarantee:
    contract, given = contract_named(name, catalogue), wire.loads(args)
    for unknown in given.keys() - contract.parameters.keys():
        raise BadArgument(unknown, f"is not a parameter of {contract.id}")
    arguments, listed = {}, {}
    for key, parameter in contract.signature.parameters.items():
        annotation = annotation_of(contract, key)
        try:
            if (named := list_named(given.get(key))) is not None:
                arguments[key] = _from_list(annotation, named, dict(lists), catalogue)
                listed[key] = Listed(named)
            elif key in given:
                arguments[key] = _typed(annotation, given[key], catalogue)
            elif parameter.default is not parameter.empty:
                arguments[key] = parameter.default
            elif parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                raise ValueError("is missing")
        except (TypeError, ValueError) as error:
            raise BadArgument(key, str(error)) from None
    made = apply(contract, arguments, catalogue)
    return replace(made, arguments=made.arguments | listed)  # so that no sentence spells a list out


def clause_of(guarantee: Guarantee) -> PlainClause:
    args = {name: _plain(value) for name, value in guarantee.arguments.items()}
    return {"contract": guarantee.contract.id, "args": args}


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple | set | frozenset):
        return [_plain(each) for each in value]
    if isinstance(value, FilePath | DirectoryPath):
        return value.value
    return value.__name__ if isinstance(value, type) else wire.encode(value)


def annotation_of(contract: Contract, name: str) -> Any:
    """What the whole argument must be: for `*names: str`, a tuple of strings."""
    parameter, annotation = contract.signature.parameters[name], contract.parameters[name]
    if parameter.kind is parameter.VAR_POSITIONAL:
        return types.GenericAlias(tuple, (annotation, ...))
    return dict if parameter.kind is parameter.VAR_KEYWORD else annotation


def item_annotation(annotation: Any) -> Any:
    """What a collection holds, or None if this is no collection."""
    origin, args = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if origin not in _MANY:
        return None
    return args[0] if len(args) == 1 or args[1:] == (...,) else object


def list_named(value: Any) -> str | None:
    match value:
        case {"$list": str(name), **rest} if not rest:
            return name
    return None


def _from_list(
    annotation: Any, name: str, lists: Mapping[str, Entries], catalogue: Catalogue
) -> Any:
    if name not in lists:
        raise ValueError(f"names the list {name!a}, which does not exist")
    items: list[Any] = list(lists[name].items)
    if item_annotation(annotation) is int:
        items = [int(each) if re.fullmatch("-?[0-9]{1,30}", each) else each for each in items]
    try:
        return _typed(annotation, items, catalogue)
    except ValueError as error:
        if item_annotation(annotation) is None:
            raise ValueError("takes one value, not a named list") from None
        raise ValueError(f"cannot take the list {name!a}: each entry {error}") from None


def _typed(annotation: Any, value: Any, catalogue: Catalogue) -> Any:
    origin = typing.get_origin(annotation) or annotation
    if origin in (typing.Union, types.UnionType):
        *others, last = sorted(typing.get_args(annotation), key=lambda a: a is not types.NoneType)
        for member in others:
            try:
                return _typed(member, value, catalogue)
            except ValueError:
                continue
        return _typed(last, value, catalogue)
    if (item := item_annotation(annotation)) is not None:
        if type(value) is not list:
            raise ValueError(f"must be a list, not {_brief(value)}")
        as_it_is = item if item in (str, int) else None  # a named list has thousands of these
        items = [e if type(e) is as_it_is else _typed(item, e, catalogue) for e in value]
        return origin(items) if origin in (tuple, set, frozenset) else items
    if origin in _FROM_TEXT or is_enum(origin):
        return _beyond_json(origin, value, catalogue)
    if origin is ToolId or (origin is Sink and value != OUTPUT):
        return catalogue.tool_named(value).id
    if origin not in _SCALARS:
        return wire.decode(value, catalogue.schemas)
    kinds, expected = _SCALARS[origin]
    if type(value) not in kinds:
        raise ValueError(f"must be {expected}, not {_brief(value)}")
    if origin is type:
        return catalogue.row_named(value)
    try:
        return origin(value) if origin in (FilePath, DirectoryPath) else value
    except ValueError as error:
        raise ValueError(f"must be {expected}: {error}") from None


def _beyond_json(wanted: Any, value: Any, catalogue: Catalogue) -> Any:
    """A date or a Decimal is written as text, a member as its value, or either as on the wire."""
    try:
        if isinstance(value, dict):
            return conform(kind_of(wanted), wire.decode(value, catalogue.schemas))
        if wanted not in _FROM_TEXT:
            return conform(kind_of(wanted), value)
        is_number = wanted is Decimal and type(value) in (int, float)
        return _FROM_TEXT[wanted][0](str(value) if is_number else value)
    except (TypeError, ValueError):
        if wanted in _FROM_TEXT:
            expected = _FROM_TEXT[wanted][1]
        else:
            expected = f"one of {_brief([member.value for member in wanted])}"
        raise ValueError(f"must be {expected}, not {_brief(value)}") from None


def _brief(value: Any) -> str:
    shown = show(value)
    return shown if len(shown) <= 80 else f"{shown[:77]}..."
