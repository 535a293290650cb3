"""The models that the `prelude` is built on."""

from pathlib import PurePosixPath

from prover.logic.terms import between, implies
from prover.python import untyped
from prover.python.accessors import has_tag, term_of, type_of
from prover.python.comparing import describe
from prover.python.containers import new
from prover.python.iteration import items_of, shuffled
from prover.python.library import prelude
from prover.python.library.registry import models
from prover.python.machine import Machine
from prover.python.native import check_types
from prover.python.values import Closure, Sym, Value


@models(prelude.may_raise)
def _may_raise(m: Machine) -> None:
    m.may_raise("a library function may fail on what it is given")


@models(prelude.unsupported)
def _unsupported(m: Machine) -> None:
    names = (getattr(each, "name", "") for each in m.calling if not getattr(each, "lineno", 1))
    m.refuse(f"`{next(names, 'this')}` with these arguments", "Write a loop.")


@models(prelude.is_function)
def _is_function(m: Machine, value: Value, /) -> bool:
    return type(value) is Closure


@models(prelude.any_bool)
def _any_bool(m: Machine) -> Value:
    return Sym(m.fresh("either", bool))


@models(prelude.any_place)
def _any_place(m: Machine, most: Value, /) -> Value:
    place = m.fresh("place", int, low=0)
    place.data.know(implies(term_of(most) >= 0, between(0, place, term_of(most) + 1)))
    return Sym(place)


@models(prelude.any_order)
def _any_order(m: Machine, items: Value, /) -> Value:
    return new(m, list, shuffled(m, items_of(m, items)))


@models(prelude.path_text)
def path_text(m: Machine, path: Value, /) -> Value:
    def of(option: Value) -> Value:
        if type_of(option) not in (str, PurePosixPath):
            check_types(m, PurePosixPath, option)
            m.refuse(f"{describe(option)} as a path", "Convert it with `str`.")
        return option.fields[0] if has_tag(option, PurePosixPath) else option

    return m.cases(untyped.expected(m, path, str, or_rich=True), of)
