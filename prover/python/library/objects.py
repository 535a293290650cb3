"""Asking what a value is, and copying one."""

import collections
import contextlib
import copy
import dataclasses
import io
import logging
import types
from enum import Enum, EnumType
from typing import Any

from clauz3 import ToolError
from clauz3._layers.tools import Tool
from prover.logic.terms import FALSE, Function, Term, eq, ite
from prover.python import dicts, heap, instances, opaque
from prover.python.accessors import (
    class_of,
    fields_of,
    has_tag,
    is_exception,
    is_named_tuple,
    is_scalar,
    is_untyped,
    options,
    real_type,
    samples,
    site_of,
    type_of,
    value_of,
)
from prover.python.arguments import Parameters
from prover.python.comparing import describe
from prover.python.containers import inside, new, resolved
from prover.python.library import table_rows
from prover.python.library.registry import METHODS, method, models
from prover.python.machine import Machine
from prover.python.merging import choice
from prover.python.native import NotKnown, native
from prover.python.operators import built
from prover.python.sequences import mapped
from prover.python.state import SomeError
from prover.python.values import (
    BOUND,
    ENTRY,
    SCALARS,
    SOME_CLASS,
    Choice,
    Closure,
    Method,
    Record,
    Ref,
    Sym,
    Value,
    seq_of,
)

_KINDS: dict[type, tuple[int, ...]] = {
    types.NoneType: (heap.NONE,),
    bool: (heap.BOOL,),
    int: (heap.INT,),
    float: (heap.FLOAT, heap.NOT_FINITE),
    str: (heap.STR,),
    list: (heap.LIST,),
    dict: (heap.DICT,),
}


def _class(m: Machine, value: Value) -> type:
    own = class_of(value)
    if (
        not isinstance(own, type)
        or (own.__module__.startswith(("prover.", "clauz3.")) and own is not ToolError)
        or own in (io.TextIOBase, logging.Logger)
        or callable(value)
    ):
        m.refuse(f"asking for the class of {describe(value)}")
    return own


@models(isinstance)
def _isinstance(m: Machine, value: Value, kinds: Value, /) -> Value:
    kinds = kinds.__args__ if type(kinds) is types.UnionType else kinds
    named = kinds if type(kinds) is tuple else (kinds,)
    wanted = tuple(kind for kind in named if type(kind) is type or type(kind) is EnumType)
    if len(wanted) < len(named):
        m.refuse("this use of `isinstance`", "Name plain types, such as `int` or `dict`.")
    if m.in_layer and class_of(value) in m.members:  # the gate's copy of it has no bases
        m.refuse("a condition that asks for the class of the program's own row")
    if is_untyped(value) and object not in wanted:
        tags = [tag for own, tags in _KINDS.items() if issubclass(own, wanted) for tag in tags]
        is_other = heap.is_other(m, value.term) if set(wanted) - _KINDS.keys() else FALSE
        return value_of(heap.is_a(value.term, *tags) | (is_other & m.fresh("is instance", bool)))
    if type_of(value) is SomeError and not issubclass(Exception, wanted):
        return Sym(m.fresh("is instance", bool))
    return type_of(value) is SomeError or issubclass(_class(m, value), wanted)


@models(type)
def _type(m: Machine, value: Value, /) -> Value:
    if is_untyped(value):
        known = [(m.settle(heap.is_a(value.term, *tags)), own) for own, tags in _KINDS.items()]
        return choice([*known, (heap.is_other(m, value.term), SOME_CLASS)])
    return SOME_CLASS if type_of(value) is SomeError else _class(m, value)


@models(contextlib.suppress)
def _suppress(m: Machine, /, *kinds: Value) -> Value:
    if not all(map(is_exception, kinds)):
        m.refuse("this `suppress`", "Name exception classes.")
    return Record(contextlib.suppress, kinds)


@models(callable)
def _callable(m: Machine, value: Value, /) -> Value:
    is_method = type(type_of(value)) is Method or type_of(value) is BOUND
    if type(value) in (Closure, Tool) or is_method or callable(value):
        return True
    if not (value is None or type_of(value) in (*SCALARS, tuple) or site_of(value)):
        m.refuse(f"asking whether {describe(value)} can be called")
    return False


@models(collections.namedtuple)
def _namedtuple(m: Machine, typename: Value, field_names: Value) -> Any:
    try:
        made = built(m, collections.namedtuple, native(m, typename), native(m, field_names))
    except NotKnown:
        m.refuse("a named tuple whose fields are not constants")
    if not all(each.isascii() for each in made._fields):  # Python would normalise them in calls
        m.refuse("a named tuple with a field that is not ASCII")
    if m.loops:
        m.refuse("making a class in a loop", "Move it to the top level.")
    made.__module__, m.members[made] = "program", {}
    made.__design__ = instances.Design(
        Parameters(made.__name__, made._fields, made._fields), frozen=True
    )
    return made


def _check_real(m: Machine, named: Record) -> None:
    if is_named_tuple(named.tag) and issubclass(named.tag, table_rows.LikeNamedTuple):
        m.refuse("`_asdict` or `_replace` of this", "Read its fields one by one.")


@method(is_named_tuple, "_asdict")
def _as_dict(m: Machine, named: Record, /) -> Value:
    _check_real(m, named)
    return new(m, dict, seq_of(map(dicts.entry, fields_of(named), named.fields)))


@method(is_named_tuple, "_replace", by_case=False)
def _replace(m: Machine, named: Record, /, **changes: Value) -> Value:
    _check_real(m, named)
    if not changes.keys() <= set(fields_of(named)):
        m.refuse("replacing a field that is not there")
    return Record(named.tag, tuple(map(changes.get, fields_of(named), named.fields)))


def _dataclass_fields(m: Machine, value: Value) -> dict[str, Value]:
    names = getattr(class_of(value), "__order__", None)
    if names is None or type(value) is not Record:
        m.refuse(f"{describe(value)} in place of a dataclass")
    if fields_of(value):
        return dict(zip(names, value.fields, strict=True))
    return {name: instances.attribute(m, value, name) for name in names}


@models(dataclasses.replace)
def _replaced(m: Machine, obj: Value, /, **changes: Value) -> Value:
    fields = _dataclass_fields(m, obj) | changes
    return m.call(real_type(obj), [], fields)


@models(dataclasses.asdict)
def _fields_as_dict(m: Machine, obj: Value) -> Value:
    fields = _dataclass_fields(m, obj).items()
    return new(m, dict, seq_of(dicts.entry(n, _deep(m, each, None)) for n, each in fields))


@models(dataclasses.astuple)
def _fields_as_tuple(m: Machine, obj: Value) -> Value:
    fields = list(_dataclass_fields(m, obj).values())
    if not all(
        is_scalar(option) or option is None for each in fields for _, option in options(each)
    ):
        m.refuse("`astuple` of fields that are not numbers or strings", "Build the tuple.")
    return tuple(fields)


@models(copy.copy)
def _shallow(m: Machine, x: Value) -> Value:
    if site_of(x) and (type_of(x), "copy") in METHODS:
        return METHODS[type_of(x), "copy"](m, "copy", [x], {})
    return x if type_of(x) is tuple and class_of(x) in (tuple, *m.members) else _deep(m, x, {})


@models(copy.deepcopy)
def _deepcopy(m: Machine, x: Value) -> Value:
    return _deep(m, x, {})


def _can_be_shared(m: Machine, value: Value) -> bool:
    return any(
        site_of(option)
        or is_untyped(option)
        or any(_can_be_shared(m, each) for each in inside(m, option))
        for _, option in options(value)
    )


def _deep(m: Machine, value: Value, made: dict[Ref, Value] | None) -> Value:
    """`made` has the copies so far, or is None where one thing is copied each time it is met."""
    if type(value) is Choice:
        return Choice(tuple((guard, _deep(m, each, made)) for guard, each in value.options))
    thing: Term | None = value.term if is_untyped(value) else None
    if site_of(value):
        thing = heap.identity(resolved(m, value))
    if thing is not None:
        same_kind = Function(
            "copy", object, rule=lambda own, *args: eq(heap.KIND(own), heap.KIND(args[-1]))
        )
        copied = same_kind(*m.turns, thing)
        if made is None and heap.RICH in m.hazards:
            m.refuse("`asdict` of untyped data that may hold a dataclass", "Build the dict.")
        return Sym(ite(heap.is_a(thing, heap.LIST, heap.DICT, heap.OTHER), copied, thing))
    if type(value) is tuple:
        return tuple(_deep(m, each, made) for each in value)
    if has_tag(value, ENTRY):
        return Record(ENTRY, tuple(_deep(m, each, made) for each in value.fields))
    if made is not None and type(value) is Ref and value in made:
        return made[value]
    # Without `made`, one list that stands for many turns' items would need a copy for each.
    if type(value) is Ref and type_of(value) in (list, set, dict):
        slots = dicts.all_slots(m, value)
        if made is None and any(
            _can_be_shared(m, each) for seq in slots if seq.plain is None for each in samples(seq)
        ):
            m.refuse("`asdict` of nested collections", "Build the dict.")
        result = new(
            m, value.site.type, *(mapped(seq, lambda item: _deep(m, item, made)) for seq in slots)
        )
        return result if made is None else made.setdefault(value, result)
    is_scalar_like = value is None or type_of(value) in SCALARS or isinstance(value, Enum)
    if not (is_scalar_like or opaque.is_opaque(value)):
        m.refuse(f"copying {describe(value)}", "Build a new one.")
    return value
