"""Instances of the program's own classes, and the members of enums.

An instance whose attributes are never assigned is a record of its fields. Any other is a record
that holds one dict, which no program can reach, with its attributes.
"""

from dataclasses import FrozenInstanceError, dataclass
from enum import Enum, EnumType
from typing import Any

from clauz3._types.rows import is_schema
from prover.logic.terms import Term, any_of
from prover.python import dicts, opaque
from prover.python.accessors import as_record, class_of, is_named_tuple, type_of
from prover.python.arguments import Parameters, bind
from prover.python.comparing import describe, equal
from prover.python.containers import new
from prover.python.machine import Machine
from prover.python.merging import choice
from prover.python.native import adopt
from prover.python.values import BOUND, UNBOUND, Choice, Marker, Record, Sym, Tag, Value, seq_of

# The tags of what the decorators of methods make.
PROPERTY, CLASS_METHOD, STATIC_METHOD, METHOD = (
    Marker(name, runs_code=True)
    for name in ("a property", "a classmethod", "a staticmethod", "a method")
)


@dataclass(frozen=True)
class Design:
    """How a dataclass, a named tuple or a plain class makes its instances."""

    fields: Parameters | None  # None if `__init__` takes the arguments
    changeable: bool = False
    frozen: bool = False
    slots: bool = False


def design_of(kind: object) -> Design | None:
    return vars(kind).get("__design__") if isinstance(kind, type) else None


def member(m: Machine, kind: object, name: str) -> Value:
    """What the program's own class, or one of its bases, has under this name."""
    owners = (m.members.get(base, {}) for base in getattr(kind, "__mro__", ()))
    return next((each[name] for each in owners if name in each), UNBOUND)


def member_names(m: Machine, kind: EnumType) -> Value:
    members: dict[str, Enum] = dict(kind.__members__)
    return new(m, dict, seq_of(dicts.entry(*each) for each in members.items()))


def construct(m: Machine, kind: Any, args: list[Value], kwargs: dict[str, Value]) -> Value:
    if isinstance(kind, EnumType):
        if len(args) + len(kwargs) > 1:
            m.refuse(f"`{kind.__name__}` with more than a value")
        given = bind(m, Parameters(kind.__name__, ["value"], ["value"]), args, kwargs)
        return _by_value(m, kind, given["value"])
    if is_schema(kind):
        defaults = {name: adopt(m, value) for name, value in kind.__defaults__.items()}
        fields = bind(
            m, Parameters(kind.__name__, [], list(kind.__fields__), defaults), args, kwargs
        )
        return Record(kind, tuple(map(_without_origin, fields.values())))
    design = design_of(kind)
    assert design is not None
    if design.fields is None:
        made = Record(kind, (new(m, dict),))
        if (initialise := member(m, kind, "__init__")) is UNBOUND:
            bind(m, Parameters(kind.__name__, [], []), args, kwargs)
        elif m.narrow(m.call(_bound(m, made, kind, initialise), args, kwargs)) is not None:
            m.refuse("an `__init__` that returns a value")
        return made
    fields = bind(m, design.fields, args, kwargs)
    order = getattr(kind, "_fields" if is_named_tuple(kind) else "__order__")
    made = Record(kind, tuple(fields[name] for name in order))
    if design.changeable:
        made = Record(kind, (new(m, dict, seq_of(dicts.entry(*each) for each in fields.items())),))
    if (finish := member(m, kind, "__post_init__")) is not UNBOUND:
        m.call(_bound(m, made, kind, finish), [], {})
    return made


def _by_value(m: Machine, kind: Any, value: Value) -> Value:
    found, earlier = [], list[Term]()
    for each in kind:
        matches = equal(m, value, adopt(m, each.value)) | equal(m, value, each)
        found.append((matches & ~any_of(earlier), each))
        earlier.append(matches)
    m.expect(any_of(earlier), ValueError, f"it may not be a {kind.__name__}", remember=True)
    return choice(found)


def _without_origin(value: Value) -> Value:
    if type(value) is Choice:
        return Choice(tuple((guard, _without_origin(each)) for guard, each in value.options))
    if opaque.is_opaque(value):
        return Record(value.tag, (_without_origin(value.fields[0]), *value.fields[1:]))
    return Sym(value.term) if type(value) is Sym else value


def _bound(m: Machine, instance: Value, kind: Tag, found: Value) -> Value:
    """A member, as it is when read from the instance, or from the class if that is UNBOUND."""
    if m.in_layer and found is not UNBOUND:  # the gate's copy of a class has only its fields
        m.refuse("a condition that reads what is not a field of the program's class")
    if type(found) is not Record:
        return found
    tag = found.tag
    if tag is PROPERTY and instance is UNBOUND:
        m.refuse("reading a property from its class")
    if tag is PROPERTY:
        return m.call(found.fields[0], [instance], {})
    if tag is CLASS_METHOD or (tag is METHOD and instance is not UNBOUND):
        assert isinstance(kind, type)
        return Record(BOUND, (found.fields[0], kind if tag is CLASS_METHOD else instance))
    return found.fields[0] if tag in (METHOD, STATIC_METHOD) else found


def attribute(m: Machine, owner: Value, name: str) -> Value:
    """UNBOUND if nothing here knows it."""
    if isinstance(owner, EnumType) and name in owner.__members__:
        return owner[name]
    if isinstance(owner, EnumType) and name == "__members__":
        return member_names(m, owner)
    if isinstance(owner, Enum) and name in ("name", "value"):
        return adopt(m, getattr(owner, name))
    if isinstance(owner, type):
        return _bound(m, UNBOUND, owner, member(m, owner, name))
    kind = class_of(owner)
    found, design = member(m, kind, name), design_of(kind)
    if design is None or not design.changeable or type_of(found) is PROPERTY:
        return _bound(m, owner, kind, found)

    def of(table: Value) -> Value:
        return m.branch(
            dicts.has_key(m, table, name), lambda: dicts.lookup(m, table, name), inherited
        )

    def inherited() -> Value:
        if found is UNBOUND:
            is_certain = name not in m.assigned_attributes
            m.throw(AttributeError, f"{describe(owner)} has no `{name}`", mistake=is_certain)
        return _bound(m, owner, kind, found)

    return m.cases(as_record(owner).fields[0], of)


def set_attribute(m: Machine, owner: Value, name: str, value: Value) -> None:
    kind = class_of(owner)
    design = design_of(kind)
    is_new = design and design.slots and name not in vars(kind)["__order__"]
    if is_schema(kind) or (design and design.frozen and not is_new) or owner is None:
        error = FrozenInstanceError if design and type_of(owner) is not tuple else AttributeError
        m.throw(error, f"{describe(owner)} cannot be changed", mistake=owner is not None)
    if not (design and design.changeable) or is_new or type_of(member(m, kind, name)) is PROPERTY:
        hint = "Keep what changes in a dict, a variable, or a field of your own class."
        m.refuse(f"assigning to `.{name}` of {describe(owner)}", hint)
    m.cases(as_record(owner).fields[0], lambda table: dicts.store(m, table, name, value))
