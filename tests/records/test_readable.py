from datetime import UTC, date, datetime
from decimal import Decimal
from enum import Enum

import pytest

from clauz3 import FilePath, Row
from clauz3._types import wire
from records import readable


class Invoice(Row):
    id: int
    due: date | None


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (Decimal("12.50"), "12.50"),
        ([date(2030, 1, 31), "2030-01-31"], '[2030-01-31, "2030-01-31"]'),
        (datetime(2030, 1, 31, 9, tzinfo=UTC), "2030-01-31T09:00:00+00:00"),
        (Invoice(id=1, due=None), "Invoice(id=1, due=null)"),
        ((Invoice, Invoice.due, FilePath("a.txt"), {1}), '(Invoice, Invoice.due, "a.txt", {1})'),
        ({"$date": "not one"}, '{"$date": "not one"}'),
        ("Zoë\n\u202e\ud800", r'"Zoë\n\u202e\ud800"'),
        (Enum("Two\nlines", {"A": "a"}).A, r'Two\nlines("a")'),
        ({"a\ud83d\ude00": "a\U0001f600"}, r'{"a\ud83d" + "\ude00": "a😀"}'),
        ({"": [], "a": {}}, '{"": [], "a": {}}'),
    ],
    ids=ascii,
)
def test_a_value_is_one_readable_line(value, shown):
    assert readable.value(wire.encode(value)) == shown


def test_a_huge_int_is_shown_in_hexadecimal():
    assert readable.value(wire.encode(-(16**4000))) == "-0x1" + "0" * 4000


def test_deep_nesting_breaks_no_page():
    nested = []
    for _ in range(2000):
        nested = [nested]
    assert readable.value(nested) == "(nested too deeply to show)"


def test_a_long_result_is_spread_over_lines():
    assert readable.result({"to": ["x" * 80]}) == f'{{\n  "to": [\n    "{"x" * 80}"\n  ]\n}}'
