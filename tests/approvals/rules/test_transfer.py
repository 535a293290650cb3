import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from approvals.base.errors import Conflict, Invalid, Refusal
from approvals.governance.rules import editing, transfer
from approvals.models import Revision, Rule

IMPORTS = {"b": "tools.bank.trusted.contracts", "e": "tools.email.trusted.contracts"}
HUGE = {"name": "huge", "decision": "auto_rejected", "unless_proven": ["b.max_spend(9000)"]}
TINY = {"name": "tiny", "decision": "auto_approved", "when_proven": ["e.at_most(count=1)"]}


def policy(*rules, **more):
    return json.dumps({"version": 1, "imports": IMPORTS, "rules": rules, **more})


@pytest.fixture
def load(admin):
    return lambda text: transfer.apply(text, admin, previewed=transfer.plan(text).digest)


@pytest.fixture
def exported(rule, named_list, settings):
    settings.TIME_ZONE = "Europe/Paris"
    named_list("jie@example.com")
    rule(("email.only", {"$list": "phonebook"}), name="zoë", expires_at="2099-01-01T12:00:00Z")
    rule(("email.at_most", 1), name="Few", action="deny", enabled=False)
    return transfer.export()


def test_a_round_trip_changes_nothing(exported, load):
    revisions = Revision.objects.count()
    assert exported.startswith('{\n  "format": "clauz3-rules",\n  "version": 1,\n')
    assert load(exported).unchanged == ["Few", "zoë"]
    assert load(exported.replace("12:00:00+00:00", "13:00:00+01:00")).changes == []
    assert Revision.objects.count() == revisions
    Rule.objects.all().delete()
    assert len(load(exported).changes) == 2
    assert transfer.export() == exported


def test_a_broken_rule_survives_a_round_trip(exported, load):
    Rule.objects.update(tools=["gone.tool"])
    assert load(transfer.export()).changes == []


def test_one_wrong_rule_stops_all(exported, admin):
    text = exported.replace('"count": 1', '"count": 2').replace("email.only", "email.olny")
    with pytest.raises(Invalid) as refused:
        transfer.apply(text, admin, previewed="")
    assert list(refused.value.problems) == ["rules.1.clauses.0.contract (zoë)"]
    assert transfer.export() == exported


def test_a_rule_changed_since_the_preview_is_not_overwritten(exported, rule, admin):
    text = exported.replace('"count": 1', '"count": 2')
    seen = transfer.plan(text)
    rule(("email.at_most", 3), name="Few", action="deny")
    with pytest.raises(Conflict):
        transfer.apply(text, admin, previewed=seen.digest)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"rules": [', "The file is not valid JSON.*line 1"),
        ("[]", "must be a JSON object"),
        ('{"rules": []}', "`format`"),
        ('{"format": "clauz3-rules", "version": 2, "rules": []}', "reads version 1"),
        ('{"format": "clauz3-rules", "version": 1, "rules": [1]}', "`rules.0`"),
        ('{"format": "clauz3-rules", "version": 1, "rules": [], "lists": []}', "`lists`"),
        (policy(TINY, TINY), "two rules called"),
        (policy(TINY, default="approve"), "`default`: This cannot be honoured"),
        (policy(TINY, imports=[]), "`imports`"),
        (policy(TINY | {"unless_proven": ["e.none()"]}), "unless_proven.*cannot be honoured"),
        (policy(TINY | {"decision": ["ask"]}), "rules.0.decision"),
        (policy(TINY | {"when_proven": []}), "at least one clause"),
    ],
)
def test_a_broken_file_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        transfer.plan(text)


def test_a_policy_becomes_drafts_that_decide_nothing(load, proved, admin):
    load(policy(HUGE, TINY | {"reason": "routine"}))
    huge, tiny = Rule.objects.all()
    assert (huge.status, huge.action, huge.tools) == ("draft", "deny", [])
    assert (tiny.status, tiny.tools, tiny.reason) == ("draft", ["email.send_email"], "routine")
    assert huge.clauses == [{"contract": "bank.max_spend", "args": {"limit": 9000}}]
    assert proved().state == "pending"
    editing.save(tiny.definition | {"draft": False, "irreversible_ok": True}, admin, replacing=1)
    assert proved().state == "approved"

    assert load(policy(HUGE, TINY | {"reason": "routine"})).changes == []
    with pytest.raises(Invalid, match="a draft would put it out of use"):
        load(policy(TINY | {"when_proven": ["e.at_most(5)"]}))


@pytest.mark.parametrize(
    ("clause", "args"),
    [
        ("s.only_tills((2, -1))", {"tills": [2, -1]}),
        ("s.only_tills({2, 1})", {"tills": [1, 2]}),
        ("s.logged(clauz3.FilePath('a/b'))", {"path": "a/b"}),
    ],
)
def test_arguments_of_a_policy(shop, clause, args):
    text = policy(TINY | {"when_proven": [clause]}, imports={"s": "tools.shop.trusted.layer"})
    assert transfer.plan(text).changes[0].rule.clauses[0]["args"] == args
    with pytest.raises(Invalid, match="as another type"):
        transfer.plan(text.replace(clause, "s.logged(DirectoryPath('a'))"))


@pytest.mark.parametrize(
    ("clause", "cause"),
    [
        ("e.at_mots(1)", "no loaded layer has the contract"),
        ("x.at_most(1)", "not in the file's imports"),
        ("e.at_most(", "never closed"),
        ("e.at_most(1 + 1)", "must be a literal"),
        ("e.at_most(print('x'))", "`print` is not in"),
        ("e.at_most('1')", "whole number"),
        ("e.at_most(1, 2)", "too many"),
        ("e.at_most(**{'count': 1})", "without"),
        ("e.only({'$list': 'phonebook'})", "must be a list"),
        ("e.none() or e.at_most(1)", "one call"),
        ("e.no_guarantees()", "promises nothing"),
        pytest.param("e.at_most(" + "-" * 50_000 + "1)", "too deeply", id="deep"),
        (7, "is a string"),
    ],
)
def test_a_clause_that_cannot_be_honoured_is_reported(clause, cause):
    with pytest.raises(Invalid, match=rf"rules\.1\.when_proven\.0.*{cause}"):
        transfer.plan(policy(HUGE, TINY | {"when_proven": [clause]}))


def test_the_pages(exported, acting_as, admin, auditor):
    assert acting_as(auditor).get("/rules/export/").text == exported
    assert acting_as(auditor).post("/rules/import/", {"text": exported}).status_code == 403

    desk, text = acting_as(admin), exported.replace('"enabled": false', '"enabled": true')
    file = SimpleUploadedFile("rules.json", text.encode("utf-16"))
    page = desk.post("/rules/import/", {"file": file})
    assert "<del>false</del> <ins>true</ins>" in page.text and transfer.export() == exported
    sent = {"text": page.context["form"]["text"].value(), "apply": page.context["plan"].digest}
    assert desk.post("/rules/import/", sent).status_code == 302
    assert transfer.export() == text

    page = desk.post("/rules/import/", {"text": "<b>"})
    assert page.status_code == 400 and "&lt;b&gt;</textarea>" in page.text


def test_fenced_rules_are_imported(exported, load):
    Rule.objects.all().delete()
    load(f"Here they are:\n\n```json\n{exported}```\n")
    assert transfer.export() == exported
