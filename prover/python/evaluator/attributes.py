"""Reading an attribute. Only listed names can be reached."""

import json
import re
from enum import Enum
from urllib.parse import ParseResult

from clauz3 import ToolError
from clauz3._types.rows import ColumnRef, Row, is_schema
from clauz3.paths import DirectoryPath, FilePath
from prover.logic.terms import FALSE
from prover.python import heap, instances, untyped
from prover.python.accessors import (
    as_record,
    class_of,
    fields_of,
    has_tag,
    is_named_tuple,
    is_untyped,
    type_of,
    unmixed,
)
from prover.python.comparing import describe
from prover.python.evaluator.names import module_member
from prover.python.formatting import some_text
from prover.python.library import CLASS_ATTRIBUTES, METHODS, PROPERTIES
from prover.python.library.table_rows import LikeNamedTuple
from prover.python.machine import Machine
from prover.python.native import SPECIMENS, adopt
from prover.python.values import (
    SOME_CLASS,
    UNBOUND,
    Marker,
    Method,
    Module,
    Namespace,
    Record,
    Stream,
    Sym,
    Value,
)

_OF_BAD_JSON = {"msg": str, "pos": int, "lineno": int, "colno": int}
_GIVE_THEMSELVES = ("partition", "rpartition", "format", "format_map")  # at times
_JSON_TYPES = (dict, str, list, int, float)


def attribute(m: Machine, owner: Value, name: str) -> Value:
    kind, fields = type_of(owner), fields_of(owner)
    if name in fields:
        return as_record(owner).fields[fields.index(name)]
    if type(owner) is Namespace and name in owner.values:
        return owner.values[name]
    if type(owner) is Module:
        return module_member(m, owner.path, name)
    if is_untyped(owner):
        return _of_untyped(m, owner, name)
    if (found := instances.attribute(m, owner, name)) is not UNBOUND:
        return found
    if isinstance(owner, Enum) and (name in type(owner).__members__ or name in _GIVE_THEMSELVES):
        m.refuse(f"`.{name}` on a member of an enum", "Use its `.value`.")
    for key in ((each, name) for each in classes_of(owner)):
        if key in METHODS:
            return Record(Method(name, key[0]), (unmixed(owner),))
        if key in PROPERTIES:
            return PROPERTIES[key](m, name, [owner], {})
    if name == "__name__":
        return _name(m, owner)
    if isinstance(owner, type):
        return _of_class(m, owner, name)
    if isinstance(owner, FilePath | DirectoryPath) and name == "value":
        return owner.value
    if has_tag(owner, ToolError) and name in ("message", "status"):
        return owner.fields[name == "status"]
    if kind is json.JSONDecodeError and name in _OF_BAD_JSON:
        return some_text(m) if _OF_BAD_JSON[name] is str else Sym(m.fresh(name, int))
    is_whole = (kind in SPECIMENS or fields) and not _is_stand_in(class_of(owner))
    if is_whole and not hasattr(class_of(owner), name):
        m.throw(AttributeError, f"{describe(owner)} has no `{name}`", mistake=owner is not None)
    m.refuse(f"`.{name}` on {describe(owner)}", "Use a loop, or a method that the guide lists.")


def _is_stand_in(kind: object) -> bool:
    """The real class has more attributes."""
    return isinstance(kind, type) and issubclass(kind, LikeNamedTuple)


def classes_of(value: Value) -> tuple[object, ...]:
    """Those under which the tables may list its attributes."""
    kind = class_of(unmixed(value))
    if isinstance(kind, re.Pattern):
        return (re.Match,)
    if type(value) is Stream:
        return (value.tag,)
    return (kind, is_named_tuple, tuple) if is_named_tuple(kind) else (kind,)


def _name(m: Machine, owner: Value) -> Value:
    if isinstance(owner, Marker) and owner is not SOME_CLASS:
        m.refuse(f"`.__name__` on {describe(owner)}")
    if not isinstance(owner, type) and owner is not SOME_CLASS:
        m.may_raise("it may have no name", AttributeError)
    return some_text(m)


def _of_class(m: Machine, owner: type, name: str) -> Value:
    if is_schema(owner) and name in owner.__fields__:
        return ColumnRef(owner, name)
    if (owner, name) in CLASS_ATTRIBUTES:
        found = CLASS_ATTRIBUTES[owner, name]
        return found if callable(found) else adopt(m, found)
    if (owner, name) in METHODS:
        return Record(Method(name, owner), ())
    m.refuse(f"`{owner.__name__}.{name}`", "See the guide for the supported names.")


def _of_untyped(m: Machine, owner: Sym, name: str) -> Value:
    def of(option: Value) -> Value:
        if not is_untyped(option):
            return attribute(m, option, name)
        # It is a row, with any fields, or else a date or the like.
        if (heap.RICH in m.hazards and not _is_listed(m, name)) or _may_be_member(m, name):
            m.refuse(f"`.{name}` on untyped data", "See the guide for the supported names.")
        m.may_raise(f"the data may have no `{name}`", AttributeError)
        m.hazards.add(heap.RICH)
        return heap.anything(m)

    kinds = [kind for kind in _JSON_TYPES if hasattr(kind, name)]
    is_field = any(name in each.__kinds__ for each in _rows(m))
    is_other = heap.is_other(m, owner.term) if is_field or heap.RICH in m.hazards else FALSE
    views = untyped.opened(m, owner, *kinds, rest=is_other is not FALSE)
    fits = untyped.is_one_of(m, owner.term, *kinds) | is_other
    m.expect(fits, AttributeError, f"the data may have no `{name}`", remember=dict not in kinds)
    return m.cases(views, of)


def _may_be_member(m: Machine, name: str) -> bool:
    """Untyped data cannot stand for what is both a string, or an int, and a member of an enum."""
    kinds = (
        part for row in _rows(m) if name in row.__kinds__ for part in row.__kinds__[name].parts()
    )
    return any(each.name == "enum" and issubclass(each.schema, str | int) for each in kinds)


def _rows(m: Machine) -> list[type[Row]]:
    return [each for each in (*m.catalogue.schemas.values(), *m.members) if is_schema(each)]


def _is_listed(m: Machine, name: str) -> bool:
    own = (getattr(kind, "__fields__", ()) or getattr(kind, "_fields", ()) for kind in m.members)
    rows = (row.__kinds__ for row in _rows(m))
    listed = (each for _, each in (*METHODS, *PROPERTIES) if each not in ("format", "format_map"))
    return (
        name in ("name", "value", *ParseResult._fields)
        or name in listed
        or any(name in each for each in (*own, *rows))
    )
