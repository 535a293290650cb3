"""Guarantees over dates, Decimals and enums, and over calls that fail."""

from datetime import date
from decimal import Decimal

import pytest

from clauz3._contracts.guarantees import BadGuarantee, Guarantee, state
from clauz3._contracts.json_form import BadArgument, clause_of, guarantee_of
from clauz3._contracts.monitor import Monitor
from tests.clauz3.layers import shop

LAYER = """
import enum
from datetime import date
from decimal import Decimal
import clauz3
from clauz3 import contract, effect, fluent

Open = fluent.fluent("open", value=bool, initial=False)
Speed = enum.Enum("Speed", {"SLOW": "slow", "FAST": "fast"}, module=__name__)

class Person(clauz3.Row):
    tags: list[str]

class Team(clauz3.Row):
    people: list[Person]

@clauz3.trusted
def pay(amount: Decimal): ...
@clauz3.trusted
def note(amount: Decimal): ...
@clauz3.trusted
def tag(tags: list[str]): ...
@clauz3.trusted
@fluent.effect(lambda door, to: Open.set(door, to))
def move(door: str, to: bool): ...

Pay, Note = effect(pay).where(lambda e: True), effect(note).where(lambda e: True)

@contract
def at_most(limit: Decimal): return Pay.sum(lambda e: e.amount) <= limit
@contract
def at_least(limit: Decimal): return Pay.sum(lambda e: e.amount) >= limit
@contract
def once(): return Pay.distinct(lambda e: e.amount)
@contract
def noted_first(): return Pay.preceded_by(Note)
@contract
def noted(): return Pay.shares_value(Note, lambda e: e.amount)
@contract
def shut(): return Open.final["a"] == False
@contract
def only_a_open(): return Open.final.all(lambda s: s.key == "a" or not s.value)
@contract
def known_tags():
    column = Person.tags
    return effect(tag).all(lambda e: e.tags == column)
@contract(description="Up to {limit} by {day}, {speeds}.")
def terms(limit: Decimal, day: date, speeds: list[Speed]): return at_most(limit)
"""


@pytest.fixture(scope="module")
def layers(tmp_path_factory):
    return shop(tmp_path_factory.mktemp("layers"), effects=LAYER)


def outcome(layers, promise, calls, answer=None):
    """Both are written as Python. A call whose name ends in `_fails` raises ToolError."""
    contract, *args = eval(promise, {"D": Decimal})
    monitor = Monitor([state(layers.contracts[f"shop.{contract}"], args, {}, layers)])
    monitor.observe(next(iter(layers.tools.values())), answer)
    for call in calls.split("; "):
        name, _, given = call.partition("(")
        tool = layers.tools["shop." + name.removesuffix("_fails")]
        arguments = tool.bind(eval(f"[{given[:-1]}]", {"D": Decimal}), {})
        if monitor.admit(tool, arguments):
            return "refused"
        if name.endswith("_fails"):
            monitor.failed(tool, arguments)
    return "unmet" if monitor.unmet() else "met"


@pytest.mark.parametrize(
    ("promise", "calls", "expected"),
    [
        ("'at_most', D('0.3')", "pay(D('0.1')); pay(D('0.2'))", "met"),
        ("'at_most', 10**30", "pay(10**30); pay(D('1e-18'))", "refused"),
        ("'at_most', 5", "pay_fails(3); pay(3)", "refused"),
        ("'at_most', 5", "pay(-3); pay(8)", "met"),
        ("'at_most', 5", "pay_fails(-3); pay(8)", "refused"),
        ("'at_least', 5", "pay(5); pay_fails(5)", "met"),
        ("'at_least', 5", "pay(4); pay_fails(5)", "unmet"),
        ("'at_least', 5", "pay(5); pay_fails(-1)", "unmet"),
        ("'once',", "pay_fails(1); pay(1)", "refused"),
        ("'noted_first',", "note_fails(1); pay(1)", "refused"),
        ("'noted_first',", "note(1); note_fails(1); pay(1)", "met"),
        ("'noted',", "note(1); pay(1)", "met"),
        ("'noted',", "note_fails(1); pay(1)", "unmet"),
        ("'noted',", "note(1); pay_fails(1)", "unmet"),
        ("'shut',", "move_fails('a', False)", "unmet"),
        ("'shut',", "move_fails('a', True); move('a', False); move_fails('b', True)", "met"),
        ("'only_a_open',", "move_fails('a', True)", "met"),
        ("'only_a_open',", "move_fails('b', False)", "unmet"),
    ],
)
def test_what_a_call_counts_toward(layers, promise, calls, expected):
    assert outcome(layers, promise, calls) == expected


@pytest.mark.parametrize(("call", "expected"), [("tag(['a'])", "met"), ("tag([])", "refused")])
def test_a_column_may_hold_lists_and_be_in_a_nested_row(layers, call, expected):
    team = layers.row_named("Team")(people=[layers.row_named("Person")(tags=["a"])])
    assert outcome(layers, "'known_tags',", call, team) == expected


def test_a_decimal_is_totalled(layers):
    assert layers.totalled(layers.tools["shop.pay"]) == ["amount"]


TERMS = {"limit": "19.90", "day": "2030-01-31", "speeds": ["slow"]}


def test_arguments_keep_their_meaning_in_a_rule_and_in_a_receipt(layers):
    made = guarantee_of({"contract": "shop.terms", "args": TERMS}, layers, {})
    assert made.text == "Up to 19.90 by 2030-01-31, [Speed.SLOW]."
    assert Guarantee.from_json(made.as_json(), layers).arguments == made.arguments
    assert guarantee_of(clause_of(made), layers, {}).arguments == made.arguments


@pytest.mark.parametrize("wrong", [{"limit": "NaN"}, {"day": 5}, {"speeds": ["SLOW"]}])
def test_a_rule_with_a_bad_value_is_refused(layers, wrong):
    with pytest.raises(BadArgument, match="must be"):
        guarantee_of({"contract": "shop.terms", "args": TERMS | wrong}, layers, {})


def test_a_plain_enums_value_is_not_its_member_in_a_guarantee(layers):
    with pytest.raises(BadGuarantee, match="`speeds` must be"):
        state(layers.contracts["shop.terms"], [1, date(2030, 1, 1), ["slow"]], {}, layers)
