import pytest

from clauz3._contracts.json_form import Entries, guarantee_of
from prover.comparing import entails
from tests.prover.programs import shipped, shop

MAIL, BOTH = ["email.send_email"], ["email.send_email", "bank.withdraw"]
R = "shop.refund"


def answer(given, goal, tools, layers):
    lists = {"book": Entries.of(f"{n}@example.com" for n in range(500))}

    def made(name, *args):
        named = layers.contracts[name].signature.bind(*args).arguments
        return guarantee_of({"contract": name, "args": dict(named)}, layers, lists)

    return entails([made(*each) for each in given], [made(*goal)], tools, layers)


@pytest.mark.parametrize(
    ("given", "goal", "tools", "expected"),
    [
        ([("email.at_most", 3)], ("email.at_most", 5), MAIL, True),
        ([("email.at_most", 5)], ("email.at_most", 3), MAIL, False),
        ([("email.at_most", 3)], ("calls.at_most", "email.send_email", 3), MAIL, True),
        ([("email.only", ["a@x.org"])], ("email.only", ["a@x.org", "b@x.org"]), MAIL, True),
        ([("email.only", ["a@x.org", "b@x.org"])], ("email.only", ["a@x.org"]), MAIL, False),
        ([("email.only", ["a@x.org"])], ("email.only_domain", "x.org"), MAIL, True),
        ([("email.only", ["7@example.com"])], ("email.only", {"$list": "book"}), MAIL, True),
        ([("email.only", {"$list": "book"})], ("email.only", ["7@example.com"]), MAIL, False),
        ([("email.at_most", 1)], ("bank.max_spend", 5), MAIL, True),
        ([("email.at_most", 1)], ("bank.max_spend", 5), BOTH, False),
        ([("bank.max_spend", 50)], ("bank.max_spend", 500), BOTH, True),
        ([("bank.max_spend", 500)], ("bank.max_spend", 50), BOTH, False),
        ([("email.unique_recipients",)], ("email.unique_recipients",), MAIL, True),
        ([("email.at_most", 2)], ("email.unique_recipients",), MAIL, False),
        ([("email.at_most", 1)], ("email.unique_recipients",), MAIL, None),  # true, and not shown
        (
            [("email.only", ["a@x.org"]), ("email.never", ["a@x.org"])],
            ("calls.never", "email.send_email"),
            MAIL,
            True,
        ),
        ([], ("calls.never_flows", "db.query", "email.send_email"), MAIL, True),
        ([], ("calls.never_flows", "bank.withdraw", "email.send_email"), BOTH, None),
    ],
)
def test_over_the_shipped_layers(given, goal, tools, expected):
    assert answer(given, goal, tools, shipped()) is expected


EACH, TEN = ("calls.between", R, "body.amount", 0, 50), ("calls.at_most", R, 10)


@pytest.mark.parametrize(
    ("given", "goal", "expected"),
    [
        ([EACH, TEN], ("calls.total_at_most", R, "body.amount", 500), True),
        ([EACH, TEN], ("calls.total_at_most", R, "body.amount", 499), False),
        ([TEN], ("calls.total_at_most", R, "body.amount", 500), False),
        (
            [("calls.total_at_most", R, "body.amount", 5)],
            ("calls.total_at_most", R, "body.amount", 6),
            True,
        ),
        ([("calls.only", R, "body.to[]", ["a"])], ("calls.only", R, "body.to[]", ["a", "b"]), True),
        (
            [("calls.only", R, "body.to[]", ["a", "b"])],
            ("calls.only", R, "body.to[]", ["a"]),
            False,
        ),
        ([("calls.only", R, "body.to[]", ["a"])], ("calls.only", R, "body.cc[]", ["a"]), False),
        ([EACH], ("calls.read_only",), False),
    ],
)
def test_over_a_body(given, goal, expected):
    assert answer(given, goal, [R], shop()) is expected
