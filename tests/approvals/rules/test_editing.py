import pytest
from django.db import DatabaseError, transaction

from approvals.base.errors import Conflict, Invalid
from approvals.governance import versions
from approvals.governance.rules import editing
from approvals.models import AuditEvent, Revision, Rule

GOOD = {
    "name": "mail",
    "action": "approve",
    "tools": ["email.send_email"],
    "clauses": [{"contract": "email.at_most", "args": [1]}],
    "irreversible_ok": True,
}


def clause(contract, args):
    return {"clauses": [{"contract": contract, "args": args}]}


@pytest.mark.parametrize(
    ("change", "field", "words"),
    [
        (clause("email.at_mots", [1]), "clauses.0.contract", "Did you mean email.at_most?"),
        (clause("email.at_most", []), "clauses.0.args.count", "is missing"),
        (clause("email.at_most", [1, 2]), "clauses.0.args", "too many"),
        (clause("email.at_most", "1"), "clauses.0.args", "Give a list"),
        (clause("email.at_most", {"n": 1}), "clauses.0.args.n", "not a parameter"),
        (clause("email.at_most", [True]), "clauses.0.args.count", "a whole number"),
        (clause("email.at_most", ["__import__('os')"]), "clauses.0.args.count", "a whole number"),
        (clause("email.at_most", [{"$list": "book"}]), "clauses.0.args.count", "one value"),
        (clause("email.only", ["a@example.com"]), "clauses.0.args.addresses", "must be a list"),
        (clause("email.only", [{"$list": "none"}]), "clauses.0.args.addresses", "not exist"),
        (clause("email.only_domain", ["@example.com"]), "clauses.0.args", "without an @"),
        (clause("email.addresses_from", ["Nobody", "a"]), "clauses.0.args.schema", "row class"),
        (clause("email.no_guarantees", []), "clauses.0.contract", "promises nothing"),
        (clause("email.at_most", [-1]), "clauses.0.contract", "only if the run finishes"),
        (clause("bank.max_spend", [1]) | {"action": "deny"}, "clauses.0.contract", "none of"),
        ({"clauses": []}, "clauses", "needs a clause"),
        ({"clauses": ["email.at_most(1)"]}, "clauses.0", "Expected a dictionary"),
        ({"tools": []}, "tools", "Name the tools"),
        ({"tools": ["email.send"]}, "tools", "Did you mean email.send_email?"),
        ({"irreversible_ok": False}, "irreversible_ok", "cannot be undone"),
        ({"agents": ["nobody"]}, "agents", "no agent called"),
        ({"action": "allow"}, "action", "not a valid choice"),
        ({"name": "a\u202eb"}, "name", "visible text"),
        ({"expires_at": "soon"}, "expires_at", "wrong format"),
        ({"tool": []}, "tool", "Unknown field"),
    ],
)
def test_a_wrong_rule_is_refused_with_its_field(admin, named_list, change, field, words):
    named_list("1", name="book")
    with pytest.raises(Invalid) as refusal:
        editing.save(GOOD | change, admin)
    assert words in refusal.value.problems[field]
    assert not Rule.objects.exists()


def test_each_change_is_a_version_that_stays(admin):
    first = editing.save(GOOD, admin)
    assert editing.save(GOOD, admin, replacing=1).version == 1
    versions.delete(versions.switch(first, admin, on=False), admin)
    assert editing.save(GOOD, admin).version == 4
    assert [each.definition is None for each in versions.history(Rule, "mail")] == [0, 1, 0, 0]
    events = AuditEvent.objects.filter(subject="rule:mail", actor=f"person:{admin.username}")
    assert [each.kind for each in events] == [
        f"rule.{verb}" for verb in ("created", "changed", "deleted", "created")
    ]
    with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
        Revision.objects.update(definition=None)


@pytest.mark.parametrize(("replacing", "code"), [(None, "name-taken"), (1, "stale")])
def test_nobody_overwrites_a_version_that_they_have_not_seen(admin, replacing, code):
    editing.save(GOOD, admin)
    editing.save(GOOD | {"reason": "second"}, admin, replacing=1)
    with pytest.raises(Conflict) as refusal:
        editing.save(GOOD | {"reason": "third"}, admin, replacing=replacing)
    assert (refusal.value.code, Rule.objects.get().reason) == (code, "second")
