"""A value is the same to the program, the gate and the tool, through a real child's pipe."""

import json
from datetime import datetime, timedelta, timezone
from decimal import Decimal

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from clauz3._contracts.guarantees import BadGuarantee, state
from clauz3._types import wire
from prover import supervised
from tests.clauz3.layers import shop

HALVES, WHOLE = "\ud83d\ude00", "\U0001f600"
EFFECTS = """
import clauz3

TAKEN, TO_GIVE = [], []

@clauz3.trusted
def take(value: object) -> None:
    TAKEN.append(value)

@clauz3.trusted
def give() -> object:
    return TO_GIVE.pop()
"""
CONTRACTS = """
from clauz3.spec import contract, effect

@contract(sentence="Never hands over {banned}.")
def never(banned: object):
    return effect("take").all(lambda call: call.value != banned)
"""
HEADER = """\
import clauz3, datetime
from decimal import Decimal
from tools.shop.trusted import contracts as shop
from tools.shop.trusted.effects import give, take
"""

PIECES = [*HALVES, WHOLE, *'\0\r\n\\"$\x7f\x85\u2028\ufeff\uffff\U0010ffffé', "e\u0301", "\\ud83d"]
TAGS = ["$text", "$int", "$dict", "$row", "$date", "$decimal", "$list"]
texts = st.lists(st.sampled_from([*PIECES, *HALVES * 4]), max_size=6).map("".join)
# Built from small numbers, which Hypothesis can print.
ints = st.builds(
    lambda sign, digits, step: sign * (10**digits + step),
    st.sampled_from([1, -1]),
    st.sampled_from([0, 16, 19, 309, 4299, 4300, 20_000]),
    st.integers(-1, 1),
)
floats = st.floats(allow_nan=False, allow_infinity=False) | st.sampled_from([-0.0, 5e-324, 1e22])
scalars = st.none() | st.booleans() | texts | ints | floats
offsets = st.sampled_from([0, 3600, -86_399, 1.5, 0.5, -0.000005])
zones = st.none() | offsets.map(lambda seconds: timezone(timedelta(seconds=seconds)))
decimals = st.builds(
    "{}E{}".format, st.sampled_from(["-0", "1.50", "9" * 60]), st.integers(-9, 900)
)
beyond_json = st.dates() | st.datetimes(timezones=zones) | decimals.map(Decimal)


def nested(leaves):
    keys = texts | st.sampled_from(TAGS)
    return st.recursive(
        leaves, lambda inner: st.lists(inner) | st.dictionaries(keys, inner), max_leaves=8
    )


def spelt(value):
    """Source code for it, which differs for any two values: 1 and 1.0, or two orders of keys."""
    if isinstance(value, list):
        return f"[{', '.join(map(spelt, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!a}: {spelt(item)}" for key, item in value.items()) + "}"
    return hex(value) if type(value) is int else ascii(value).replace(", fold=1", "")


@pytest.fixture(scope="module")
def layers(tmp_path_factory):
    return shop(tmp_path_factory.mktemp("layers"), effects=EFFECTS, contracts=CONTRACTS)


@pytest.fixture
def tool_sees(layers):
    names = layers.tools["shop.take"].body.__wrapped__.__globals__
    names["TAKEN"].clear()
    return names["TAKEN"], names["TO_GIVE"]


seeded = settings(
    derandomize=True, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)


@seeded
@given(value=nested(scalars | beyond_json))
@example(value={HALVES: HALVES, WHOLE: WHOLE, "$text": ["a", "b"]})
@example(value=datetime(2030, 1, 1, tzinfo=timezone(timedelta(microseconds=-5))))
def test_an_argument_reaches_the_tool_and_the_journal(approve, layers, tool_sees, value):
    approval = approve(f"{HEADER}def main(): take({spelt(value)})", layers)
    assert approval.run().code == "finished"
    journalled = wire.decode(json.loads(approval.calls[0].arguments), {})["value"]
    assert spelt(tool_sees[0].pop()) == spelt(journalled) == spelt(value)


@seeded
@given(value=nested(scalars))
@example(value={HALVES: HALVES, WHOLE: WHOLE, "$int": "0x1"})
def test_an_answer_reaches_the_program(approve, layers, tool_sees, value):
    tool_sees[1].append(value)
    source = f"{HEADER}def main(): assert ascii(give()) == ascii({spelt(value)})"
    assert approve(source, layers).run().code == "finished"


def test_an_input_reaches_the_program(approve, layers):
    value = {HALVES: [HALVES, WHOLE, -0.0, 10**999], "$text": ["\0"]}
    source = f"{HEADER}def main(given): assert ascii(given) == ascii({spelt(value)})"
    assert approve(source, layers, {"given": value}).run().code == "finished"


@pytest.mark.parametrize(
    ("banned", "other", "shown"),
    [(HALVES, WHOLE, r'"\ud83d" + "\ude00"'), (WHOLE, HALVES, r'"\ud83d\ude00"')],
    ids=["halves", "whole"],
)
def test_the_gate_enforces_the_argument_that_was_proved(approve, layers, banned, other, shown):
    def handing_over(value):
        return f"{HEADER}@clauz3.guarantee(shop.never({banned!a}))\ndef main(): take({value!a})"

    proof = supervised.prove(handing_over(other), layers)
    assert proof["verdict"] == "proved"
    [stored] = wire.loads(wire.dumps(proof))["guarantees"]
    assert stored["text"] == f"Never hands over {shown}."
    runs = [
        approve(handing_over(each), layers).run(guarantees=[stored]) for each in (other, banned)
    ]
    assert [each.code for each in runs] == ["finished", "guarantee-broken"]


def test_a_guarantee_cannot_name_an_int_that_is_too_long_to_show(layers):
    with pytest.raises(BadGuarantee, match="4300 digits"):
        state(layers.contracts["shop.never"], [10**4300], {}, layers)
