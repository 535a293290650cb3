"""Calling a value: the program's own functions, tools, contracts and the library."""

import typing
from dataclasses import replace
from enum import EnumType
from operator import attrgetter, itemgetter
from typing import Any

import clauz3
from clauz3._contracts.guarantees import BadGuarantee, state
from clauz3._layers.catalogue import Contract
from clauz3._layers.tools import Tool
from clauz3._types.rows import is_schema
from clauz3.paths import DirectoryPath, FilePath
from prover.diagnostics import Unsupported
from prover.python import heap, instances, untyped
from prover.python.accessors import class_of, fields_of, is_untyped
from prover.python.comparing import describe
from prover.python.containers import release, tracked
from prover.python.evaluator import effects, functions
from prover.python.evaluator.attributes import attribute, classes_of
from prover.python.evaluator.definitions import Promise
from prover.python.library import FUNCTIONS, METHODS, WRITTEN_IN_PYTHON
from prover.python.machine import Machine
from prover.python.native import NotKnown, check_types, native
from prover.python.subscripts import get_item
from prover.python.values import BOUND, UNBOUND, Closure, Method, Record, Tag, Value

# These demand particular arguments, or mean something to the interpreter or the sandbox.
_SPECIAL_ERRORS = (
    *(BaseExceptionGroup, SyntaxError, UnicodeError, ImportError),
    *(StopIteration, MemoryError, RecursionError, clauz3.ToolError),
)


class Evaluator(Machine):
    def call(self, function: Value, args: list[Value], kwargs: dict[str, Value]) -> Value:
        return self.cases(function, lambda option: _call(self, option, args, kwargs))


def _call(m: Machine, function: Value, args: list[Value], kwargs: dict[str, Value]) -> Value:
    m.uses.append((function, args))
    match function:
        case Closure():
            return functions.call(m, function, args, kwargs)
        case Tool():
            return effects.perform(m, function, args, kwargs)
        case Record(Method(name, kind), (owner,)):
            model = METHODS[kind, name]
            return m.cases(
                owner, lambda option: model(m, name, [tracked(m, option), *args], kwargs)
            )
        case Record(Method(name, kind)) if args:
            return m.cases(
                args[0], lambda option: _unbound(m, kind, name, [option, *args[1:]], kwargs)
            )
        case Record(tag, (method, first)) if tag is BOUND:
            return m.call(method, [first, *args], kwargs)
        case type() if function in (itemgetter, attrgetter) and args and not kwargs:
            are_names = all(type(each) is str and each.isidentifier() for each in args)
            if function is attrgetter and not are_names:
                m.refuse("`attrgetter` of anything but a field's name", "Use a lambda.")
            return Record(function, tuple(args))
        case Record(tag, keys) if tag in (itemgetter, attrgetter) and len(args) == 1 and not kwargs:
            picked = tuple(_pick(m, tag, args[0], key) for key in keys)
            return picked if len(picked) > 1 else picked[0]
        case Contract():
            return _state(m, function, args, kwargs)
        case type() if typing.is_typeddict(function):
            return m.call(dict, args, kwargs)
        case type() if is_schema(function) or instances.design_of(function):
            return instances.construct(m, function, args, kwargs)
        case EnumType() if function.__members__:
            return instances.construct(m, function, args, kwargs)
        case type() if issubclass(function, BaseException) and function not in FUNCTIONS:
            return _exception(m, function, args, kwargs)
    if function is clauz3.guarantee:
        if len(args) != 1 or kwargs or type(args[0]) is not Promise:
            hint = "Pass one contract, called: `clauz3.guarantee(layer.contract(...))`."
            raise Unsupported("bad-guarantee", m.line, "this is not a guarantee", hint)
        return replace(args[0], stated=True)
    if function is FilePath or function is DirectoryPath:
        try:
            given = [_constant(m, each) for each in args]
            return function(*given, **{name: _constant(m, each) for name, each in kwargs.items()})
        except (TypeError, ValueError) as error:
            raise Unsupported("bad-guarantee", m.line, str(error), "Give a plain path.") from None
    if callable(function) and function in WRITTEN_IN_PYTHON:
        return m.call(functions.from_prelude(WRITTEN_IN_PYTHON[function]), args, kwargs)
    if callable(function) and function in FUNCTIONS:
        return FUNCTIONS[function](m, getattr(function, "__name__", ""), args, kwargs)
    if is_untyped(function):
        return _call_untyped(m, [*args, *kwargs.values()])
    check_types(m, lambda each: each(), function)
    m.refuse(f"calling {getattr(function, '__name__', None) or describe(function)}")


def _unbound(
    m: Machine, kind: type, name: str, args: list[Value], kwargs: dict[str, Value]
) -> Value:
    """A method that was read from its class, as in `key=str.lower`."""
    first = untyped.expected(m, args[0], kind) if kind in (list, dict, str) else args[0]
    is_hidden = (
        name in fields_of(first) or instances.member(m, class_of(first), name) is not UNBOUND
    )
    if kind not in classes_of(first) or is_hidden:
        m.refuse(f"`{kind.__name__}.{name}` of {describe(first)}", "Use a lambda.")
    return m.call(attribute(m, first, name), args[1:], kwargs)


def _call_untyped(m: Machine, args: list[Value]) -> Value:
    """At most it is a method of a date or the like, which changes nothing."""
    if heap.RICH not in m.hazards:
        m.refuse("untyped data as a function", "Pass a function, or None itself.")
    release(m, *args)
    m.may_raise("the data may not be a method that takes these arguments")
    return heap.anything(m)


def _exception(
    m: Machine, kind: type[BaseException], args: list[Value], kwargs: dict[str, Value]
) -> Value:
    foreign = any(base.__module__ not in ("builtins", "program") for base in kind.__mro__)
    picks_subclass = issubclass(kind, OSError) and len(args) > 1
    if kwargs or foreign or picks_subclass or issubclass(kind, _SPECIAL_ERRORS):
        m.refuse(f"making this {kind.__name__}", "Raise ValueError with one message.")
    return Record(kind, ())


def _pick(m: Machine, getter: Tag, owner: Value, key: Value) -> Value:
    if getter is itemgetter:
        return get_item(m, owner, key)
    if type(key) is not str or key.startswith("_"):
        m.refuse("`attrgetter` of anything but a field's name", "Use a lambda.")
    return m.cases(owner, lambda option: attribute(m, option, key))


def _constant(m: Machine, value: Value) -> Any:
    try:
        return value.id if isinstance(value, Tool) else native(m, value, as_data=True)
    except NotKnown:
        message = "a guarantee's arguments must be constants"
        hint = "Use literals or module constants."
        raise Unsupported("bad-guarantee", m.line, message, hint) from None


def _state(m: Machine, contract: Contract, args: list[Value], kwargs: dict[str, Value]) -> Promise:
    named = {name: _constant(m, each) for name, each in kwargs.items()}
    try:
        made = state(contract, [_constant(m, each) for each in args], named, m.catalogue)
    except BadGuarantee as error:
        hint = f"It is called as {contract.name}({', '.join(contract.parameters)})."
        raise Unsupported("bad-guarantee", m.line, str(error), hint) from None
    return Promise("a guarantee", replace(made, line=m.line))
