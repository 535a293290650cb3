import pytest

import clauz3
from clauz3 import wire


class Client(clauz3.Row):
    phone: str
    vip: bool


@pytest.mark.parametrize(
    "value",
    [
        [1, 1.0, True, None, 10**40, "\ud800"],
        {"$row": 1, 2: (3, {4})},
        Client(phone="1", vip=False),
        Client,
        Client.phone,
        clauz3.FilePath("a/b"),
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
