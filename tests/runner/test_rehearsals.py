"""Many runs of one program, which share a child for as long as they can."""

import pytest

from clauz3._declarations.errors import ToolError
from runner import launching
from runner.sandbox import Limits, Rehearsals, Stop

SOURCE = """\
import clauz3
from tools.bank.trusted.effects import balance
seen = []
def main(n=0):
    seen.append(n)
    print(seen)
    while n < 0:
        pass
    try:
        print(10 // balance("a"))
    except clauz3.ToolError:
        if n:
            raise
"""


@pytest.fixture
def children(monkeypatch):
    started, child = [], launching.child
    monkeypatch.setattr(launching, "child", lambda full: started.append(full) or child(full))
    return started


@pytest.fixture
def rehearsals(corpus_layers, children):
    with Rehearsals(SOURCE, corpus_layers, Limits(calls=1)) as rehearsals:
        yield rehearsals


def giving(answer):
    return lambda attempt: answer


def raising(error):
    def answer(attempt):
        raise error

    return answer


def test_runs_share_a_child_but_no_state_output_or_allowance_of_calls(rehearsals, children):
    endings = [rehearsals.run({"n": n}, giving(n)) for n in (1, 2, 5)]
    assert [each.output for each in endings] == ["[1]\n10\n", "[2]\n5\n", "[5]\n2\n"]
    assert ({each.kind for each in endings}, len(children)) == ({"finished"}, 1)


def test_the_child_outlives_an_exception(rehearsals, children):
    raised = rehearsals.run({}, giving(0))
    assert (raised.kind, raised.exception, raised.line) == ("raised", "ZeroDivisionError", 10)
    assert (rehearsals.run({}, giving(1)).kind, len(children)) == ("finished", 1)


def test_a_failure_belongs_to_its_own_run(rehearsals):
    assert rehearsals.run({}, raising(ToolError("first"))).kind == "finished"
    ending = rehearsals.run({"n": 1}, raising(ToolError("second")))
    assert (ending.kind, ending.message) == ("stopped", "bank.balance failed: ToolError: second")


def test_a_run_that_is_stopped_costs_the_child(rehearsals, children):
    assert rehearsals.run({}, raising(Stop("no"))).kind == "stopped"
    assert (rehearsals.run({}, giving(1)).output, len(children)) == ("[0]\n10\n", 2)


def test_a_failure_that_the_program_cannot_handle_does_not_spoil_the_next_run(corpus_layers):
    source = "from tools.bank.trusted.effects import balance\ndef main(): print(balance('a'))"
    with Rehearsals(source, corpus_layers, Limits()) as rehearsals:
        assert rehearsals.run({}, raising(ToolError("down"))).kind == "stopped"
        assert rehearsals.run({}, giving(7)).output == "7\n"


def test_a_run_that_never_ends_is_cut_short_and_so_is_the_next(corpus_layers, children):
    with Rehearsals(SOURCE, corpus_layers, Limits(seconds=0.2)) as rehearsals:
        assert [rehearsals.run({"n": -1}, giving(1)).kind for _ in range(2)] == ["limit"] * 2
    assert len(children) == 2


def test_no_child_starts_before_the_first_run_and_none_is_kept_after_closing(rehearsals, children):
    assert not children
    rehearsals.run({}, giving(1))
    rehearsals.close()
    assert (rehearsals.run({}, giving(1)).kind, len(children)) == ("finished", 2)
