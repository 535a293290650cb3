import pytest

from approvals.models import Rule

ONE_MAIL = {
    "name": "one mail",
    "action": "approve",
    "tools": ["email.send_email"],
    "clauses": [{"contract": "email.at_most", "args": [1]}],
    "irreversible_ok": True,
}


def test_a_posted_rule_is_listed_and_decides(acting_as, admin, proved):
    desk = acting_as(admin)
    made = desk.send("rules", ONE_MAIL)
    assert made.status_code == 201
    rule = made.json()
    assert rule["clauses"] == [{"contract": "email.at_most", "args": {"count": 1}}]
    assert (rule["version"], rule["status"], rule["problems"]) == (1, "on", [])
    assert desk.fetch("rules").json() == {"results": [rule]}
    assert proved().state == "approved"
    again = desk.send("rules", ONE_MAIL)
    assert (again.status_code, again.json()["code"]) == (409, "name-taken")


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"clauses": []}, "clauses"),
        ({"clauses": [{"contract": "email.at_mots", "args": [1]}]}, "clauses.0.contract"),
        ({"clauses": [{"contract": "email.at_most", "args": ["1"]}]}, "clauses.0.args.count"),
        ({"irreversible_ok": False}, "irreversible_ok"),
        ({"agent": "mailer"}, "agent"),
    ],
)
def test_a_wrong_field_is_named(acting_as, admin, change, field):
    refused = acting_as(admin).send("rules", ONE_MAIL | change)
    assert refused.status_code == 400
    assert [each["field"] for each in refused.json()["errors"]] == [field]
    assert not Rule.objects.exists()


@pytest.mark.parametrize("who", ["agent", "reviewer", "auditor"])
def test_it_is_for_admins_only(request, acting_as, who):
    caller = acting_as(request.getfixturevalue(who))
    assert caller.fetch("rules").status_code == caller.send("rules", ONE_MAIL).status_code == 403
