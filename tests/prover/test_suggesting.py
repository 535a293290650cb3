import functools

import pytest

from clauz3._loading import load
from prover import suggesting, supervised
from tests.prover.programs import shop

shipped = functools.cache(load)


@pytest.mark.parametrize(
    ("tools", "body", "expected"),
    [
        (
            "email.trusted.effects import send_email",
            "for each in ['b@x.org', 'a@x.org']: send_email(each, 'Hi')",
            ['only(["a@x.org", "b@x.org"])', "unique_recipients()"],
        ),
        (
            "bank.trusted.effects import balance, pay, withdraw",
            "withdraw('card', min(balance('a'), 40)); pay('card', 'Ann', 2)",
            ["max_spend(42)", 'only_account("card")', 'only_payees(["Ann"])'],
        ),
        (
            "files.trusted.effects import copy_file, list_files",
            "for name in list_files('in'): copy_file(f'in/{name}', f'out/{name}')",
            ['only_under(["in/", "out/"])'],
        ),
        (
            "http.trusted.effects import http_get",
            "http_get('https://a.example/b/' + http_get('https://a.example/c'))",
            ['only_hosts(["a.example"])', "at_most(2)"],
        ),
    ],
)
def test_pasting_the_suggestions_closes_the_gaps(tools, body, expected):
    top, main = f"from tools.{tools}\n", f"def main():\n    {body}\n"
    found = suggesting.suggest(top + main, shipped(), None, supervised.prove(top + main, shipped()))
    assert [each["decorator"].partition("_contracts.")[2][:-1] for each in found] == expected
    added = [line for each in found for line in each["imports"]] + [e["decorator"] for e in found]
    proof = supervised.prove(top + "\n".join([*added, main]), shipped())
    assert (proof["verdict"], {each["status"] for each in proof["coverage"]}) == (
        "proved",
        {"covered"},
    )


def test_nothing_false_is_suggested_and_the_programs_own_import_is_used():
    source = (
        "import clauz3\nfrom tools.bank.trusted import contracts as money, effects\n"
        "def main():\n    effects.withdraw('card', effects.balance('card'))\n"
    )
    [found] = suggesting.suggest(source, shipped(), None, supervised.prove(source, shipped()))
    assert (found["decorator"], found["imports"]) == (
        '@clauz3.guarantee(money.only_account("card"))',
        [],
    )


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("names()", ["read_only()"]),
        (
            "for n in names()[:3]: refund({'to': 'id-' + n, 'amount': min(len(n), 9)})",
            [
                'at_most("shop.refund", 3)',
                'starts_with("shop.refund", "body.to", "id-")',
                'between("shop.refund", "body.amount", 0, 9)',
            ],
        ),
    ],
)
def test_a_layer_with_no_contracts_gets_those_for_any_tool(body, expected):
    top, main = (
        "from tools.shop.trusted.effects import names, refund\n",
        f"def main():\n    {body}\n",
    )
    found = suggesting.suggest(top + main, shop(), None, supervised.prove(top + main, shop()))
    assert [each["decorator"].partition("(calls.")[2][:-1] for each in found] == expected
    added = [*found[0]["imports"], *(each["decorator"] for each in found)]
    proof = supervised.prove("\n".join([top, *added, main]), shop())
    assert (proof["verdict"], proof["coverage"][0]["status"]) == ("proved", "covered")
