from collections import Counter

import pytest

from approvals.base.errors import Forbidden, OverBudget, Refusal
from approvals.base.layers import catalogue
from approvals.base.signing import public_keys
from approvals.governance.budgets import ledger
from approvals.governance.rules import evaluation, resolving
from approvals.lifecycle import proving, review, submission
from approvals.models import Call, Charge, Request
from approvals.workers import tasks
from approvals.workers.sweeper import sweep
from clauz3._layers.tools import Tool
from prover import supervised
from records.receipts import Receipt
from tests.harness.sources import TWO_EMAILS, program

SPENDS_500 = program('withdraw("savings", 500)')
UP_TO_1000 = program('withdraw("savings", min(1000, balance("card")))')  # the card holds 750
NO_LIMIT = program('withdraw("savings", balance("card"))')


@pytest.fixture(autouse=True)
def approve_savings(rule):
    rule(("bank.only_account", "savings"), tools=["bank.withdraw", "bank.balance"])


def run(request):
    tasks.run(request.id)
    return Request.objects.get(pk=request.id)


def test_twenty_at_once_against_a_budget_for_four(budget, submitted, agent, race):
    budget(2000)
    requests = [submitted(SPENDS_500) for _ in range(20)]
    examined = evaluation.examine(SPENDS_500, {}, agent.name, resolving.in_force())
    race(20, lambda index: proving.record_proof(requests[index], *examined))
    assert Counter(Request.objects.values_list("state", flat=True)) == {
        "approved": 4,
        "pending": 16,
    }
    assert Charge.objects.filter(sum="amount").count() == 4


def test_the_worst_case_is_reserved_and_then_settled(budget, proved, agent, later):
    spending = budget(1800)
    request = proved(UP_TO_1000)
    [signed] = Receipt.verify(request.receipt.jws, public_keys()).budgets
    assert (signed["name"], signed["reserved"], ledger.used(spending)) == ("spending", 1000, 1000)
    waiting = proved(UP_TO_1000)
    assert (waiting.state, waiting.ruling["rested_on"]) == ("pending", [])
    assert waiting.ruling["doubts"] == [
        'It could use 1,000 of the budget "spending", which has 800 of 1,800 left.'
    ]
    assert (run(request).state, ledger.used(spending, agent)) == ("succeeded", 750)
    later(hours=23)
    assert ledger.used(spending) == 750
    later(hours=1)
    assert ledger.used(spending) == 0


@pytest.mark.parametrize("ending", ["cancelled", "expired"])
def test_a_request_that_never_runs_gives_it_back(budget, proved, agent, later, ending):
    spending, request = budget(500, window_seconds=60), proved(SPENDS_500)
    later(minutes=2)
    assert ledger.used(spending) == 500  # a reservation outlasts the window
    if ending == "cancelled":
        submission.cancel(request.id, agent)
    else:
        later(hours=1)
        sweep()
    assert ledger.used(spending) == 0


def test_an_unknown_outcome_stays_charged(budget, proved, later, monkeypatch):
    class Killed(BaseException):
        pass

    def die(*_):
        raise Killed

    spending = budget(900)
    request = proved(program('withdraw("savings", 300)', 'withdraw("savings", 200)'))
    monkeypatch.setattr(Tool, "perform", die)
    with pytest.raises(Killed):
        run(request)
    later(minutes=5)
    sweep()
    assert (Call.objects.get().status, ledger.used(spending)) == ("unknown", 300)


@pytest.mark.parametrize(("shared", "state"), [(False, "approved"), (True, "pending")])
def test_a_cap_is_for_each_agent_or_for_all(budget, proved, rival, shared, state):
    tasks.prove(submission.submit(rival, program=SPENDS_500, inputs={}, intent="").id)
    budget(900, shared=shared)  # made afterwards, and it still counts that
    budget(0, name="another's", agents=[rival.name])
    budget(0, name="off", enabled=False)
    assert proved(SPENDS_500).state == state


def test_calls_can_be_counted(budget, rule, proved):
    rule(("email.only_domain", "example.com"), name="colleagues")
    budget(3, tools=["email.send_email"], sum="")
    states = [proved(source).state for source in (TWO_EMAILS, TWO_EMAILS, SPENDS_500)]
    assert states == ["approved", "pending", "approved"]


@pytest.mark.parametrize("source", [UP_TO_1000, NO_LIMIT])
def test_only_an_admin_overrides_and_says_why(budget, proved, reviewer, admin, source):
    spending, request = budget(999), proved(source)

    def approve(person, **how):
        review.decide(request.id, person, "approve", digest=request.digest, **how)

    for person, how, error in [
        (reviewer, {}, OverBudget),
        (admin, {"comment": "Agreed"}, OverBudget),
        (reviewer, {"override_budget": True, "comment": "Agreed"}, Forbidden),
        (admin, {"override_budget": True, "comment": " "}, Refusal),
    ]:
        with pytest.raises(error):
            approve(person, **how)
    assert (request.decisions.count(), ledger.used(spending)) == (0, 0)
    approve(admin, override_budget=True, comment="Agreed with finance")
    assert proved(program('withdraw("savings", 1)')).state == "pending"
    request = run(request)
    assert Receipt.verify(request.receipt.jws, public_keys()).budgets[0]["overridden"]
    assert (request.state, ledger.used(spending)) == ("succeeded", 750)


def test_the_gate_holds_a_run_to_what_it_reserved(budget, proved, monkeypatch):
    spending, wrong = budget(2000), supervised.prove(SPENDS_500, catalogue(), {})
    wrong["worst_case"][0].update(arguments=[])  # or else the first amount would be refused
    monkeypatch.setattr(supervised, "prove_and_ask", lambda *_: (wrong, [True]))
    request = run(proved(program(*['withdraw("savings", 300)'] * 2)))
    assert (request.run.code, Call.objects.count()) == ("over-budget", 1)
    assert ledger.used(spending) == 300
