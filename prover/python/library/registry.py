"""The tables of what each builtin and method does."""

import functools
import inspect
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from prover.python.arguments import SPREAD
from prover.python.machine import Machine
from prover.python.values import Value

Model = Callable[..., Value]
Entry = Callable[[Machine, str, list[Value], dict[str, Value]], Value]  # takes a name and a call
F = TypeVar("F", bound=Model)

FUNCTIONS: dict[object, Entry] = {}
METHODS: dict[tuple[object, str], Entry] = {}
PROPERTIES: dict[tuple[object, str], Entry] = {}


def models(*functions: object, by_case: bool = True) -> Callable[[F], F]:
    """A model takes the machine, then just the arguments that the real function takes.

    It is run once for each shape of its arguments, unless it deals with choices itself.
    """
    return _register(FUNCTIONS, functions, by_case)


def method(kinds: object, *names: str, by_case: bool = True) -> Callable[[F], F]:
    """A model that serves several names is told which, after the machine."""

    def register(model: F) -> F:
        for name in names:
            named = functools.partial(_named, model, name) if len(names) > 1 else model
            keys = [(kind, name) for kind in (kinds if type(kinds) is tuple else (kinds,))]
            _register(METHODS, keys, by_case, model, len(names) > 1)(named)
        return model

    return register


def attribute(kind: object, name: str) -> Callable[[F], F]:
    return _register(PROPERTIES, [(kind, name)], True)


def _named(model: Model, name: str, m: Machine, /, *args: Value, **kwargs: Value) -> Value:
    return model(m, name, *args, **kwargs)


def _register(
    table: dict[Any, Entry],
    keys: Iterable[object],
    by_case: bool,
    checked: Model | None = None,
    named: bool = False,
) -> Callable[[F], F]:
    def register(model: F) -> F:
        @functools.lru_cache(maxsize=16)
        def check_signature(count: int, *names: str) -> None:
            inspect.signature(checked or model).bind(*[None] * count, **dict.fromkeys(names))

        def run(
            key: object, m: Machine, name: str, args: list[Value], kwargs: dict[str, Value]
        ) -> Value:
            if SPREAD in kwargs and name != "format":
                m.refuse(f"`{name}` with `**`, on a dict whose keys are not fixed", "Name each.")
            try:
                check_signature(1 + named + len(args), *kwargs)
            except TypeError:
                _check_arity(m, key, name, args, kwargs)
                m.refuse(f"`{name}` with these arguments", "See the guide for the supported forms.")

            def with_values(*values: Value) -> Value:
                named_values = dict(zip(kwargs, values[len(args) :], strict=True))
                return model(m, *values[: len(args)], **named_values)

            values = [*args, *kwargs.values()]
            return m.each_case(values, with_values) if by_case else with_values(*values)

        table.update({key: functools.partial(run, key) for key in keys})
        return model

    return register


def _check_arity(
    m: Machine, key: object, name: str, args: list[Value], kwargs: dict[str, Value]
) -> None:
    """Raises if the real function, where it has a signature, does not take these either."""
    real = getattr(key[0], name, None) if type(key) is tuple else key
    if inspect.isbuiltin(real) or inspect.ismethoddescriptor(real):
        try:
            inspect.signature(real).bind(*args, **kwargs)
        except TypeError:
            m.throw(TypeError, f"`{name}` does not take these arguments", mistake=True)
        except ValueError:  # it has no signature
            pass
