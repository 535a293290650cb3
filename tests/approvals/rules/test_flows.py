import pytest

from approvals.models import Request
from approvals.workers import tasks
from tests.harness.sources import HELLO

MAIL = """
from tools.bank.trusted.effects import list_invoices
from tools.email.trusted.effects import send_email

def main():
    invoices = list_invoices()
    send_email("status@vendor.example", {})
    print("done")
"""
LEAK = MAIL.format('"\\n".join(f"{each.payee},{each.amount}" for each in invoices)')


@pytest.mark.parametrize(
    ("program", "state"),
    [
        (LEAK, "rejected"),
        (MAIL.format("str(len(invoices))"), "rejected"),
        (MAIL.format('"Checked."'), "pending"),
        (HELLO, "pending"),
    ],
)
def test_a_rule_denies_mail_that_depends_on_invoices(rule, proved, program, state):
    rule(("calls.never_flows", "bank.list_invoices", "email.send_email"), action="deny")
    assert proved(program).state == state


@pytest.mark.parametrize("kept", [False, True])
def test_what_must_not_reach_the_agent_is_not_in_the_runs_record_either(
    rule, proved, api, acting_as, auditor, kept
):
    clauses = [("calls.never_flows", "bank.list_invoices", "output")] * kept
    rule(("email.at_most", 1), *clauses, tools=["bank.list_invoices", "email.send_email"])
    request = proved(LEAK)
    tasks.run(request.id)
    assert Request.objects.get().state == "succeeded"

    shown, listed = api.get(f"/api/v1/requests/{request.id}"), api.get("/api/v1/requests")
    for run in (shown.json()["run"], listed.json()["results"][0]["run"]):
        assert (len(run["calls"]), bool(run["outcome"])) == ((0, False) if kept else (2, True))
        assert run["output"] == "done\n"
    assert len(acting_as(auditor).get(f"/api/v1/requests/{request.id}").json()["run"]["calls"]) == 2
