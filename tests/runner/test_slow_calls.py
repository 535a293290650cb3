"""Calls that take long, or never end. Each tool here waits until its test lets it go."""

import queue
import subprocess
import sys
import threading
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest

import clauz3
from clauz3._declarations import signatures
from clauz3._declarations.run_warnings import collecting_warnings
from clauz3._loading import load
from runner import calling, gate, tool_threads
from runner.endings import Limits
from tests.harness.processes import wait_until

LAYER = """import clauz3
@clauz3.trusted
def slow() -> int: ...
@clauz3.trusted
def other() -> int: ...
"""
PROGRAM = "from tools.slow.trusted.effects import other, slow\ndef main(): return [{}]"
BRIEF = Limits(call_seconds=0.05)


@pytest.fixture(scope="module")
def layers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("layers") / "tools/slow/trusted"
    folder.mkdir(parents=True)
    (folder / "effects.py").write_text(LAYER)
    return load([folder], shipped=False)


@pytest.fixture
def slow(layers, approve, monkeypatch):
    """In `slow.approval(calls)`, the tool `slow` waits for `slow.go` and does `slow.then()`."""
    monkeypatch.setattr(calling, "CHECK_SECONDS", 0.01)
    tool = SimpleNamespace(go=threading.Event(), then=lambda: 7)
    tool.approval = lambda calls="slow(), other()": approve(PROGRAM.format(calls), layers)
    bodies = {"slow.slow": lambda: tool.go.wait() and tool.then(), "slow.other": lambda: 1}
    for name, body in bodies.items():
        monkeypatch.setitem(layers.tools, name, replace(layers.tools[name], body=body))
    yield tool
    tool.go.set()
    wait_until(lambda: not tool_threads.hanging("slow.slow"))


def fail(error):
    raise error


@pytest.mark.parametrize(
    ("then", "recorded"),
    [
        (lambda: 7, ("7", False, False)),
        (lambda: "seven", (None, True, False)),
        (lambda: fail(OSError()), (None, True, False)),
        (lambda: fail(clauz3.ToolError("no")), (None, True, True)),
    ],
)
def test_a_call_past_its_deadline_ends_the_run_and_is_recorded_when_it_ends(slow, then, recorded):
    approval, slow.then = slow.approval(), then
    result = approval.run(limits=BRIEF)
    assert (result.state, result.code, result.line) == ("interrupted", "call-timeout", 2)
    assert "did not answer in 0.05 seconds" in result.message and "may still" in result.message
    assert [(call.answer, call.error) for call in approval.calls] == [(None, None)]

    slow.go.set()
    wait_until(lambda: not tool_threads.hanging("slow.slow"))
    [call] = approval.calls
    assert (call.answer, bool(call.error), call.known_failure) == recorded


@pytest.mark.parametrize(
    ("keep_alive", "code"),
    [(lambda: fail(gate.Halted("Ann stopped it.")), "stopped"), (lambda: False, "lease-lost")],
)
def test_a_run_that_must_end_stops_waiting(slow, monkeypatch, keep_alive, code):
    monkeypatch.setattr(calling, "GRACE_SECONDS", 0.03)
    approval = slow.approval()
    approval.keep_alive = keep_alive
    result = approval.run()
    assert (result.state, result.code) == ("interrupted", code)
    assert "during slow.slow" in result.message and "unknown" in result.message


@pytest.mark.parametrize("trouble", [None, gate.Halted("Paused."), ConnectionError()])
def test_the_wait_renews_the_lease_and_outlasts_a_brief_brake_or_outage(slow, monkeypatch, trouble):
    monkeypatch.setattr(calling, "GRACE_SECONDS", 60)
    approval, renewals = slow.approval(), []

    def keep_alive():
        renewals.append(None)
        if len(renewals) == 3:
            slow.go.set()
        return fail(trouble) if trouble else True

    approval.keep_alive = keep_alive
    assert approval.run().result == [7, 1]


def test_only_so_many_calls_of_one_tool_may_hang(slow, monkeypatch):
    monkeypatch.setattr(calling, "MOST_HANGING", 2)
    assert [slow.approval().run(limits=BRIEF).code for _ in range(2)] == ["call-timeout"] * 2
    approval = slow.approval("other(), slow()")
    assert approval.run().code == "tool-stuck"
    assert [call.tool for call in approval.calls] == ["slow.other"]

    slow.go.set()
    wait_until(lambda: not tool_threads.hanging("slow.slow"))
    assert slow.approval().run().code == "finished"


def test_a_call_has_its_runs_context_and_calls_share_a_thread(slow):
    def then():
        clauz3.run_warnings()[clauz3.idempotency_key()] = threading.current_thread()
        return 7

    slow.then = then
    slow.go.set()
    with collecting_warnings() as seen:
        slow.approval("slow(), slow()").run()
    assert list(seen) == ["rcp_1-1", "rcp_1-2"] and len(set(seen.values())) == 1


def test_a_call_that_was_given_up_gets_no_signature(slow, monkeypatch):
    approval, signed, run = slow.approval("slow()"), queue.SimpleQueue(), gate.run
    monkeypatch.setattr(gate.signed_calls, "headers_for", lambda *_: signed.put("signed"))
    monkeypatch.setattr(gate, "run", lambda *a, **k: run(*a, **k, signing_key=lambda: approval.key))
    slow.then = lambda: signatures.current_signer()(None, ()) or 7
    approval.run(limits=BRIEF)
    slow.go.set()
    assert "CannotSign" in wait_until(lambda: approval.calls[0].error) and signed.empty()
    assert slow.approval("slow()").run().result == [7] and signed.qsize() == 1


def test_a_receipt_that_expires_after_a_call_invites_no_repeat(slow, monkeypatch):
    later = SimpleNamespace(time=lambda: time.time() + 7200)
    slow.then = lambda: monkeypatch.setattr(gate, "time", later) or 7
    slow.go.set()
    result = slow.approval().run()
    assert (result.code, result.message) == (
        "receipt-expired",
        "The approval expired during the run.",
    )


def test_a_hanging_call_does_not_keep_its_process_alive():
    script = (
        "import time; from runner.tool_threads import Pending\n"
        "assert Pending('tool', lambda: time.sleep(600)).give_up(print)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)
