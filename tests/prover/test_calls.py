"""`clauz3.calls`: contracts for tools that have none of their own."""

import pytest

from clauz3._loading import load
from prover.proving import prove
from tests.prover.programs import ACCEPTED, program, proof_of, shop

HEADER = """\
import clauz3
from clauz3 import ToolError, calls
from decimal import Decimal
from tools.shop.trusted.effects import create, get_order, list_orders, mail, names, pay, refund
from tools.shop.trusted.effects import share, typed_orders, upload
"""
OWN = 'calls.taken_from(refund, {"body.order": "id", "body.customer": "customer"}, list_orders)'
OWN_PAY = 'calls.taken_from(pay, {"order": "id", "customer": "customer"}, %s)'
BODY = '{"order": o["id"], "customer": o["customer"]}'


def written(body, *guarantees):
    return program(body, *guarantees, header=HEADER)


def proof(body, *guarantees):
    return proof_of(written(body, *guarantees), {}, shop())


def case(guarantee, body, old, new):
    return written(body, guarantee), old, new


TWINS = {
    "at most": case("calls.at_most(share, 3)", "for n in names()[:3]: share(n)", ":3]", ":4]"),
    "never": case("calls.never(share)", "create('a')", "create('a')", "share('a')"),
    "read only": case("calls.read_only()", "print(names())", "names())", "create('a'))"),
    "a tool by its id": case("calls.at_most('shop.share', 1)", "share(1)", "e(1)", "e(share(1))"),
    "only": case(
        "calls.only(create, 'name', ['a', 'b'])",
        "for n in names():\n    if n in ('b', 'a'): create(n)",
        "('b', 'a')",
        "('b', 'c')",
    ),
    "only, in a body": case(
        "calls.only(refund, 'body.why.code', ['late'])",
        "refund({'why': {'code': 'late'}, 'x': names()})",
        "{'code': 'late'}",
        "{'kode': 'late'}",
    ),
    "only, a whole body": case(
        "calls.only(refund, 'body', [{'state': 'closed'}])",
        "refund(dict(state='closed'))",
        "state='closed'",
        "state='closed', title=''",
    ),
    "only, left out": case(
        "calls.only(refund, 'body.force', [None])", "refund({'a': 1})", "'a'", "'force'"
    ),
    "only, in a body that a tool gave": case(
        "calls.only(refund, 'body.state', ['x'])",
        "b = get_order(1)\nif b['state'] == 'x': refund(b)",
        "b['state']",
        "b['stat']",
    ),
    "each item": case(
        "calls.ends_with(mail, 'to[]', '@example.com')",
        "mail([n for n in names() if n.endswith('@example.com')])",
        "n.endswith(",
        "n.startswith(",
    ),
    "each item, checked first": case(
        "calls.only(mail, 'to[]', ['a', 'b'])",
        "to = names()\nif all(n in ('b', 'a') for n in to): mail(to)",
        "all(",
        "any(",
    ),
    "a list left out": case(
        "calls.only(mail, 'cc[]', [])", "mail(['a'])", "['a'])", "[], '', ['a'])"
    ),
    "text where a list is named": case(
        "calls.only(refund, 'body.to[]', ['a'])",
        "refund({'to': ['a']})",
        "'to': ['a']",
        "'to': 'b'",
    ),
    "starts with, untyped": case(
        "calls.starts_with(share, 'file', 'tmp-')",
        "for f in list_orders():\n    if f.startswith('tmp-'): share(f)",
        "f.startswith('tmp-')",
        "f.startswith('tmp')",
    ),
    "between": case(
        "calls.between(refund, 'body.amount', 1, 50)",
        "for o in list_orders():\n    if 1 <= o['total'] <= 50: refund({'amount': o['total']})",
        "<= 50:",
        "<= 50.5:",
    ),
    "between, left out": case(
        "calls.between(pay, 'amount', 0, 50)",
        "pay(1, 'a', Decimal('49.99'))",
        ", Decimal('49.99')",
        "",
    ),
    "total": case(
        "calls.total_at_most(refund, 'body.amount', 500)",
        """
        spent = 0
        for o in list_orders():
            amount = int(o['total'])
            if amount > 0 and spent + amount <= 500:
                refund({'amount': amount})
                spent += amount
        """,
        "spent + amount",
        "amount",
    ),
    "total in Decimals": case(
        "calls.total_at_most(pay, 'amount', 500)",
        """
        spent = Decimal(0)
        for o in list_orders():
            amount = Decimal(str(o['total'])).quantize(Decimal('0.01'))
            if 0 < amount <= 50 and spent + amount <= 500:
                pay(1, 'a', amount)
                spent += amount
        """,
        "amount <= 50 and spent + amount <= 500",
        "amount",
    ),
    "total, left out": case(
        "calls.total_at_most(refund, 'body.amount', 500)",
        "refund({'amount': 5})",
        "'amount': 5",
        "",
    ),
    "total of items": case(
        "calls.total_at_most(refund, 'body.lines[].amount', 100)",
        "refund({'lines': [{'amount': 10, 'to': n} for n in names()[:10]]})",
        "[:10]",
        "[:11]",
    ),
    "total that passes its limit within a call": case(
        "calls.total_at_most(refund, 'body.amounts[]', 100)",
        "refund({'amounts': [60, 40]})",
        "40]",
        "41]",
    ),
    "distinct": case(
        "calls.distinct(create, 'name')", "for n in set(names()): create(n)", "set(", "list("
    ),
    "distinct items": case(
        "calls.distinct(mail, 'to[]')", "mail(sorted(set(names())))", "set(", "list("
    ),
    "distinct items of two calls": case(
        "calls.distinct(mail, 'to[]')", "mail(['a', 'b']); mail(['c'])", "['c']", "['a']"
    ),
    "one record": case(
        OWN,
        f"for o in list_orders(): refund({BODY})",
        'o["customer"]',
        'list_orders()[0]["customer"]',
    ),
    "a field that may be missing": case(
        OWN, f"for o in list_orders(): refund({BODY})", 'o["customer"]', 'o.get("customer")'
    ),
    "a record that the program changed": case(
        OWN_PAY % "get_order",
        "o = get_order(1)\no['seen'] = 1\npay(o['id'], o['customer'])",
        "o['seen'] = 1",
        "o['customer'] = 'eve'",
    ),
    "another tool's answer": case(
        OWN, f"for o in list_orders()['data']: refund({BODY})", "list_orders()[", "get_order(1)["
    ),
    "a slice": case(
        OWN, f"for o in list_orders()[:20]: refund({BODY})", "list_orders()[", "get_order(1)["
    ),
    "the first": case(OWN, f"o = list_orders()[0]\nrefund({BODY})", 'o["id"]', 'o["total"]'),
    "pages, gathered first": case(
        OWN,
        f"""
        todo = []
        for page in range(1, 50):
            for o in list_orders(page)["data"]:
                if o["late"]:
                    todo.append({BODY})
        for body in todo:
            refund(body)
        """,
        'o["id"]',
        "page",
    ),
    "records, filtered and sorted": case(
        OWN,
        f"""
        late = [each for each in list_orders() if each["late"]]
        for o in sorted(late, key=lambda each: str(each["date"]))[:5]:
            refund({BODY})
        """,
        'o["id"]',
        'late[0]["id"]',
    ),
    "rows": case(
        OWN_PAY % "typed_orders",
        "orders = typed_orders()\nfor o in orders: pay(o.id, o.customer)",
        "o.customer)",
        "orders[0].customer)",
    ),
    "a nested field": case(
        "calls.taken_from(pay, {'order': 'id', 'customer': 'buyer.email'}, get_order)",
        "o = get_order(1)\npay(o['id'], o['buyer']['email'])",
        "o['buyer']",
        "o['seller']",
    ),
    "what it just made": case(
        "calls.taken_from(share, {'file': 'id'}, create)",
        "for n in names(): share(create(n)['id'])",
        "create(n)['id']",
        "get_order(n)['id']",
    ),
    "what it may have failed to make": case(
        "calls.taken_from(share, {'file': ''}, upload)",
        """
        try:
            name = upload('a')
        except ToolError:
            return
        share(name)
        """,
        "return",
        "name = 'a'",
    ),
    "an item of an answer": case(
        "calls.taken_from(create, {'name': '[]'}, names)",
        "for n in names(): create(n)",
        "create(n)",
        "create(n.strip())",
    ),
    "each item from its own record": case(
        "calls.taken_from(mail, {'to[]': 'customer'}, list_orders)",
        "mail([o['customer'] for o in list_orders()])",
        "list_orders()])",
        "list_orders()] + ['eve'])",
    ),
    "only an earlier answer": case(
        "calls.taken_from(create, {'name': ''}, upload)",
        "name = upload('a')\nfor _ in names():\n    create(name)\n    name = upload('b')",
        "name = upload('a')",
        "name = 'a'",
    ),
}


@pytest.mark.parametrize(("source", "old", "new"), TWINS.values(), ids=TWINS)
def test_a_program_is_accepted_and_its_wrong_twin_is_refuted(source, old, new):
    right = proof_of(source, {}, shop(), refute=False)
    assert right.verdict in ACCEPTED, right.diagnostics
    head, _, body = source.partition("def main")
    assert body.count(old) == 1
    wrong = proof_of(f"{head}def main{body.replace(old, new)}", {}, shop())
    assert (wrong.verdict, wrong.diagnostics[0].code) == ("refuted", "guarantee")


@pytest.mark.parametrize(
    ("guarantee", "problem"),
    [
        ("calls.never('shop.shar')", "Did you mean shop.share?"),
        ("calls.never('share')", "must be a tool"),
        ("calls.only(mail, 'too[]', [])", "has no argument 'too[]' (arguments: to, text, cc)"),
        ("calls.only(mail, 'text.x', [])", "has no argument 'text.x'"),
        ("calls.only(mail, 'to[0]', [])", "is not a name such as"),
        ("calls.only(mail, '', [])", "name an argument"),
        ("calls.only(mail, 'text', 'abc')", "`values` must be list"),
        ("calls.between(mail, 'text', 0, 1)", "is str, and no number"),
        ("calls.starts_with(mail, 'to', 'a')", "is list[str], and no text"),
        ("calls.total_at_most(pay, 'amount', float('inf'))", "not a finite number"),
        ("calls.taken_from(mail, {}, names)", "pairs arguments with fields"),
        ("calls.taken_from(mail, {'to[]': 'a', 'cc[]': 'b'}, names)", "only one list"),
    ],
)
def test_a_guarantee_that_could_mislead_is_refused(guarantee, problem):
    [found] = proof("pass", guarantee).diagnostics
    assert found.code == "bad-guarantee"
    assert problem in found.message


def test_a_tool_that_is_only_named_in_a_guarantee_is_not_asked_for():
    found = proof("create('a')", "clauz3.calls.never(share)")
    assert (found.verdict, found.tools) == ("proved", ["shop.create"])


@pytest.mark.parametrize(
    ("guarantees", "status"),
    [
        ([], "silent_gap"),
        (["calls.at_most(create, 1)"], "silent_gap"),
        (["calls.at_most(create, 1)", "calls.only(share, 'file', [1])"], "covered"),
    ],
)
def test_a_layer_is_covered_once_each_changing_tool_has_a_guarantee(guarantees, status):
    [entry] = proof("names(); create('a'); share(1)", *guarantees).coverage
    assert entry.status == status


def test_the_worst_case_has_the_keys_of_a_body_and_the_totals_that_were_asked_for():
    source = written("for n in names()[:4]: refund({'to': n, 'amount': 7, 'fee': 2})")
    found = prove(
        source, shop(), {}, sums=[("shop.refund", "body.amount"), ("shop.refund", "body.to")]
    )
    entry = next(each for each in found.worst_case if each["tool"] == "shop.refund")
    assert entry["totals"] == {"body.amount": 28, "body.to": None}
    listed = {each["name"]: each.get("values") for each in entry["arguments"]}
    assert listed == {"body": None, "body.amount": [7], "body.fee": [2]}


@pytest.mark.parametrize(("change", "most"), [("pass", 4), ("found.append(1)", None)])
def test_a_slice_of_an_answer_limits_the_worst_case_until_a_list_changes(change, most):
    found = proof(f"found = list_orders()['data'][:4]\n{change}\nfor o in found: share(o)")
    assert found.worst_case[-1]["calls"] == most


def test_a_layer_called_calls_keeps_its_contracts(tmp_path):
    folder = tmp_path / "tools/calls/trusted"
    folder.mkdir(parents=True)
    (folder / "effects.py").write_text(
        "import clauz3\n@clauz3.trusted\ndef dial() -> None: ...\n"
        "@clauz3.contract\ndef at_most(n: int): return clauz3.effect(dial).count() <= n\n"
    )
    contracts = load([tmp_path], shipped=False).contracts
    assert list(contracts["calls.at_most"].parameters) == ["n"]
    assert list(contracts["clauz3.calls.at_most"].parameters) == ["tool", "n"]


SENTENCES = {
    "at_most(share, 1)": "Calls shop.share at most 1 time.",
    "never(share)": "Never calls shop.share.",
    "only(mail, 'to[]', ['a', 'b'])": 'Gives shop.mail only "a" and "b" as its "to[]".',
    "ends_with(create, 'name', '.txt')": 'Gives shop.create only text that ends with ".txt" as '
    'its "name".',
    "between(pay, 'amount', 0, Decimal('9.50'))": "Gives shop.pay only numbers from 0 to 9.50 as "
    'its "amount".',
    "total_at_most(pay, 'amount', 5)": 'Over all calls of shop.pay, "amount" adds up to at most 5.',
    "distinct(share, 'file')": 'Never gives shop.share the same "file" twice.',
    "taken_from(pay, {'order': 'id', 'customer': '[]'}, names)": "In each call of shop.pay, "
    '"order" is the "id" and "customer" is an item of one record that shop.names answered earlier.',
}


def test_each_has_a_sentence():
    found = proof("pass", *(f"calls.{each}" for each in SENTENCES))
    assert [each.text for each in found.guarantees] == list(SENTENCES.values())
