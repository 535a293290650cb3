"""Every name that a program can reach has a case, works in the sandbox, and is followed truly."""

from random import Random

import pytest

from prover.python import library
from prover.python.library.table import TABLE
from tests.soundness import cpython, operations, programs
from tests.soundness.grammar.library import CALLS
from tests.soundness.runs import in_the_sandbox
from tests.soundness.source import program
from tests.soundness.writer import CHOICE_BYTES, Place

OWNERS = sorted({name.rpartition(".")[0] for name in CALLS})
_TRIES = 100


def _reachable():
    for module, members in (*library.MODULES.items(), ("builtins", library.BUILTINS)):
        for name, value in members.items():
            is_modelled = callable(value) and (
                value in library.FUNCTIONS or value in library.WRITTEN_IN_PYTHON
            )
            # `typing.Text` is `str`, and the classes of `clauz3` belong to its contracts.
            if is_modelled and module not in ("typing", "clauz3", "clauz3.paths"):
                yield f"{module}.{name}"
    for owner, name in library.CLASS_ATTRIBUTES:
        yield f"{owner.__module__}.{owner.__name__}.{name}"
    for owner, name in (*library.METHODS, *library.PROPERTIES):
        yield f"{owner.__name__}().{name}"


def test_every_name_has_a_case():
    assert sorted(set(_reachable()) - CALLS.keys()) == []


def test_every_row_of_the_table_is_among_those_names():
    reachable = set(_reachable())
    for row in TABLE:
        owner = row.owner.__name__
        if isinstance(row.owner, type):
            is_static = row.form == "classmethod"
            owner = f"{row.owner.__module__}.{owner}" if is_static else f"{owner}()"
        assert {f"{owner}.{name}" for name in row.names.split()} <= reachable


def _working_call(name):
    """The name's first form, and the seed of answers on which CPython finishes it."""
    random = Random(name)
    for _ in range(_TRIES):
        writer = operations.OneOperation(random.randbytes(CHOICE_BYTES))
        call, _ = writer.fill(CALLS[name][0], Place(depth=0))
        code, seed = "\n".join([*writer.opening, call]), str(random.random())
        if cpython.Compiled(program(code)).run(seed).finished:
            return code, seed
    raise AssertionError(f"{name} never worked")


@pytest.mark.parametrize("owner", OWNERS)
def test_every_name_works_in_the_sandbox(owner):
    for name in (each for each in CALLS if each.rpartition(".")[0] == owner):
        code, seed = _working_call(name)
        run = in_the_sandbox(program(code), seed)
        assert run.finished, f"{run.stop}\n{code}"
        case = programs.Case(code, None, [run], further_runs=0, sandboxed=False)
        proof = programs.check(case, programs.PATIENT)
        assert proof.verdict in programs.ACCEPTED, f"{proof.diagnostics}\n{code}"
