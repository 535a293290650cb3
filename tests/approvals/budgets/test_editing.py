import pytest

from approvals.base.errors import Invalid
from approvals.base.layers import catalogue
from approvals.governance.budgets import editing
from approvals.models import Budget
from approvals.models.budgets import BOUNDLESS
from approvals.web.pages.budgets import wording
from tests.harness.sources import program

DAILY = {
    "name": "spending",
    "tools": ["bank.withdraw"],
    "sum": "amount",
    "cap": 2000,
    "window_seconds": 86400,
}


@pytest.mark.parametrize(
    ("field", "change"),
    [
        ("tools", {"tools": []}),
        ("tools", {"tools": ["bank.steal"]}),
        ("sum", {"sum": "account"}),
        ("sum", {"tools": ["bank.withdraw", "email.send_email"]}),
        ("cap", {"cap": -1}),
        ("cap", {"cap": 1.5}),
        ("cap", {"cap": BOUNDLESS}),
        ("window_seconds", {"window_seconds": 0}),
        ("window_seconds", {"window_seconds": 2**31}),
        ("agents", {"agents": ["nobody"]}),
        ("limit", {"limit": 5}),
    ],
)
def test_a_wrong_field_is_named(admin, field, change):
    with pytest.raises(Invalid) as refusal:
        editing.save(DAILY | change, admin)
    assert (list(refusal.value.problems), Budget.objects.count()) == ([field], 0)


def test_what_can_be_added_up_is_what_the_prover_totals(proved):
    request = proved(program('withdraw("a", 1)', 'balance("a")', 'send_email("a@example.com", "")'))
    reported = {each["tool"]: list(each["totals"]) for each in request.worst_case}
    assert reported == {name: catalogue().totalled(catalogue().tools[name]) for name in reported}
    assert reported["bank.withdraw"] == ["amount"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (
            {},
            "Each agent may use a total amount of at most $2,000 in calls to bank.withdraw "
            "in any 24 hours.",
        ),
        (
            {"sum": "", "cap": 1, "shared": True, "window_seconds": 3600},
            "All agents together may make at most 1 call to bank.withdraw in any hour.",
        ),
        (
            {"sum": "", "agents": ["rival", "mailer"], "window_seconds": 5400},
            "mailer and rival each may make at most 2,000 calls to bank.withdraw "
            "in any 90 minutes.",
        ),
    ],
)
def test_it_is_read_back(agent, rival, change, words):
    parts = wording.sentence(editing.check(DAILY | change).definition)
    assert "".join(text for part in parts for text in part.values()) == words
