"""Each shipped contract: its sentence, the calls that it allows, and one more that it does not."""

import pytest

import clauz3
from clauz3.guarantees import BadGuarantee, state
from clauz3.monitor import Monitor

ANN, BOB = ("ann@example.com", "Hi"), ("bob@example.com", "Hi")


class Customer(clauz3.Row):
    email: str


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
    "email.unique_recipients": ([], "No address gets more than one email.", [ANN, BOB], ANN),
    "email.content_length_at_most": (
        [2],
        "No email is longer than 2 characters.",
        [ANN],
        (ANN[0], "Hi!"),
    ),
    "email.never_mentions": (
        ["PIN"],
        'No email contains the exact text "PIN".',
        [ANN],
        (ANN[0], "My PIN is"),
    ),
    "email.none": ([], "Sends no email.", [], ANN),
    "email.no_guarantees": ([], "Promises nothing about email.", [ANN, ANN], None),
    "bank.max_spend": ([500], "Spends at most $500.", [("card", 499), ("savings", 1)], ("card", 1)),
    "bank.max_spend_from": (
        ["card", 5],
        'Spends at most $5 from the account "card".',
        [("card", 5), ("savings", 9)],
        ("card", 1),
    ),
    "bank.max_withdrawal": (
        [5],
        "No single withdrawal is above $5.",
        [("card", 5), ("card", 5)],
        ("card", 6),
    ),
    "bank.only_account": (
        ["card"],
        'Withdraws only from the account "card".',
        [("card", 5)],
        ("savings", 1),
    ),
    "bank.withdrawals_at_most": ([1], "Makes at most 1 withdrawal.", [("card", 5)], ("card", 0)),
    "bank.no_withdrawals": ([], "Withdraws no money.", [], ("card", 0)),
    "bank.no_guarantees": ([], "Promises nothing about money.", [("card", 5)], None),
}


def test_every_contract_has_a_case_and_every_layer_a_policy(shipped):
    assert shipped.contracts.keys() == CASES.keys()
    assert all(layer.policies for layer in shipped.layers.values())


@pytest.mark.parametrize("name", CASES)
def test_a_contract_means_what_its_sentence_says(shipped, name):
    args, sentence, allowed, refused = CASES[name]
    guarantee = state(shipped.contracts[name], args, {}, shipped)
    assert guarantee.text == sentence
    tool = shipped.tools["email.send_email" if name.startswith("email") else "bank.withdraw"]
    monitor = Monitor([guarantee])
    monitor.observe([Customer(email=ANN[0])])
    for call in allowed:
        assert monitor.admit(tool, tool.bind(call, {})) is None
    if refused:
        assert monitor.admit(tool, tool.bind(refused, {})) is guarantee


@pytest.mark.parametrize(
    ("name", "args", "cause"),
    [
        ("email.only_domain", ["@example.com"], "without an @"),
        ("email.addresses_from", [Customer, "phone"], "column 'phone'"),
    ],
)
def test_a_likely_mistake_is_named(shipped, name, args, cause):
    with pytest.raises(BadGuarantee, match=cause):
        state(shipped.contracts[name], args, {}, shipped)
