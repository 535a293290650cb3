"""Whatever a program or the solver does, there is a verdict, and the next proof goes on."""

import os
import signal

import pytest

from prover import supervised
from prover.diagnostics import Limits
from prover.logic.z3_backend import Backend
from tests.prover.programs import catalogue, program, spin

QUICK = Limits(seconds=2)
EASY = program('pay("a", "b", 1)', "bank.max_spend(1)")
NEEDS_SOLVER = program(
    'a, b = balance("a"), balance("b")\nif a + b < 5:\n    pay("a", "b", a + 1)',
    "bank.max_spend(5)",
)
CUBES = """
a, b, c = balance("a"), balance("b"), balance("c")
if a > 0 and b > 0 and a**3 + b**3 == c**3:
    pay("a", "b", 1)
"""
DOUBLING = "\n".join(f"def f{n}():\n    f{n + 1}()\n    f{n + 1}()" for n in range(35))


def verdict(source, limits=QUICK):
    found = supervised.prove(source, catalogue(), limits=limits)["verdict"]
    assert supervised.prove(EASY, catalogue(), limits=limits)["verdict"] == "proved"
    return found


@pytest.mark.parametrize(
    "source",
    [
        pytest.param(program(CUBES, "bank.no_payments()"), id="nonlinear"),
        pytest.param(program("x = f'{1:99999999999}'"), id="width"),
        pytest.param(program("x = 'a'\nfor _ in range(99):\n    x += x"), id="doubling text"),
        pytest.param(program("x = [1]\nfor _ in range(99):\n    x += x"), id="doubling list"),
        pytest.param(program("f0()", before=DOUBLING + "\ndef f35(): 0"), id="calls"),
        pytest.param(program("x = " + "[" * 5000 + "]" * 5000), id="nesting"),
        pytest.param(program("x = " + "1+" * 50_000 + "1"), id="long sum"),
        pytest.param(program("x = []\nx.append(x)\nprint(str(x), x == x)"), id="cycle"),
        pytest.param("#" * 300_000, id="size"),
    ],
)
def test_a_hard_program_ends_without_a_proof(source):
    assert verdict(source) in ("unknown", "unsupported")


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(spin, id="hangs"),
        pytest.param(lambda *_: os.kill(os.getpid(), signal.SIGKILL), id="dies"),
        pytest.param(lambda *_: bytearray(2**31), id="grows"),
        pytest.param(lambda *_: 1 / 0, id="raises"),
        pytest.param(lambda *_: None, id="gives up"),
    ],
)
def test_a_solver_that_misbehaves_proves_nothing(fault, monkeypatch, request):
    assert verdict(NEEDS_SOLVER) == "proved"
    monkeypatch.setattr(Backend, "check", fault)
    # Other limits get a new child, which inherits the fault.
    assert verdict(NEEDS_SOLVER, Limits(seconds=2, refute=False)) == "unknown"
