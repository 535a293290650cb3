import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from approvals.base import layers
from approvals.models import Rule
from approvals.web.pages.rules import arguments
from tests.harness.sources import HELLO, TWO_EMAILS, program

FORM = {
    "name": "mail",
    "action": "approve",
    "tools": ["email.send_email"],
    "irreversible_ok": "on",
    "clauses.0.contract": "email.only",
    "clauses.0.args.addresses": " ann@example.com\r\n\r\njie@example.com ",
    "clauses.1.contract": "email.at_most",
    "clauses.1.args.count": "2",
    "do": "save",
}


@pytest.fixture
def desk(acting_as, admin):
    return acting_as(admin)


@pytest.fixture
def files_layer(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUZ3_FILES_ROOT", str(tmp_path))
    layers.loaded.cache_clear(), layers.refresh()
    yield
    layers.loaded.cache_clear()


def words(response):
    return " ".join(strip_tags(response.text).replace("&quot;", '"').split())


@pytest.mark.parametrize("where", ["new-rule", "admin:approvals_rule_add"])
def test_a_rule_is_made_from_typed_fields_and_read_back(desk, where):
    assert "Add a clause" in desk.get(reverse(where)).text
    assert desk.post(reverse(where), FORM).status_code == 302
    assert [each["args"] for each in Rule.objects.get().clauses] == [
        {"addresses": ["ann@example.com", "jie@example.com"]},
        {"count": 2},
    ]
    assert (
        "Approve a program from any agent that can call only email.send_email, without asking "
        'anyone, if this is proved: Emails go only to "ann@example.com" and "jie@example.com".'
    ) in words(desk.get("/rules/"))


@pytest.mark.parametrize(
    ("contract", "args", "said"),
    [
        ("email.never_contains", {"text": "PIN"}, 'has the exact text "PIN" in its address'),
        ("email.unique_recipients_ignoring_case", {}, "even with different capitals"),
        ("files.backs_up_each_file", {"folder": "old"}, "no path is changed twice"),
        ("files.no_overwrites", {}, "Overwrites no file"),
    ],
)
def test_the_stronger_contracts_make_rules(desk, files_layer, contract, args, said):
    form = {"name": "strict", "action": "deny", "do": "save", "clauses.0.contract": contract}
    desk.post("/rules/new/", form | {f"clauses.0.args.{name}": args[name] for name in args})
    assert Rule.objects.get().clauses == [{"contract": contract, "args": args}]
    assert said in words(desk.get("/rules/"))


@pytest.mark.parametrize(
    ("change", "field", "message"),
    [
        ({"clauses.1.args.count": "two"}, "clauses.1.args.count", "must be a whole number"),
        ({"clauses.1.args.count": "1,000"}, "clauses.1.args.count", "must be a whole number"),
        ({"clauses.1.args.count": "NaN"}, "clauses.1.args.count", "must be a whole number"),
        ({"clauses.1.args.count": ""}, "clauses.1.args.count", "is missing"),
        ({"clauses.1.contract": "email.gone"}, "clauses.1.contract", "No loaded layer"),
        ({"clauses.0.list.addresses": "x"}, "clauses.0.args.addresses", "not both"),
        ({"irreversible_ok": ""}, "irreversible_ok", "cannot be undone"),
        ({"tools": ["email.send"]}, "tools", "Did you mean"),
        ({"agents": ["nobody"]}, "agents", "no agent called"),
    ],
)
def test_a_mistake_is_shown_at_its_field_and_nothing_typed_is_lost(desk, change, field, message):
    response = desk.post("/rules/new/", FORM | change)
    assert response.status_code == 400 and not Rule.objects.exists()
    assert message in response.context["form"].errors[field][0]
    assert message in response.text and "jie@example.com" in response.text


def test_clauses_are_added_and_removed_without_a_check(desk):
    response = desk.post("/rules/new/", FORM | {"name": "", "remove": "0", "clauses": "email.none"})
    form = response.context["form"]
    assert [row["contract"] for row in form.rows] == ["email.at_most", "email.none"]
    assert (response.status_code, form["clauses.0.args.count"].value()) == (200, "2")
    assert not Rule.objects.exists()


@pytest.mark.parametrize(
    ("contract", "args"),
    [
        ("email.only", {"addresses": {"$list": "phonebook"}}),
        *(("email.only", {"addresses": each}) for each in ([], [""], [" a"], ["a\nb"], ["a", "b"])),
        *(("email.never_mentions", {"text": each}) for each in ("", " a ", "a\nb", "\0", "1")),
        *(("email.only", {"addresses": [each]}) for each in ("a@x, b@y", "A <a@x>", "A, B", '"')),
        ("email.recipient_at_most", {"addr": "A <a@x>", "count": 1}),
        ("calls.only", {"tool": "bank.pay", "arg": "payee", "values": ["A, B", "1", 1, [1, 2]]}),
        ("email.never_contains", {"text": "pin\r\n1234"}),
        ("email.unique_recipients_ignoring_case", {}),
        ("email.recipient_at_most", {"addr": "7", "count": 10**30}),
    ],
)
def test_opening_and_saving_a_clause_changes_nothing(contract, args):
    clause = {"contract": contract, "args": args}
    row = arguments.row_of(clause)
    assert arguments.clause_of(row) == clause
    assert all(text.replace("\n", "").isprintable() for text in row.values())


def test_a_stale_editor_overwrites_nothing(desk, rule):
    url = rule(("email.at_most", 1)).get_absolute_url()
    rule(("email.at_most", 0))
    response = desk.post(url, FORM | {"version": 1})
    assert "Someone changed the rule" in response.text and Rule.objects.get().version == 2
    desk.post(f"{url}status/", {"version": 1, "to": "deleted"})
    assert desk.post(url, FORM | {"version": 2}).status_code == 302
    assert "Sends no emails" in words(desk.get(url))  # among the versions


def test_a_rule_is_switched_off_and_deleted(desk, rule):
    url = rule(("email.at_most", 1)).get_absolute_url()
    desk.post(f"{url}status/", {"version": 1, "to": "off"})
    desk.post(url, FORM | {"version": 2})
    assert Rule.objects.get().status == "off"
    desk.post(f"{url}status/", {"version": 3, "to": "deleted"})
    assert not Rule.objects.exists()


def test_saving_a_draft_confirms_it(desk, rule):
    desk.post(rule(("email.at_most", 1), draft=True).get_absolute_url(), FORM | {"version": 1})
    assert Rule.objects.get().status == "on"


def test_a_broken_rule_is_flagged(desk, rule):
    rule(("email.at_most", 1))
    Rule.objects.update(tools=["email.gone"], clauses=[{"contract": "email.old", "args": {"n": 1}}])
    assert "broken" in desk.get("/rules/").text
    assert "This contract is gone" in desk.get(Rule.objects.get().get_absolute_url()).text


def test_a_rule_is_started_from_a_request(desk, proved):
    request = proved(HELLO)
    link = f"/rules/new/?from={request.id}"
    assert link in desk.get(request.get_absolute_url()).text
    form = desk.get(link).context["form"]
    assert (form["agents"].value(), form["tools"].value()) == (["mailer"], ["email.send_email"])
    assert not form["irreversible_ok"].value()
    assert form.rows == [
        {"contract": "email.only", "args.addresses": "jie@example.com"},
        {"contract": "email.at_most", "args.count": "1"},
        {"contract": "email.unique_recipients"},
    ]


def test_a_rule_made_from_a_small_payment_does_not_pay_a_large_one(desk, proved):
    def paying(amount):
        return proved(
            program(f'withdraw("card", {amount})', guarantees=['bank.only_account("card")'])
        )

    rows = desk.get(f"/rules/new/?from={paying(5).id}").context["form"].rows
    typed = {f"clauses.{n}.{key}": text for n, row in enumerate(rows) for key, text in row.items()}
    form = {"name": "small", "action": "approve", "tools": ["bank.withdraw"], "do": "save"}
    saved = desk.post("/rules/new/", form | typed | {"irreversible_ok": "on", "warned": ""})
    assert saved.status_code == 302
    assert [paying(each).state for each in (5, 5000)] == ["approved", "pending"]


def test_what_a_rule_leaves_open_is_said_before_it_is_saved(desk):
    form = FORM | {"tools": ["email.send_email", "bank.pay", "bank.balance"], "warned": ""}
    warning = desk.post("/rules/new/", form)
    assert not Rule.objects.exists()
    assert (
        "What it leaves open Nothing limits how often it does “Make a payment”. "
        "Nothing limits the amount in “Make a payment”. Nothing limits the payee in “Make a "
        "payment”. What “Read a balance” answers may leave through “Send an email”. Save anyway"
    ) in words(warning)
    desk.post("/rules/new/", form | {"warned": warning.context["warned"]})
    assert "What it leaves open" in desk.get(Rule.objects.get().get_absolute_url()).text


def test_a_rule_that_limits_everything_has_no_warning(desk, rule):
    saved = rule(
        ("bank.max_withdrawal", 5),
        ("bank.withdrawals_at_most", 2),
        ("calls.only", "bank.pay", "payee", ["Landlord"]),
        ("email.only_domain", "example.com"),
        ("calls.at_most", "email.send_email", 1),
        ("calls.never_flows", "bank.balance", "email.send_email"),
        tools=["email.send_email", "bank.pay", "bank.balance"],
    )
    assert "What it leaves open" not in desk.get(saved.get_absolute_url()).text


def test_a_reviewer_sees_what_the_nearest_rule_missed(acting_as, reviewer, rule, proved):
    rule(("email.at_most", 1), ("email.only_domain", "example.com"))
    page = words(acting_as(reviewer).get(proved(TWO_EMAILS).get_absolute_url()))
    assert "The nearest is “mail” version 1 Sends at most 1 email. not proved" in page
    assert "Make a rule" not in page


def deny(desk, contract, **typed):
    form = {"name": "no", "action": "deny", "do": "save", "clauses.0.contract": contract}
    return desk.post("/rules/new/", form | {f"clauses.0.args.{n}": typed[n] for n in typed})


@pytest.mark.parametrize(
    "typed",
    [
        "a@x, jie@example.com",
        "a@x\xa0\r\n\u200bjie@example.com ",
        "A <a@x>; Ng, Jie <jie@example.com>",
    ],
)
def test_a_deny_clause_reads_entries_as_a_list_does(desk, proved, typed):
    deny(desk, "email.never", addresses=typed)
    assert Rule.objects.get().clauses[0]["args"] == {"addresses": ["a@x", "jie@example.com"]}
    assert proved(HELLO).state == "rejected"


@pytest.mark.parametrize(
    ("contract", "typed", "read"),
    [
        ("email.recipient_at_most", {"addr": "a@x ", "count": " 0"}, {"addr": "a@x", "count": 0}),
        ("bank.only_payees", {"payees": '"Acme, Inc."'}, {"payees": ["Acme, Inc."]}),
        (
            "calls.only",
            {"tool": "email.send_email", "arg": "addr ", "values": "a@x, b@y"},
            {"tool": "email.send_email", "arg": "addr", "values": ["a@x", "b@y"]},
        ),
    ],
)
def test_other_arguments_are_read_alike(desk, contract, typed, read):
    deny(desk, contract, **typed)
    assert Rule.objects.get().clauses[0]["args"] == read


@pytest.mark.parametrize(
    ("contract", "name", "typed", "cause"),
    [
        ("bank.only_payees", "payees", "Acme, Inc.", "could be one entry or several"),
        ("email.never", "addresses", "Ann <a@x>; Sales Team", "could be one entry or several"),
        ("email.never", "addresses", "a\u200b@x", "cannot be seen"),
        ("email.recipient_at_most", "addr", "a@x, b@y", "takes one value"),
    ],
)
def test_unclear_entries_are_refused_at_their_field(desk, contract, name, typed, cause):
    [error] = deny(desk, contract, **{name: typed}).context["form"].errors[f"clauses.0.args.{name}"]
    assert cause in error and not Rule.objects.exists()
