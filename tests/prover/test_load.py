"""Time that a proof spends waiting for the machine changes no verdict."""

import os
import signal
import subprocess
import time
from dataclasses import replace

import pytest

from prover import suggesting, supervised
from prover.diagnostics import Blocked, Deadline, Limits, configured_limits
from prover.logic.z3_backend import Backend
from prover.proving import prove
from prover.search.refuting.replay import Replay
from runner import launching
from tests.prover.programs import catalogue, job, program, shipped
from tests.prover.test_limits import CUBES, EASY, NEEDS_SOLVER

OVERSPENDS = program('balance("a")\npay("a", "b", 2)', "bank.max_spend(1)")


@pytest.fixture(autouse=True)
def new_child(monkeypatch):
    """Which inherits what the test patches, and is not left for the next."""
    monkeypatch.setattr(supervised, "_child", None)
    yield
    if supervised._child:
        supervised._child.stop()


def freeze(pid, seconds):
    """Stop a process now. Another lets it go on later."""
    if pid != os.getpid():
        os.kill(pid, signal.SIGSTOP)
    script = f"kill -STOP {pid}; sleep {seconds}; kill -CONT {pid}"
    return subprocess.Popen(["sh", "-c", script])


def test_a_prover_that_is_stopped_for_longer_than_its_budget_proves_the_same(monkeypatch):
    expected, check, freezers = prove(NEEDS_SOLVER, catalogue()).as_json(), Backend.check, []

    def check_later(*args):
        if not freezers:
            freezers.append(freeze(os.getpid(), 1.5))
            freezers[0].wait()
        return check(*args)

    monkeypatch.setattr(Backend, "check", check_later)
    monkeypatch.setattr(supervised, "GRACE_SECONDS", 0.1)
    proof = supervised.prove(NEEDS_SOLVER, catalogue(), limits=Limits(seconds=1))
    assert (proof["verdict"], proof["worst_case"]) == ("proved", expected["worst_case"])


def test_a_trial_run_that_is_kept_waiting_still_refutes(monkeypatch):
    answer, freezers = Replay.answer, []

    def answer_a_stopped_child(*args):
        if not freezers:  # the fork server leads a process group, which holds its children
            freezers.extend(freeze(-each.process.pid, 1.3) for each in launching._servers)
        return answer(*args)

    monkeypatch.setattr(Replay, "answer", answer_a_stopped_child)
    monkeypatch.setattr("prover.search.refuting.search._QUICK", 1)  # so, no second chance
    monkeypatch.setattr("prover.search.refuting.search._THOROUGH", 1)
    assert supervised.prove(OVERSPENDS, catalogue())["verdict"] == "refuted"


def test_trial_runs_that_never_end_use_up_the_proofs_time(monkeypatch):
    runs, run = [], Replay.run
    monkeypatch.setattr(Replay, "run", lambda *args: runs.append(1) or run(*args))
    body = 'n = 0\nwhile n < 10**12:\n    n += 1\npay("a", "b", 2)'
    proof = prove(program(body, "bank.max_spend(1)"), catalogue(), None, Limits(seconds=1))
    assert (proof.verdict, len(runs)) == ("unknown", 2)  # each is charged as the next begins


def test_the_solver_is_interrupted_once_the_time_is_used(monkeypatch):
    check = Backend.check

    def check_with_no_time_left(backend, *args):
        backend._deadline.charge(backend._deadline.left())
        return check(backend, *args)

    monkeypatch.setattr(Backend, "check", check_with_no_time_left)
    monkeypatch.setattr(Deadline, "check", lambda _: None)
    limits = Limits(seconds=0.1, solver_effort=0, refute=False)  # Z3 has no limit of its own
    proof = supervised.prove(program(CUBES, "bank.no_payments()"), catalogue(), limits=limits)
    assert proof["verdict"] == "unknown" and proof["solver_checks"]  # so it was not killed


def test_a_proof_that_is_blocked_has_no_verdict_and_the_next_goes_on(monkeypatch):
    monkeypatch.setattr(Backend, "check", lambda *_: time.sleep(600))
    with pytest.raises(Blocked, match="kept waiting"):
        supervised.prove(NEEDS_SOLVER, catalogue(), limits=Limits(patience=0.5))
    assert supervised.prove(EASY, catalogue())["verdict"] == "proved"


def test_nor_has_one_whose_sandbox_does_not_start(monkeypatch):
    monkeypatch.setattr(launching, "_BOOT", "")
    with pytest.raises(Blocked, match="sandbox"):
        supervised.prove(OVERSPENDS, catalogue())


def test_suggestions_get_only_the_time_that_the_proof_left():
    source = job('pay("a", "b", 1)')
    proof = supervised.prove(source, shipped())
    assert suggesting.suggest(source, shipped(), None, proof)
    assert not suggesting.suggest(source, shipped(), None, proof | {"elapsed_ms": 6000})


def test_the_settings(monkeypatch):
    assert configured_limits() == Limits()
    monkeypatch.setenv("CLAUZ3_LEASE_SECONDS", "400")
    assert configured_limits() == replace(Limits(), patience=300)
    monkeypatch.setenv("CLAUZ3_PROOF_SECONDS", "1e-6")
    [diagnostic] = supervised.prove(NEEDS_SOLVER, catalogue())["diagnostics"]
    assert "timed out after 1e-06 seconds" in diagnostic["message"]
    monkeypatch.setenv("CLAUZ3_PROOF_SECONDS", "soon")
    with pytest.raises(ValueError, match="CLAUZ3_PROOF_SECONDS must be a number"):
        configured_limits()
