"""A resume tells the agent nothing that `never_flows` kept from it."""

import json

import pytest

from approvals.governance.budgets import ledger
from tests.approvals.resuming.office import POSTS, program, world

KEEPS = 'calls.never_flows(names, "output")'
SECRETIVE = program(*POSTS, guarantee=KEEPS)
TICKETS = program("for name in names()[:4]:", "    open_ticket(name)", guarantee=KEEPS)


@pytest.mark.parametrize("source", [SECRETIVE, program('post("ann")', 'post("eve")')])
def test_the_calls_of_a_resume_are_kept_back_too(stopped, resume, run, api, source):
    first = stopped(SECRETIVE)
    assert api.fetch(f"requests/{first.id}").json()["reason"].endswith(f"resumes {first.id}.")
    second = run(resume(first, source))
    told = api.fetch(f"requests/{second.id}").json()
    assert (told["state"], told["run"]["calls"], told["run"]["outcome"]) == ("succeeded", [], None)
    assert "skipped" not in json.dumps(told) and world.effects.count("ann") == 1


@pytest.mark.parametrize("at", ["ann", "cy"], ids=["nothing done", "some done"])
@pytest.mark.parametrize(
    "guess",
    [('print(open_ticket("ann"))',), ('open_ticket("ann")', "print(len(names()))")],
    ids=["its answer", "a later read"],
)
def test_a_program_that_could_report_on_a_guess_is_refused(stopped, resume, at, guess):
    second = resume(stopped(TICKETS, at), program(*guess))
    assert second.state == "rejected"
    assert "skipping office.open_ticket could break that" in second.reason


def test_the_offer_does_not_tell_whether_anything_was_changed(proved, run, api):
    world.names = []
    ended = run(proved(program(*POSTS, "1 // len(names())", guarantee=KEEPS)))
    assert (world.effects, api.fetch(f"requests/{ended.id}").json()["to_resume"]) == ([], ended.id)


def test_nor_does_what_is_reserved_of_a_budget(budget, stopped, resume):
    budget(5, tools=["office.post"], sum="")
    [demand] = ledger.demands(resume(stopped(SECRETIVE)))
    assert (demand.wanted, demand.fits) == (4, False)
