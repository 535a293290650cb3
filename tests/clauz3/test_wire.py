import enum
import typing
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

import clauz3
from clauz3._types import wire

HALVES = "\ud83d\ude00"  # two code points, which plain JSON would join


class Client(clauz3.Row):
    phone: str
    vip: bool


class Order(clauz3.Row):
    client: Client | None
    size: enum.IntEnum("Size", "SMALL BIG") = 2
    prices: dict[str, list[Decimal]] = {"a": [1]}  # noqa: RUF012


@pytest.mark.parametrize(
    "value",
    [
        [1, 1.0, True, None, 10**40, "\ud800"],
        {"$row": 1, 2: (3, {4})},
        Client(phone="1", vip=False),
        Order(client=None),
        [
            date(2030, 1, 1),
            datetime(2030, 1, 1),
            datetime(2030, 1, 1, tzinfo=UTC),
            Decimal("-1.50"),
        ],
        Client,
        Client.phone,
        clauz3.FilePath("a/b"),
        [clauz3.FilePath(HALVES), {HALVES}, Client(phone=HALVES, vip=True)],
    ],
)
def test_a_value_comes_back_exactly(value):
    text = wire.dumps(wire.encode(value))
    assert text.isascii()
    assert repr(wire.decode(wire.loads(text), {})) == repr(value)


@pytest.mark.parametrize("value", [float("nan"), b"bytes", [object()]])
def test_what_is_not_plain_data_is_refused(value):
    with pytest.raises((TypeError, ValueError)):
        wire.encode(value)


def test_a_class_that_is_not_loaded_is_rebuilt_from_its_description(monkeypatch):
    data = wire.encode(Order(client=Client(phone="1", vip=True)))
    monkeypatch.setattr(wire, "_sent", {})
    order = wire.decode(data, {})
    assert type(order) is not Order
    assert wire.encode(type(order)(client=order.client)) == data


def test_a_rebuilt_class_keeps_the_text_of_its_choices(monkeypatch):
    class Face(clauz3.Row):
        member: enum.Enum("Mood", {"GLAD": HALVES}) = HALVES
        literal: typing.Literal[HALVES] = HALVES

    text = wire.dumps(wire.encode(Face()))
    monkeypatch.setattr(wire, "_sent", {})
    face = wire.decode(wire.loads(text), {})
    assert type(face) is not Face
    assert (face.member.value, *face.__kinds__["literal"].values) == (HALVES, HALVES)


@pytest.mark.parametrize(
    "data",
    [
        {"$text": ["a", 1]},
        {"$int": "many"},
        {"$decimal": "NaN"},
        {"$decimal": "1e9999"},
        {"$decimal": "one"},
        {"$date": "2030-02-30"},
        {"$enum": [["program:E", "Enum", [["A", 1]]], 2]},
        {"$schema": ["program:E", "Enum", [["A", 1]]]},
        {"$schema": ["program:R", [["x", "bytes"]]]},
        {"$schema": ["program:R", [["__init__", "int", 1]]]},
    ],
)
def test_what_encode_cannot_have_written_is_refused(data):
    with pytest.raises((TypeError, ValueError)):
        wire.decode(data, {})
