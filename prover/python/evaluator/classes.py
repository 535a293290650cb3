"""`class`: dataclasses, rows, named tuples, typed dicts, enums, exceptions and plain classes."""

import ast
import dataclasses
import enum
import math
import re
import typing
from dataclasses import dataclass, field
from typing import Any

from clauz3 import ToolError
from clauz3._types import wire
from clauz3._types.rows import Row, is_schema
from prover.logic.terms import cached
from prover.python.accessors import class_of, has_tag, is_named_tuple, type_of
from prover.python.arguments import FACTORY, Parameters
from prover.python.evaluator import definitions
from prover.python.evaluator.expressions import evaluate, peek
from prover.python.evaluator.syntax import refuse
from prover.python.instances import CLASS_METHOD, METHOD, PROPERTY, STATIC_METHOD, Design, member
from prover.python.machine import Machine
from prover.python.native import NotKnown, native
from prover.python.operators import as_annotation, built, is_annotation
from prover.python.values import UNBOUND, Choice, Closure, Marker, Record, Scope, Value

_BASES = "Use no base, or one of clauz3.Row, NamedTuple, TypedDict, Enum and Exception."
_ENUMS = [(enum.Enum,), (enum.IntEnum,), (enum.StrEnum,), (str, enum.Enum), (int, enum.Enum)]
_DECORATORS: dict[type | None, Marker] = {
    property: PROPERTY,
    classmethod: CLASS_METHOD,
    staticmethod: STATIC_METHOD,
}
_MEANS_MORE = re.compile("mro|_dflt_.*|_type_.*|_HAS_DEFAULT_FACTORY")  # to a dataclass
_FIELD = dataclasses.Field  # the tag of what `field` gives


@dataclass
class _Body:
    annotations: dict[str, ast.expr] = field(default_factory=dict)
    values: dict[str, Value] = field(default_factory=dict)
    methods: dict[str, Value] = field(default_factory=dict)

    @property
    def defaults(self) -> dict[str, Value]:
        return {name: v for name, v in self.values.items() if name in self.annotations}

    @property
    def constants(self) -> dict[str, Value]:
        return {name: v for name, v in self.values.items() if name not in self.annotations}


def define(m: Machine, node: ast.ClassDef, scope: Scope) -> Value:
    if node not in m.top_level:
        refuse(node, "a class that is not at the top level", "Move it there.")
    if sum(isinstance(each, ast.ClassDef) and each.name == node.name for each in m.top_level) > 1:
        refuse(node, "a second class of the same name", "Rename one.")
    options = _dataclass_options(m, node, scope)
    bases: tuple[object, ...] = tuple(evaluate(m, each, scope) for each in node.bases)
    bases = () if bases == (object,) else bases
    body = _read(m, node, scope)
    is_total = all(k.arg == "total" and isinstance(k.value, ast.Constant) for k in node.keywords)
    only_annotates = options is None and not (body.values or body.methods)
    if bases == (typing.TypedDict,) and is_total and only_annotates:
        return as_annotation(m, typing.TypedDict, node.name, _types(m, body, scope))
    if node.keywords or (bases and options is not None):
        refuse(node, "this class", _BASES)
    made, members = _make(m, node, bases, options, body, scope)
    constructor = None if bases else "__init__" if options is None else "__post_init__"
    for name in members.keys() - {constructor}:
        if type_of(members[name]) is _FIELD or members[name] is enum.auto:
            refuse(node, f"the value of `{name}` in this class", "Write the value itself.")
        inherited = any(hasattr(base, name) for base in made.__mro__[1:] if base not in m.members)
        inherited |= is_named_tuple(made) and name.startswith("_")
        if inherited or re.fullmatch("_.*_|name|value" if bases in _ENUMS else "__.*", name):
            refuse(node, f"`{name}` in this class", "Give it another name, or use a function.")
    m.members[made] = members
    if is_schema(made) and any(member(m, made, name) is not UNBOUND for name in made.__fields__):
        refuse(node, "a name that is both a field and something else", "Rename one.")
    return made


def _make(
    m: Machine,
    node: ast.ClassDef,
    bases: tuple[object, ...],
    options: dict[str, bool] | None,
    body: _Body,
    scope: Scope,
) -> tuple[type, dict[str, Value]]:
    """The class, and what it has besides fields."""
    base = bases[0] if len(bases) == 1 and isinstance(bases[0], type) else object
    if bases in _ENUMS:
        _types(m, body, scope)
        values = _Unhashed({name: _constant(m, node, v) for name, v in body.values.items()})
        is_special = any(name.startswith("_") for name in values)
        if is_special or not all(v is enum.auto or _is_plain(v) for v in values.values()):
            refuse(node, "this value of an enum", "Use strings or numbers.")
        return built(m, _enum, node, bases, values), body.methods
    if issubclass(base, Row):
        types = {
            n: definitions.written_type(m, each, scope) for n, each in body.annotations.items()
        }
        defaults = {name: _constant(m, node, value) for name, value in body.defaults.items()}
        namespace = _Unhashed({"__annotations__": types, **defaults})
        made = built(m, _subclass, node, base, namespace)
        if wire.describe(wire.rebuild(sent := wire.describe(made), m.catalogue.schemas)) != sent:
            refuse(node, "a union that names one type twice", "Name each once.")
        return made, body.methods | body.constants
    if issubclass(base, Exception) and not issubclass(base, ToolError):
        if body.annotations or body.values or body.methods:
            refuse(
                node, "an exception class with more than a docstring", "Put it all in the message."
            )
        return _subclass(node, base, _Unhashed({})), {}
    if bases and bases != (typing.NamedTuple,):
        refuse(node, "this base class", _BASES)
    types = _types(m, body, scope)
    if not bases and options is None:
        made = type(node.name, (), {"__module__": "program", "__design__": Design(None, True)})
        return made, body.methods | body.values
    parameters = _parameters(node, body, kw_only=bool(options and options.get("kw_only")))
    if options is None:
        named = built(m, typing.NamedTuple, node.name, list(types.items()))
        named.__design__ = Design(parameters, frozen=True)
        return named, body.methods | body.constants
    return _dataclass(m, node, options, parameters), body.methods | body.constants


def _read(m: Machine, node: ast.ClassDef, scope: Scope) -> _Body:
    """Its expressions are evaluated in the module, so none may use a name that the class binds."""
    body = _Body()

    def check(name: str, statement: ast.stmt, *parts: ast.AST | None) -> None:
        bound = body.values.keys() | body.methods.keys()
        inner = [each for part in parts if part for each in ast.walk(part)]
        used = {each.id for each in inner if isinstance(each, ast.Name)}
        has_walrus = any(isinstance(each, ast.NamedExpr) for each in inner)
        if name in bound | body.annotations.keys() or used & bound or has_walrus:
            refuse(statement, "a name in a class that hides another", "Rename it.")

    for statement in node.body:
        match statement:
            case ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case ast.Assign([ast.Name(name)], value):
                check(name, statement, value)
                body.values[name] = _value(m, value, scope)
            case ast.AnnAssign(ast.Name(name), written, value, 1):
                check(name, statement, value, written)
                if value:
                    body.values[name] = _value(m, value, scope)
                    check("", statement, written)
                body.annotations[name] = written
            case ast.FunctionDef(name, arguments, _, decorators, returns) if len(decorators) < 2:
                check(name, statement, arguments, returns, *decorators)
                tag = _DECORATORS.get(_decorator(m, decorators[0], scope)) if decorators else METHOD
                if tag is None:
                    refuse(decorators[0], "this decorator on a method", "Decorate a function.")
                body.methods[name] = Record(tag, (definitions.function(m, statement, scope),))
            case _:
                refuse(statement, "this in a class", "Give it only fields, constants and methods.")
    return body


def _decorator(m: Machine, node: ast.expr, scope: Scope) -> type | None:
    value = peek(m, node, scope)
    return value if isinstance(value, type) else None


def _value(m: Machine, node: ast.expr, scope: Scope) -> Value:
    match node:
        case ast.Call(ast.Name() | ast.Attribute() as function, [], keywords):
            called = peek(m, function, scope)
            if called is enum.auto and not keywords:
                return enum.auto
            if called is dataclasses.field:
                if [each.arg for each in keywords] not in (["default"], ["default_factory"]):
                    refuse(
                        node, "this `field`", "Give it a `default` or a `default_factory` alone."
                    )
                value = evaluate(m, keywords[0].value, scope)
                is_factory = keywords[0].arg == "default_factory"
                return Record(_FIELD, (Record(FACTORY, (value,)) if is_factory else value,))
    value = evaluate(m, node, scope)
    runs_code = callable(value) or getattr(type_of(value), "runs_code", False)
    if type(value) in (Closure, Choice) or runs_code:
        refuse(node, "this value in a class", "Use plain data, or write a method with `def`.")
    return value


def _types(m: Machine, body: _Body, scope: Scope) -> dict[str, Value]:
    types = {}
    for name, written in body.annotations.items():
        types[name] = definitions.annotate(m, written, scope)
        # Written as strings, these would make something other than a field.
        special = re.search("ClassVar|InitVar|KW_ONLY", f"{ast.unparse(written)} {types[name]}")
        if special or not (type(types[name]) is str or is_annotation(types[name])):
            refuse(written, "this annotation of a field", "Name a type.")
    return types


def _constant(m: Machine, node: ast.ClassDef, value: Value) -> Any:
    try:
        return value if value is enum.auto else native(m, value)
    except NotKnown:
        refuse(node, "a value in this class that is not a constant", "Write it as a literal.")


def _is_plain(value: object) -> bool:
    if type(value) is tuple:
        return all(each is None or _is_plain(each) for each in value)
    return type(value) in (str, int, bool) or (type(value) is float and math.isfinite(value))


def _is_fit_default(value: Value) -> bool:
    """A dataclass refuses one whose class cannot be hashed."""
    kind = class_of(value)
    return kind is FACTORY or (
        isinstance(kind, type) and kind not in (object, Marker, Choice) and bool(kind.__hash__)
    )


def _parameters(node: ast.ClassDef, body: _Body, kw_only: bool) -> Parameters:
    names, defaults = list(body.annotations), {}
    for name, value in body.defaults.items():
        if type_of(value) is _FIELD and not node.decorator_list:
            refuse(node, "`field` outside a dataclass", "Write the default itself.")
        defaults[name] = value = value.fields[0] if has_tag(value, _FIELD) else value
        if node.decorator_list and not _is_fit_default(value):
            refuse(node, f"the mutable default of `{name}`", "Use `field(default_factory=...)`.")
    for name in filter(_MEANS_MORE.fullmatch, names):
        refuse(node, f"a field called `{name}`", "Rename it.")
    if not kw_only and list(defaults) != names[len(names) - len(defaults) :]:
        refuse(node, "a field with no default after one that has a default", "Reorder them.")
    return Parameters(node.name, [] if kw_only else names, names, defaults)


def _dataclass(
    m: Machine, node: ast.ClassDef, options: dict[str, bool], parameters: Parameters
) -> type:
    names, frozen = parameters.names, options.get("frozen", False)
    assigns = any(
        isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store) for n in ast.walk(node)
    )
    changeable = not names or (
        not frozen and (assigns or not m.assigned_attributes.isdisjoint(names))
    )
    namespace = {
        "__module__": "program",
        "__order__": names,
        "__fields__": () if changeable else names,
        "__design__": Design(parameters, changeable, frozen, options.get("slots", False)),
    }
    return type(node.name, (), namespace | ({} if frozen else {"__hash__": None}))


def _dataclass_options(m: Machine, node: ast.ClassDef, scope: Scope) -> dict[str, bool] | None:
    match node.decorator_list:
        case []:
            return None
        case [ast.Call(decorator, [])] | [decorator] if peek(m, decorator, scope) is dataclass:
            keywords = getattr(node.decorator_list[0], "keywords", [])
            options = {each.arg: getattr(each.value, "value", None) for each in keywords}
            are_flags = all(type(each) is bool for each in options.values())
            if are_flags and options.keys() <= {"frozen", "order", "slots", "kw_only"}:
                return {name: bool(each) for name, each in options.items()}
    refuse(node, "this decorator on a class", "Use @dataclass, perhaps frozen.")


class _Unhashed(dict[str, Any]):
    """Lets a class be cached by its definition alone."""

    def __hash__(self) -> int:  # type: ignore[override]
        return 0


# A search evaluates the program many times, and its guarantees name the first class made.
@cached
def _subclass(node: ast.ClassDef, base: type, namespace: _Unhashed) -> type:
    return type(node.name, (base,), {"__module__": "program", **namespace})


@cached
def _enum(node: ast.ClassDef, bases: tuple[Any, ...], values: _Unhashed) -> Any:
    members = {name: enum.auto() if v is enum.auto else v for name, v in values.items()}
    return bases[-1](node.name, members, module="program", type=bases[0] if bases[1:] else None)
