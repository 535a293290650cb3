"""Calling a value: the program's own functions, tools, contracts and the library."""

import ast
import dataclasses
import inspect
from dataclasses import replace
from functools import partial
from operator import attrgetter, itemgetter
from typing import Any

import clauz3
from clauz3.catalogue import Contract
from clauz3.guarantees import BadGuarantee, Guarantee, state
from clauz3.paths import DirectoryPath, FilePath
from clauz3.rows import Row
from clauz3.tools import Tool
from prover.diagnostics import Unsupported
from prover.python import effects
from prover.python.comparing import describe
from prover.python.definitions import Promise
from prover.python.expressions import Closure, evaluate
from prover.python.iteration import Body, stream
from prover.python.library import FUNCTIONS, METHODS
from prover.python.machine import Machine, Scope
from prover.python.names import attribute, method_owner
from prover.python.native import NotKnown, native
from prover.python.statements import run_block
from prover.python.subscripts import get_item
from prover.python.syntax import bound_names, is_generator
from prover.python.values import Choice, Method, Record, Sym, Value, type_of

_MOST_NESTED_CALLS = 40
# These demand particular arguments, or mean something to the interpreter itself.
_SPECIAL_ERRORS = (
    *(BaseExceptionGroup, SyntaxError, UnicodeError, ImportError),
    *(StopIteration, MemoryError, RecursionError),
)


def call(m: Machine, function: Value, args: list[Value], kwargs: dict[str, Value]) -> Value:
    return m.cases(function, lambda one: _call(m, one, args, kwargs))


def _call(m: Machine, function: Value, args: list[Value], kwargs: dict[str, Value]) -> Value:
    match function:
        case Closure():
            return _run(m, function, _bind(m, function, args, kwargs))
        case Tool():
            return effects.perform(m, function, args, kwargs)
        case Record(Method(name, None), (owner,)):
            return m.cases(
                owner, lambda one: METHODS[method_owner(one), name](m, name, [one, *args], kwargs)
            )
        case Record(Method(name, kind)) if args and type_of(args[0]) is kind:
            return METHODS[kind, name](m, name, args, kwargs)
        case type() if function in (itemgetter, attrgetter) and args and not kwargs:
            if function is attrgetter and not all(
                type(each) is str and each.isidentifier() for each in args
            ):
                m.refuse("`attrgetter` of anything but a field's name", "Use a lambda.")
            return Record(function, tuple(args))
        case Record(tag, keys) if tag in (itemgetter, attrgetter) and len(args) == 1 and not kwargs:
            picked = tuple(_pick(m, tag, args[0], key) for key in keys)
            return picked if len(picked) > 1 else picked[0]
        case Contract():
            return _state(m, function, args, kwargs)
        case type() if issubclass(function, Row) and function is not Row:
            if args or kwargs.keys() != function.__fields__.keys():
                m.throw(TypeError, f"{function.__name__} takes: {', '.join(function.__fields__)}")
            return Record(
                function, tuple(_without_origin(kwargs[name]) for name in function.__fields__)
            )
        case type() if dataclasses.is_dataclass(function) and hasattr(function, "__fields__"):
            try:
                bound = inspect.signature(function).bind(*args, **kwargs)
            except TypeError as error:
                m.throw(TypeError, f"{function.__name__}: {error}", "Fix the call.")
            bound.apply_defaults()
            return Record(function, tuple(bound.arguments.values()))
        case type() if issubclass(function, BaseException):
            foreign = any(
                base.__module__ not in ("builtins", "program") for base in function.__mro__
            )
            if len(args) > 1 or kwargs or foreign or issubclass(function, _SPECIAL_ERRORS):
                m.refuse(f"making this {function.__name__}", "Raise ValueError with one message.")
            return Record(function, ("", ""))
    if function is clauz3.guarantee:
        if len(args) != 1 or kwargs or type(args[0]) is not Promise:
            hint = "Pass one contract, called: `clauz3.guarantee(layer.contract(...))`."
            raise Unsupported("bad-guarantee", m.line, "this is not a guarantee", hint)
        return replace(args[0], stated=True)
    if function is FilePath or function is DirectoryPath:
        try:
            return function(
                *_constants(m, args),
                **dict(zip(kwargs, _constants(m, [*kwargs.values()]), strict=True)),
            )
        except (TypeError, ValueError) as error:
            raise Unsupported("bad-guarantee", m.line, str(error), "Give a plain path.") from None
    if callable(function) and function in FUNCTIONS:
        return FUNCTIONS[function](m, getattr(function, "__name__", ""), args, kwargs)
    m.refuse(f"calling {getattr(function, '__name__', None) or describe(function)}")


def _pick(m: Machine, getter: type, owner: Value, key: Value) -> Value:
    if getter is itemgetter:
        return get_item(m, owner, key)
    if type(key) is not str or key.startswith("_"):
        m.refuse("`attrgetter` of anything but a field's name", "Use a lambda.")
    return m.cases(owner, lambda one: attribute(m, one, key))


def _without_origin(value: Value) -> Value:
    if type(value) is Choice:
        return Choice(tuple((guard, _without_origin(each)) for guard, each in value.options))
    return Sym(value.term) if type(value) is Sym else value


def _constants(m: Machine, values: list[Value]) -> list[Any]:
    try:
        return [native(m, value, as_data=True) for value in values]
    except NotKnown:
        message = "a guarantee's arguments must be constants"
        raise Unsupported(
            "bad-guarantee", m.line, message, "Use literals or module constants."
        ) from None


def _state(m: Machine, contract: Contract, args: list[Value], kwargs: dict[str, Value]) -> Promise:
    if m.guessing:
        return Promise("a guarantee", None)
    named = dict(zip(kwargs, _constants(m, [*kwargs.values()]), strict=True))
    try:
        made: Guarantee = state(contract, _constants(m, args), named, m.catalogue)
    except BadGuarantee as error:
        hint = f"It is called as {contract.name}({', '.join(contract.parameters)})."
        raise Unsupported("bad-guarantee", m.line, str(error), hint) from None
    return Promise("a guarantee", replace(made, line=m.line))


def _bind(
    m: Machine, function: Closure, args: list[Value], kwargs: dict[str, Value]
) -> dict[str, Value]:
    own = function.definition.args
    positional = [parameter.arg for parameter in own.posonlyargs + own.args]
    by_name = [parameter.arg for parameter in own.args + own.kwonlyargs]
    bound = dict(zip(positional, args, strict=False))
    wrong = any(name in bound or name not in by_name for name in kwargs)
    bound = function.defaults | bound | kwargs
    if own.vararg:
        bound[own.vararg.arg] = tuple(args[len(positional) :])
    too_many = len(args) > len(positional) and not own.vararg
    if wrong or too_many or not bound.keys() >= {*positional, *by_name}:
        m.throw(TypeError, "the arguments do not match the function's parameters", "Fix the call.")
    return bound


def _run(
    m: Machine, function: Closure, arguments: dict[str, Value], yielded: Body | None = None
) -> Value:
    definition, place = function.definition, (m.node, m.line)
    if yielded is None and is_generator(definition):
        return stream(m, partial(_run, m, function, arguments))
    if definition in m.calling or len(m.calling) >= _MOST_NESTED_CALLS:
        what = (
            "recursion" if definition in m.calling else f"nesting over {_MOST_NESTED_CALLS} calls"
        )
        raise Unsupported("recursion", m.line, f"{what} is not supported", "Use a loop.")
    own, global_names = bound_names(definition)
    scope = Scope(own, function.scope, global_names, yielded=yielded)
    m.store.update(((scope, name), value) for name, value in arguments.items())
    m.calling.append(definition)
    try:
        if isinstance(definition, ast.Lambda):
            result = evaluate(m, definition.body, scope)
        else:
            result = m.catch(scope, lambda: run_block(m, definition.body, scope))
    finally:
        m.calling.pop()
    scope.release(m.store)
    m.node, m.line = place
    return result
