from datetime import date
from typing import Literal

import pytest

import clauz3
from clauz3._loading import LayerError
from tests.clauz3.layers import shop


class Order(clauz3.Row):
    lines: list["Line"] = []  # noqa: RUF012
    due: "date | None" = None
    state: "Literal['open', -1]" = "open"


class Line(clauz3.Row):
    count: int


def row(annotations, base=clauz3.Row, **defaults):
    return type("R", (base,), {"__annotations__": annotations, "__module__": __name__, **defaults})


def test_quoted_and_forward_annotations_become_real_types():
    expected = {"lines": list[Line], "due": date | None, "state": Literal["open", -1]}
    assert Order.__fields__ == Order.__annotations__ == expected
    assert str(Order.__kinds__["lines"]) == "list[Line]"


def test_each_row_gets_its_own_copy_of_a_default():
    Order().lines.append(Line(count=1))
    assert vars(Order()) == {"lines": [], "due": None, "state": "open"}
    assert Order.due == clauz3.ColumnRef(Order, "due")


def test_a_subclass_inherits_replaces_or_drops_defaults():
    assert row({"due": date}, Order, state=-1).__defaults__ == {"lines": [], "state": -1}


@pytest.mark.parametrize("given", [{}, {"count": 1, "other": 2}])
def test_the_constructor_checks_names(given):
    with pytest.raises(TypeError, match="takes exactly: count"):
        Line(**given)


def test_a_quoted_annotation_is_never_run(capsys):
    with pytest.raises(TypeError, match="is not a type"):
        row({"x": "print('ran') or int"})
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("class A(Row):\n  next: 'A | None'", "A contains itself"),
        ("class A(Row):\n  b: list['B']\nclass B(Row):\n  a: A", "contains itself"),
        ("class A(Row):\n  b: 'Missing'", "A.b: `Missing` is not defined"),
    ],
)
def test_a_layer_with_an_impossible_row_does_not_load(tmp_path, source, cause):
    with pytest.raises(LayerError, match=cause):
        shop(tmp_path, schemas=f"from clauz3 import Row\n{source}")
