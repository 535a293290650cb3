"""Dates, Decimals, enums and nested rows, between a real layer and a real child."""

from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from textwrap import dedent

import pytest

from clauz3._declarations.permit import granted
from runner.sandbox import execute
from tests.clauz3.layers import shop

LAYER = """
from __future__ import annotations
import enum, http
from datetime import date, datetime
from decimal import Decimal
from typing import Literal, TypeVar
import clauz3

T = TypeVar("T", bound=clauz3.Row)

class Order(clauz3.Row):
    class Speed(enum.IntEnum):
        SLOW = 1
    lines: list[Line]
    state: State = "open"
    speed: Speed = 1
    due: date | None = None
    answer: http.HTTPStatus = 200

class Line(clauz3.Row):
    price: Decimal
    unit: Literal["kg", 1] = "kg"

class State(enum.Enum):
    OPEN = "open"
    PAID = "paid"
    SETTLED = "paid"
    def shout(self): ...

class Colour(enum.StrEnum):
    RED = "red"

class Size(str, enum.Enum):
    BIG = "big"

class Odd(enum.Enum):
    PAIR = (1, 2)

@clauz3.trusted(read_only=True)
def orders() -> list[Order]:
    return [Order(lines=[Line(price=5)], state="paid", due=date(2030, 1, 31))]

@clauz3.trusted
def keep(order: Order | None = None, anything: object = None, state: State | None = None): ...

@clauz3.trusted
def make(schema: type[T], fields: dict[str, object]) -> T:
    return schema(**fields)
"""


@pytest.fixture(scope="module")
def layers(tmp_path_factory):
    return shop(tmp_path_factory.mktemp("layers"), effects=LAYER)


@pytest.fixture
def run(layers):
    """Gives what the program printed, and the checked arguments of its calls."""

    def run(body, first=""):
        calls = []

        def answer(attempt):
            calls.append(attempt.tool.bind(attempt.args, attempt.kwargs))
            with granted("rcp_1"):
                return attempt.tool.check_answer(calls[-1], attempt.tool.perform(calls[-1]))

        source = f"{first}\nfrom tools.shop.trusted.effects import *\n{dedent(body)}\ndef main(): 0"
        ending = execute(source, {}, layers, answer)
        assert ending.kind == "finished", ending.message
        return ending.output, calls

    return run


def test_an_answer_arrives_as_the_layers_own_types_and_can_be_sent_back(run, layers):
    output, calls = run("""
        [order] = orders()
        print(order, order.state is State.SETTLED, type(order.lines[0]) is Line)
        keep(order)
    """)
    assert output == (
        "Order(lines=[Line(price=Decimal('5'), unit='kg')], state=<State.PAID: 'paid'>, "
        "speed=<Speed.SLOW: 1>, due=datetime.date(2030, 1, 31), answer=<HTTPStatus.OK: 200>) "
        "True True\n"
    )
    assert calls[1]["order"].state is layers.modules["tools.shop.trusted.effects"]["State"].PAID


def test_a_stand_in_has_the_mixin_and_the_defaults_but_no_methods(run):
    output, _ = run("""
        print(Colour.RED, Size.BIG, Size.BIG == "big", State.OPEN == "open", Order(lines=[]).state)
        print(hasattr(State, "shout"), "Odd" in globals())
    """)
    assert output == "red Size.BIG True False State.OPEN\nFalse False\n"


def test_a_date_works_in_full_without_an_import(run):
    assert run("print(f'{orders()[0].due:%d %B}')")[0] == "31 January\n"


@pytest.mark.parametrize("first", ["", "from __future__ import annotations"])
def test_a_programs_own_row_comes_back_as_its_own_class(run, first):
    body = """
        import clauz3, datetime, enum, typing
        class Mood(enum.Enum):
            GLAD = 1
        class Mine(clauz3.Row):
            mood: Mood
            day: typing.Optional[datetime.date]
            line: "Line | None" = None
            tags: list[typing.Literal["b", "a"] | None] = ["a"]
        made = make(Mine, {"mood": 1, "day": datetime.date(2030, 1, 1)})
        print(type(made) is Mine, made.mood is Mood.GLAD, made.day, made.line, made.tags)
    """
    assert run(body, first)[0] == "True True 2030-01-01 None ['a']\n"


def test_arguments_cross_exactly(run):
    _, [call] = run("""
        import datetime, decimal, enum, zoneinfo
        class Own(enum.StrEnum):
            PAID = "paid"
        noon = datetime.datetime(2030, 7, 1, 12, tzinfo=zoneinfo.ZoneInfo("Europe/Paris"))
        keep(anything=[noon, noon.date(), decimal.Decimal("1.50"), {Own.PAID: Colour.RED}],
             state=Own.PAID)
    """)
    noon = datetime(2030, 7, 1, 12, tzinfo=timezone(timedelta(hours=2)))
    expected = [noon, date(2030, 7, 1), Decimal("1.50"), {"paid": "red"}]
    assert (repr(call["anything"]), call["state"].name) == (repr(expected), "PAID")
