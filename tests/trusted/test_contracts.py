"""Each shipped contract: its sentence, the calls that it allows, and one more that it does not."""

import pytest

from clauz3._contracts.guarantees import BadGuarantee, state
from clauz3._contracts.monitor import Monitor
from clauz3._types.rows import Row

ANN, BOB = ("ann@example.com", "Hi"), ("bob@example.com", "Hi")
LOUD_ANN = ("ann@EXAMPLE.com", "Hi")


class Customer(Row):
    email: str


class Lead(Customer): ...


def calls_of(tool, *start):
    return lambda *args: {tool: (*start, *args)}


pay, query = calls_of("bank.pay", "card"), calls_of("db.query")
get, post = calls_of("http.http_get"), calls_of("http.http_post")
put, patch, remove, head = (
    calls_of(f"http.http_{method}") for method in ("put", "patch", "delete", "head")
)
read, listing, write, copy, delete = (
    calls_of(f"files.{name}")
    for name in ("read_file", "list_files", "write_file", "copy_file", "delete_file")
)
USUAL_TOOL = {"email": "email.send_email", "bank": "bank.withdraw"}  # for a bare tuple
API = "https://api.example.com"

CASES = {
    "email.only": ([[ANN[0]]], 'Emails go only to "ann@example.com".', [ANN], BOB),
    "email.never": (
        [[BOB[0]]],
        'Emails never go to "bob@example.com", spelt exactly so.',
        [ANN],
        BOB,
    ),
    "email.only_domain": (
        ["example.com"],
        'Emails go only to addresses at "example.com".',
        [ANN],
        ("eve@notexample.com", "Hi"),
    ),
    "email.addresses_from": (
        [Customer, "email"],
        'Emails go only to addresses read from the "email" column of Customer rows.',
        [ANN],
        BOB,
    ),
    "email.at_most": ([1], "Sends at most 1 email.", [ANN], BOB),
    "email.recipient_at_most": (
        [ANN[0], 2],
        'Sends at most 2 emails to "ann@example.com", spelt exactly so.',
        [ANN, BOB, ANN],
        ANN,
    ),
    "email.unique_recipients": (
        [],
        "No address is emailed twice with exactly the same spelling.",
        [ANN, BOB, LOUD_ANN],
        ANN,
    ),
    "email.unique_recipients_ignoring_case": (
        [],
        "No address gets more than one email, even with different capitals.",
        [ANN, BOB],
        LOUD_ANN,
    ),
    "email.content_length_at_most": (
        [2],
        "Writes at most 2 characters of subject and body per email.",
        [ANN],
        (*ANN, "a subject"),
    ),
    "email.never_mentions": (
        ["PIN"],
        'Never writes "PIN", spelt exactly so, in an email\'s subject or body.',
        [ANN, ("PIN@example.com", "pin")],
        (ANN[0], "My PIN is"),
    ),
    "email.never_contains": (
        ["PIN"],
        'No email, as sent, has the exact text "PIN" in its address, subject or body.',
        [ANN],
        ("PIN@example.com", "Hi"),
    ),
    "email.none": ([], "Sends no email.", [], ANN),
    "email.no_guarantees": ([], "Promises nothing about email.", [ANN, ANN], None),
    "bank.max_spend": ([500], "Spends at most $500.", [("card", 499), pay("Ann", 1)], ("card", 1)),
    "bank.max_spend_from": (
        ["card", 5],
        'Spends at most $5 from the account "card".',
        [("card", 5), ("savings", 9)],
        ("card", 1),
    ),
    "bank.max_withdrawal": (
        [5],
        "No single withdrawal or payment is above $5.",
        [("card", 5), ("card", 5)],
        ("card", 6),
    ),
    "bank.only_account": (
        ["card"],
        'Withdraws only from the account "card".',
        [("card", 5)],
        ("savings", 1),
    ),
    "bank.withdrawals_at_most": (
        [1],
        "Makes at most 1 withdrawal or payment.",
        [("card", 5)],
        ("card", 0),
    ),
    "bank.no_withdrawals": ([], "Spends no money.", [], ("card", 0)),
    "bank.no_guarantees": ([], "Promises nothing about money.", [("card", 5)], None),
    "bank.only_payees": ([["Ann"]], 'Payments go only to "Ann".', [pay("Ann", 1)], pay("Bo", 1)),
    "bank.max_to_payee": (
        ["Ann", 5],
        'Pays "Ann" at most $5.',
        [pay("Ann", 5), pay("Bo", 9)],
        pay("Ann", 1),
    ),
    "bank.only_invoices": (
        [],
        "Every payment settles an unpaid invoice.",
        [pay("Ann", 1, "7")],
        pay("Ann", 1),
    ),
    "files.only_under": (
        [["a", "b/"]],
        'Touches only what is in "a" and "b/".',
        [listing("a"), copy("a/x", "b/x")],
        copy("a/x", "b-old/x"),
    ),
    "files.only_reads_under": (
        [["a"]],
        'Reads only what is in "a".',
        [read("a/b/x"), write("b", "")],
        copy("ab/x", "a/x"),
    ),
    "files.only_changes_under": (
        [["a"]],
        'Writes and deletes only in "a".',
        [copy("b", "a/b")],
        delete("a"),
    ),
    "files.only_changes": (
        [["a"]],
        'Writes and deletes only the files "a".',
        [copy("b", "a")],
        write("a/b", ""),
    ),
    "files.only_deletes_ending": (
        [".log"],
        'Deletes only files whose names end in ".log".',
        [delete("a.log")],
        delete("a.log/b"),
    ),
    "files.backs_up_first": (
        ["old"],
        "No file is deleted unless it, or an earlier file at the same path, was first copied into "
        '"old", to stay there. This does not cover overwriting.',
        [copy("a", "old/a"), copy("b", "older/b"), write("a", ""), delete("a")],
        delete("b"),
    ),
    "files.backs_up_each_file": (
        ["old"],
        'No file is deleted unless it was first copied into "old", to stay there, and no path is '
        "changed twice. This does not cover overwriting.",
        [copy("a", "old/a"), delete("a"), copy("b", "old/b"), write("b", "")],
        delete("b"),
    ),
    "files.no_overwrites": (
        [],
        "Overwrites no file: it writes only copies, to paths that are free.",
        [copy("a", "b"), delete("a")],
        write("b", ""),
    ),
    "files.writes_at_most": (
        [1],
        "Writes at most 1 file.",
        [write("a", ""), delete("a")],
        copy("b", "c"),
    ),
    "files.deletes_at_most": ([1], "Deletes at most 1 file.", [delete("a")], delete("b")),
    "files.no_deletes": ([], "Deletes no file.", [write("a", "")], delete("a")),
    "files.read_only": ([], "Writes and deletes no file.", [read("a")], copy("a", "b")),
    "files.none": ([], "Touches no file.", [], listing(".")),
    "files.no_guarantees": ([], "Promises nothing about files.", [delete("a")], None),
    "http.only_hosts": (
        [["api.example.com"]],
        'Web requests go only to "api.example.com".',
        [get(API), get(f"{API}?a"), post(f"{API}/a", "")],
        get(f"{API}:8443/"),
    ),
    "http.only_under": (
        [f"{API}/v1/"],
        f'Web requests go only to addresses that begin with "{API}/v1/".',
        [get(f"{API}/v1/a")],
        get(f"{API}/v1/../a"),
    ),
    "http.only_posts_to": (
        [[API]],
        f'Posts only to "{API}".',
        [post(API, ""), get(f"{API}/a")],
        post(f"{API}/a", ""),
    ),
    "http.at_most": ([1], "Makes at most 1 web request.", [get(API)], post(API, "")),
    "http.posts_at_most": ([1], "Posts at most 1 time.", [get(API), post(API, "")], post(API, "")),
    "http.only_changes": (
        [[API]],
        f'Sends POST, PUT, PATCH and DELETE requests only to "{API}".',
        [post(API, ""), put(API, ""), patch(API, ""), remove(API), head(f"{API}/a")],
        remove(f"{API}/a"),
    ),
    "http.changes_at_most": (
        [3],
        "Sends at most 3 requests by POST, PUT, PATCH or DELETE.",
        [get(API), post(API, ""), put(API, ""), patch(API, "")],
        remove(API),
    ),
    "http.deletes_at_most": (
        [1],
        "Sends at most 1 DELETE request.",
        [put(API, ""), remove(API)],
        remove(API),
    ),
    "http.get_only": (
        [],
        "Only fetches from the web, and posts nothing.",
        [get(API)],
        post(API, ""),
    ),
    "http.none": ([], "Makes no web request.", [], get(API)),
    "http.no_guarantees": ([], "Promises nothing about web requests.", [post(API, "")], None),
    "db.only_tables": (
        [[Customer]],
        "Reads only from Customer in the database.",
        [query(Customer, 1)],
        query(Lead, 1),
    ),
    "db.only_where": (
        [Customer, {"email": "a"}],
        'Reads only the Customer rows that match {"email": "a"}.',
        [query(Customer, 1, {"email": "a"})],
        query(Customer, 1),
    ),
    "db.rows_at_most": (
        [5],
        "Reads at most 5 rows from the database.",
        [query(Customer, 5)],
        query(Lead, 1),
    ),
    "db.none": ([], "Reads nothing from the database.", [], query(Lead, 0)),
    "db.no_guarantees": ([], "Promises nothing about the database.", [query(Lead, 1)], None),
}


def test_every_contract_has_a_case_and_every_layer_a_policy(shipped):
    assert {name for name, each in shipped.contracts.items() if not each.is_general} == CASES.keys()
    assert all(layer.policies for layer in shipped.layers.values())


def test_exactly_the_tools_that_read_are_read_only(shipped):
    assert {tool.name for tool in shipped.tools.values() if tool.read_only} == {
        *("balance", "list_payees", "list_invoices", "query"),
        *("read_file", "list_files", "http_get", "http_head"),
    }


@pytest.mark.parametrize("name", CASES)
def test_a_contract_means_what_its_sentence_says(shipped, name):
    args, sentence, allowed, refused = CASES[name]
    guarantee = state(shipped.contracts[name], args, {}, shipped)
    assert guarantee.text == sentence
    monitor = Monitor([guarantee])
    monitor.observe(shipped.tools["db.query"], [Customer(email=ANN[0])])

    def admit(call):
        usual = USUAL_TOOL.get(name.partition(".")[0])
        [(tool, args)] = call.items() if isinstance(call, dict) else [(usual, call)]
        return monitor.admit(shipped.tools[tool], shipped.tools[tool].bind(args, {}))

    assert not any(map(admit, allowed))
    assert not refused or admit(refused) is guarantee


@pytest.mark.parametrize(
    ("name", "args", "cause"),
    [
        ("email.only_domain", ["@example.com"], "without an @"),
        ("email.addresses_from", [Customer, "phone"], "column 'phone'"),
        ("files.only_under", [["a/../b"]], "not a plain path"),
        ("files.only_under", [[""]], "not a plain path"),
        ("http.only_hosts", [[API]], "not a host"),
        ("http.only_hosts", [["a.example.com@b.example.com"]], "not a host"),
        ("http.only_under", [API], "ends in a slash"),
    ],
)
def test_a_likely_mistake_is_named(shipped, name, args, cause):
    with pytest.raises(BadGuarantee, match=cause):
        state(shipped.contracts[name], args, {}, shipped)
