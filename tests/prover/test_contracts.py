"""Each kind of contract, proved and refuted. A refutation shows that the gate agrees."""

import pytest

from tests.clauz3.layers import EFFECTS, PREAMBLE, shop
from tests.prover.programs import program, proof_of

MORE_EFFECTS = """
from typing import TypeVar
from clauz3._path_safety import is_plain_path
from clauz3.events import Event, performs
from clauz3.fluent import effect, fluent

T = TypeVar("T", bound=clauz3.Row)
Level = fluent("level", value=int, initial=0)

class Touch(Event):
    doc: str

class Shred(Touch): ...

@clauz3.trusted
@performs(lambda old, new: [Shred(old), Touch(new)])
def swap(old: str, new: str) -> None: ...

@effect(lambda tank, level: Level.set(tank, level))
@clauz3.trusted
def fill(tank: str, level: int) -> None: ...

@clauz3.ensures(lambda schema, limit, result: len(result) <= limit)
@clauz3.trusted
def select(schema: type[T], limit: int) -> list[T]: ...

@clauz3.requires(lambda path: is_plain_path(path))
@clauz3.trusted
def read(path: str, where: dict[str, object] | None = None) -> str: ...

@clauz3.ensures(lambda n: 1 < n < 2)
@clauz3.trusted
def never() -> int: ...
"""
CONTRACTS = """
from .effects import Level, Shred, Touch
Refunds = effect("refund")

@contract
def budget(cap: int): return Refunds.sum(lambda r: r.cents) <= cap
@contract
def at_least(n: int): return Refunds.count() >= n
@contract
def touches(n: int): return Touch.count() < n
@contract
def keeps(doc: str): return Shred.all(lambda s: s.doc != doc)
@contract
def ends_at(tank: str, level: int): return Level.final[tank] == level
@contract
def none_of(names: list[str]):
    return ConjunctionSpec([Refunds.all(lambda r: r.to != name) for name in names])
@contract
def noted(): return Refunds.all(lambda r: r.note == "none")
@contract
def same_person():
    big, small = Refunds.where(lambda r: r.cents > 9), Refunds.where(lambda r: r.cents < 9)
    return big.shares_value(small, lambda r: r.to)
@contract
def to_column(schema: type):
    column = schema.phone
    return Refunds.all(lambda r: r.to == column)
@contract
def filtered(wanted: dict): return effect("read").all(lambda e: e.where == wanted)
"""
HEADER = """import clauz3
from tools.shop.trusted import contracts as shop
from tools.shop.trusted.effects import fill, never, read, refund, select, swap
class Client(clauz3.Row):
    phone: str
"""
EACH_CLIENT = "for c in select(Client, 3):\n    "


@pytest.fixture(scope="module")
def layers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("layers")
    return shop(folder, effects=EFFECTS + MORE_EFFECTS, contracts=PREAMBLE + CONTRACTS)


def proof(layers, guarantee, body):
    return proof_of(program(body, f"shop.{guarantee}", header=HEADER), layers=layers)


@pytest.mark.parametrize(
    ("guarantee", "right", "wrong"),
    [
        ("budget(30)", EACH_CLIENT + "refund('a', 10)", EACH_CLIENT + "refund('a', 11)"),
        ("at_least(1)", "refund('a', 1)", EACH_CLIENT + "refund('a', 1)"),
        ("touches(3)", "swap('a', 'b')", "swap('a', 'b'); swap('c', 'd')"),
        ("keeps('b')", "swap('a', 'b')", "swap('b', 'a')"),
        ("ends_at('a', 2)", "fill('a', 1); fill('a', 2)", "fill('a', 2); fill(read('x'), 1)"),
        ("none_of(['a', 'b'])", "refund('c', 1)", "refund('a', 1)"),
        ("noted()", "refund('a', 1)", "refund('a', 1, note='')"),
        ("same_person()", "refund('a', 1); refund('a', 10)", "refund('a', 1); refund('b', 10)"),
        ("to_column(Client)", EACH_CLIENT + "refund(c.phone, 1)", "refund('1', 1)"),
        ("filtered({'a': 1})", "read('a/b', {'a': 1})", "read('a/b', {'a': 2})"),
        ("noted()", "read('a/' + str(len(read('b'))))", "read('a/' + read('b'))"),
    ],
)
def test_a_contract_holds_of_one_program_and_not_of_another(layers, guarantee, right, wrong):
    assert proof(layers, guarantee, right).verdict == "proved"
    assert proof(layers, guarantee, wrong).verdict == "refuted"


def test_a_sum_that_falls_is_promised_only_for_the_end(layers):
    [steady] = proof(layers, "budget(5)", "refund('a', -9); refund('a', 10)").guarantees
    falls = proof(layers, "budget(5)", "refund('a', 10); refund('a', -9)")
    assert (steady.at_exit, falls.verdict, falls.guarantees[0].at_exit) == (False, "proved", True)


def test_a_row_that_the_program_made_has_no_origin(layers):
    body = EACH_CLIENT + "refund(Client(phone=c.phone).phone, 1)"
    assert proof(layers, "to_column(Client)", body).verdict == "unknown"


@pytest.mark.parametrize("call", ["never()", "select(Client, -1)"])
def test_an_impossible_answer_proves_nothing(layers, call):
    [found] = proof(layers, "budget(0)", f"{call}\nrefund('a', 1)").diagnostics
    assert found.code == "impossible-answer"
