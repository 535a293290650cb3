import enum
import time
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from typing import Literal
from zoneinfo import ZoneInfo

import pytest

import clauz3
from clauz3._layers.tools import BadAnswer, BadCall
from clauz3._types.kinds import conform, kind_of
from tests.clauz3.layers import shop

State = enum.Enum("State", {"OPEN": "open", "ONE": 1})
Colour = enum.StrEnum("Colour", {"RED": "red", "OPEN": "open"})
Level = enum.IntEnum("Level", {"LOW": 1})
DAY, NOON = date(2030, 7, 1), datetime(2030, 7, 1, 12)


class Line(clauz3.Row):
    price: Decimal


@pytest.mark.parametrize(
    ("annotation", "value", "expected"),
    [
        (float, 1, 1.0),
        (Decimal, 1, Decimal(1)),
        (Decimal, Decimal("1.50"), Decimal("1.50")),
        (State, "open", State.OPEN),
        (State, Colour.OPEN, State.OPEN),
        (str, Colour.RED, "red"),
        (object, {Colour.RED: [Level.LOW]}, {"red": [1]}),
        (Literal["red", None], Colour.RED, "red"),
        (State | str, "open", "open"),
        (str | Colour, Colour.RED, Colour.RED),
        (float | int, Level.LOW, 1),
        (float | Decimal, 1, Decimal(1)),
        (list[float] | list[int], [1], [1]),
        (list[Line] | None, [Line(price=2)], [Line(price=Decimal(2))]),
        (date | datetime, NOON, NOON),
        (
            datetime,
            NOON.replace(tzinfo=ZoneInfo("Europe/Paris")),
            NOON.replace(tzinfo=timezone(timedelta(hours=2))),
        ),
    ],
)
def test_a_value_becomes_exactly_its_kind(annotation, value, expected):
    assert repr(conform(kind_of(annotation), value)) == repr(expected)


@pytest.mark.parametrize(
    ("annotation", "value"),
    [
        *((Decimal, each) for each in (1.5, "1", True, Decimal("NaN"), Decimal("1e1001"))),
        *((State, each) for each in ("OPEN", True, 1.0)),
        *((Literal[1, "a"], each) for each in (True, 1.0, "b", None)),
        *((object, each) for each in (DAY, [Decimal(1)], State.OPEN, (1,))),
        (date, NOON),
        (datetime, DAY),
        (date, "2030-07-01"),
        (str, State.OPEN),
        (list[int], (1,)),
        (Line, Line(price=None)),
    ],
)
def test_nothing_else_is_converted(annotation, value):
    with pytest.raises(TypeError):
        conform(kind_of(annotation), value)


@pytest.mark.parametrize(
    "annotation",
    [enum.Flag("F", "A"), enum.Enum("E", {"A": 1.5}), Literal[b"a"], set[int], dict[int, str]],
)
def test_what_is_not_plain_data_has_no_kind(annotation):
    with pytest.raises(TypeError):
        kind_of(annotation)


def test_one_and_true_are_different_literals():
    assert kind_of(Literal[1]) != kind_of(Literal[True])


@pytest.fixture
def tool(tmp_path):
    source = """
        import clauz3, decimal
        @clauz3.trusted(read_only=True)
        def quote(price: decimal.Decimal | None, extra: object = None) -> dict | None: ...
    """
    return shop(tmp_path, effects=source).tools["shop.quote"]


def test_a_read_only_tool_is_reversible(tool):
    assert (tool.read_only, tool.reversibility) == (True, "reversible")


def test_a_decimal_argument_has_at_most_18_places(tool):
    for fine in "1e-18", "0.5" + "0" * 30, "0e-40", "1e30":
        assert tool.bind([Decimal(fine)], {})["price"] == Decimal(fine)
    for too_fine in Decimal("1e-19"), Decimal("1e-40"), Decimal(1) / 3:
        with pytest.raises(BadCall, match="quantize"):
            tool.bind([too_fine], {})


def test_an_untyped_date_may_be_an_argument_but_not_an_answer(tool):
    arguments = tool.bind([None, {"due": DAY}], {})
    assert arguments["extra"] == {"due": DAY}
    with pytest.raises(BadAnswer, match="declare the type as date"):
        tool.check_answer(arguments, {"due": DAY})


def test_a_huge_int_is_refused_as_a_decimal_without_being_converted():
    started = time.process_time()
    for huge in 1 << 4_000_000, -(10**1001):
        with pytest.raises(TypeError, match="exponent"):
            conform(kind_of(Decimal), huge)
    assert time.process_time() - started < 1
    assert conform(kind_of(Decimal), 10**1001 - 1) == 10**1001 - 1
