"""Programs that the first release proved though they are wrong, or on which it crashed."""

import pytest

from clauz3._loading import load
from tests.prover.programs import CORPUS, catalogue, job, proof_of, shipped, stopping

FOLDER = CORPUS / "wrongly-proved"
ELSEWHERE = {
    "default_none_ignored_fail",  # these two have their own tests, below
    "shipped_replace_count_worst_case_fail",
    "shipped_surrogates_join_on_the_wire_fail",  # true, now that the wire keeps the halves apart
}
WRONG = sorted(file.stem for file in FOLDER.glob("*_fail.py") if file.stem not in ELSEWHERE)


def proof_of_case(name):
    layers = {"lab": catalogue("wrongly-proved"), "shipped": shipped()}
    source = (FOLDER / f"{name}.py").read_text()
    return source, proof_of(source, layers=layers.get(name.partition("_")[0], catalogue()))


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_program_is_not_accepted(name):
    is_unreadable = name == "lab_helper_read_as_its_default_lambda_fail"  # it has two statements
    expected = ("unsupported",) if is_unreadable else ("unknown", "refuted")
    assert proof_of_case(name)[1].verdict in expected


def test_a_default_of_another_type_is_a_stop():
    source, proof = proof_of_case("default_none_ignored_fail")
    assert stopping(source, proof) == {"if 0 < amount <= 100:": False}


def test_two_replacements_may_differ_in_the_worst_case():
    _, proof = proof_of_case("shipped_replace_count_worst_case_fail")
    assert proof.worst_case[0]["totals"] == {"amount": 2000}


@pytest.mark.parametrize("name", ["crash_field_named_born", "crash_huge_constant"])
def test_a_correct_program_is_proved(name):
    assert proof_of_case(name)[1].verdict == "proved"


def test_a_postcondition_may_name_a_loops_index():
    source = """
from tools.lab.trusted.effects import page, teams
def main():
    for limit in range(len(teams())):
        print(len(page(limit)))
"""
    assert proof_of(source, layers=catalogue("wrongly-proved")).verdict == "proved"


@pytest.mark.parametrize(
    ("kind", "unconverted"), [("float", "int"), ("Decimal", "int"), ("Colour", "str")]
)
def test_an_input_reaches_main_unconverted(kind, unconverted):
    before = "import enum\nfrom decimal import Decimal\nclass Colour(enum.Enum):\n    RED = 'red'"
    body = f'if type(given) is {unconverted}:\n    send_email("a@b.c", "")'
    source = job(body, "email.none()", before=before).replace("main()", f"main(given: {kind})")
    assert proof_of(source, layers=shipped(), refute=False).verdict == "unknown"


LAYER = """
import enum
from datetime import datetime
from decimal import Decimal
import clauz3

class Person(clauz3.Row):
    email: str

class Loud(enum.Enum):
    A = "a"
    def __str__(self):
        return "harmless"

@clauz3.trusted
def people() -> list[Person]: ...
@clauz3.trusted
def anything() -> object: ...
@clauz3.trusted
def note(text: str) -> None: ...
@clauz3.trusted
def book(at: datetime) -> None: ...
@clauz3.trusted
def charge(amount: Decimal) -> None: ...
"""
CONTRACTS = """
from clauz3.spec import contract, effect
from .effects import Person, book, charge, note

@contract
def address_notes_at_most(count: int):
    column = Person.email
    return effect(note).where(lambda c: c.text == column).count() <= count
@contract
def only(text: str):
    return effect(note).all(lambda c: c.text == text)
@contract
def two_at_most():
    seen = []
    return effect(note).all(lambda c: seen.append(c.text) or len(seen) <= 2)
@contract
def in_zone(name: str):
    return effect(book).all(lambda c: c.at.tzname() == name)
@contract
def total_at_most(limit: int):
    return effect(charge).sum(lambda c: c.amount) <= limit
"""


@pytest.fixture(scope="module")
def relative(tmp_path_factory):
    folder = tmp_path_factory.mktemp("layers") / "tools" / "kin" / "trusted"
    folder.mkdir(parents=True)
    (folder / "effects.py").write_text(LAYER)
    (folder / "contracts.py").write_text(CONTRACTS)
    layers = load([folder], shipped=False)

    def proof(body, guarantee=None):
        source = (
            "import clauz3, statistics\nfrom decimal import Decimal\n"
            + "from datetime import datetime, timedelta, timezone\n"
            + "from tools.kin.trusted import contracts as kin\n"
            + "from tools.kin.trusted.effects import Loud, anything, book, charge, note, people\n"
            + (f"@clauz3.guarantee(kin.{guarantee})\n" if guarantee else "")
            + f"def main():\n    {body}\n"
        )
        return proof_of(source, layers=layers, refute=False)

    return proof


@pytest.mark.parametrize(
    ("body", "guarantee", "verdict"),
    [
        ("note('hello')", "address_notes_at_most(0)", "proved"),
        ("[note(p.email.strip()) for p in people()]", "address_notes_at_most(0)", "unknown"),
        ("note('a'), note('b'), note('c')", "two_at_most()", "unknown"),
        ("note(str(Loud.A))", "only('harmless')", "unknown"),
        ("note(f'{Loud.A}')", "only('harmless')", "unknown"),
        (
            "book(datetime(2030, 1, 1, tzinfo=timezone(timedelta(hours=1), 'CET')))",
            "in_zone('CET')",
            "unknown",
        ),
    ],
)
def test_a_contract_means_what_it_does_at_the_gate(relative, body, guarantee, verdict):
    assert relative(body, guarantee).verdict == verdict


def test_an_amount_that_was_lost_track_of_has_no_limit(relative):
    proof = relative("data = statistics.mean([Decimal(5)]); isinstance(data, int) or charge(data)")
    assert proof.worst_case[-1]["totals"] == {"amount": None}
