"""Matching a call's arguments to the parameters of a function, a class or a tool."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from prover.logic.terms import any_of
from prover.python import dicts
from prover.python.accessors import has_tag
from prover.python.comparing import same_item
from prover.python.containers import new
from prover.python.dict_layout import keys_of
from prover.python.machine import Machine
from prover.python.sequences import every_item
from prover.python.values import Marker, Value, seq_of

SPREAD = "**"  # the keyword under which a dict is passed whole, if its keys are not fixed
FACTORY = Marker("a default factory", runs_code=True)  # the tag of a default that is made anew


@dataclass(frozen=True)
class Parameters:
    owner: str
    positional: Sequence[str]
    by_name: Sequence[str]
    defaults: dict[str, Value] = field(default_factory=dict)
    rest: str | None = None  # of `*args`
    others: str | None = None  # of `**kwargs`

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.positional, *self.by_name]))

    def __str__(self) -> str:
        return f"{self.owner}({', '.join(self.names)})"


def mismatch(parameters: Parameters, args: list[Value], kwargs: dict[str, Value]) -> str | None:
    """What is wrong with the call, whatever its arguments hold."""
    placed = parameters.positional[: len(args)]
    if len(args) > len(placed) and not parameters.rest:
        return "too many arguments"
    for name in (each for each in kwargs if each != SPREAD):
        if name in placed and name in parameters.by_name:
            return f"`{name}` is given twice"
        if name not in parameters.by_name and not parameters.others:
            return f"there is no parameter `{name}`"
    named = [name for name in parameters.by_name if name in kwargs or SPREAD in kwargs]
    given = {*placed, *named, *parameters.defaults}
    return next((f"`{name}` is missing" for name in parameters.names if name not in given), None)


def bind(
    m: Machine, parameters: Parameters, args: list[Value], kwargs: dict[str, Value]
) -> dict[str, Value]:
    if problem := mismatch(parameters, args, kwargs):
        m.throw(TypeError, f"{problem}, in a call of {parameters}", mistake=True)
    given = dict(zip(parameters.positional, args, strict=False))
    given |= {name: kwargs[name] for name in parameters.by_name if name in kwargs}
    left = [name for name in parameters.by_name if name not in given and SPREAD in kwargs]
    if SPREAD in kwargs:
        if parameters.others:
            m.refuse(
                "passing on a dict whose keys are not fixed with `**`", "Pass the dict itself."
            )
        m.cases(kwargs[SPREAD], lambda table: _expect_only(m, table, left))
    bound = {}
    for name in parameters.names:
        if name in left:
            bound[name] = m.cases(kwargs[SPREAD], lambda option: _from(m, option, name, parameters))  # noqa: B023
        else:
            bound[name] = given[name] if name in given else _default(m, parameters.defaults[name])
    if parameters.rest:
        bound[parameters.rest] = tuple(args[len(parameters.positional) :])
    if parameters.others:
        extra = (dicts.entry(*each) for each in kwargs.items() if each[0] not in parameters.by_name)
        bound[parameters.others] = new(m, dict, seq_of(extra))
    return bound


def _default(m: Machine, default: Value) -> Value:
    return m.call(default.fields[0], [], {}) if has_tag(default, FACTORY) else default


def _expect_only(m: Machine, table: Value, names: list[str]) -> None:
    keys = keys_of(m, table)
    known = every_item(keys, lambda key: any_of(same_item(m, key, name) for name in names))
    m.raise_if(~known, TypeError, "a key may not be the name of a parameter that is still to give")


def _from(m: Machine, table: Value, name: str, parameters: Parameters) -> Value:
    def missing() -> Value:
        if name not in parameters.defaults:
            m.throw(TypeError, f"the argument `{name}` may be missing")
        return _default(m, parameters.defaults[name])

    return m.branch(dicts.has_key(m, table, name), lambda: dicts.lookup(m, table, name), missing)
