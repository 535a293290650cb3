"""Each feature of ClauZ3's layer format, with a program that is proved and one that is not.

The layers are in `layers/`: `tools/` in the 0.2 spelling, and `.clauz3/tools/` in that of 0.1.
"""

import functools
from pathlib import Path

import pytest

from clauz3._loading import load
from tests.prover.programs import program, proof_of

LAYERS = Path(__file__).parent / "layers"
HEADER = """\
import clauz3
from clauz3 import DirectoryPath, FilePath
from tools.acme.docs.trusted import contracts as docs
from tools.acme.docs.trusted.effects import fetch, rename, save, shred, stamp, visit
from tools.acme.docs.trusted.valves.state import close_valve, dial, open_valve, pulse, valves
from tools.acme.docs.trusted.valves import state
from tools.crm.trusted import contracts as crm
from tools.crm.trusted.effects import charge, clients, dice, insert, search, select, tags, text
from tools.crm.trusted.schemas import Client
from tools.old.trusted import layer as old
class Lead(clauz3.Row):
    phone: "str"
"""
CLIENTS = "for c in clients():\n    "
VALVES = "for v in valves():\n    "

# feature: (guarantee, a body that keeps it, a body that breaks it or a precondition)
# fmt: off
CASES = {
    "requires": (None, "charge('a', 1)", "charge('a', 0)"),
    "stacked requires": (None, "charge('a', 999)", "charge('', 1)"),
    "chained comparison": (None, "charge('a', 999)", "charge('a', 1000)"),
    "keyword-only default in a condition": (None, "charge('a', 1, memo='ok')", "charge('a', 1, memo='too long')"),
    "arguments by name": ("crm.only(['a'])", "charge(cents=1, to='a')", "charge(cents=1, to='b')"),
    "argument types": (None, "search(['a'], None)", "search([1], None)"),
    "ensures of one parameter": (None, "charge('a', dice())", "charge('a', dice() - 1)"),
    "ensures with the arguments": ("crm.calls(2)", "for c in select(Lead, 2): charge('a', 1)", "for c in select(Lead, 3): charge('a', 1)"),
    "a list is unbounded": ("crm.calls(2)", "for t in tags()[:2]: charge('a', 1)", "for t in tags(): charge('a', 1)"),
    "an omitted default is read": ("crm.no_memo()", "charge('a', 1)", "charge('a', 1, memo='x')"),
    "deal.pre and deal.has": (None, "old.write('a', 'text')", "old.write('', 'text')"),
    "deal.post": (None, "charge('a', old.size('a') % 5 + old.one())", "charge('a', old.one() - 1)"),
    "deal.ensure, raises and chain": (None, "charge('a', 1 + len(old.read('a', 998)))", "charge('a', 1 + len(old.read('a', 999)))"),
    "a marker as a target": ("old.read_only()", "old.read('a', 1)", "old.edit('a')"),
    "a name as a target in 0.1": ("old.no_edits()", "old.write('a', '')", "old.edit('a')"),
    "a marker across layers": ("old.offline()", "visit('a')", "fetch('a')"),
    "no_guarantees": ("crm.no_guarantees()", "charge('a', 5)", "charge('a', -5)"),
    "a conjunction of other contracts": ("crm.both('a', 1)", "charge('a', 1)", "charge('b', 1)"),
    "a contract that loops": ("crm.none_of(['a', 'b'])", "charge('c', 1)", "charge('a', 1)"),
    "every effect": ("crm.idle()", "print(1)", "visit('a')"),
    "several targets, by shared field": ("crm.contacts_only('a')", "text('a', ''); charge('a', 1)", "text('b', '')"),
    "where and empty": ("crm.nothing_over(5)", "charge('a', 5)", "charge('a', 6)"),
    "only calls that happen": ("crm.nothing_over(5)", "if dice() > 6: charge('a', 6)", "if dice() > 5: charge('a', 6)"),
    "distinct, across turns": ("crm.once_each()", "for t in set(tags()): text(t, '')", "for t in tags(): text(t, '')"),
    "sum <=": ("crm.budget(6)", "charge('a', dice())", "charge('a', dice() + 1)"),
    "sum > and count >=": ("crm.earns(1, 1)", "charge('a', dice() + 1)", "charge('a', dice())"),
    "count <": ("crm.fewer_than(2)", "charge('a', 1)", "charge('a', 1); charge('a', 1)"),
    "a sum that depends on the row": ("crm.budget(15)", CLIENTS + "if 0 < c.owed <= 5: charge('a', c.owed)", CLIENTS + "if 0 < c.owed <= 6: charge('a', c.owed)"),
    "shares_value": ("crm.same_text('a', 'b')", "text('a', 'x'); text('b', 'x')", "text('a', 'x')"),
    "a helper's lambda captures anew": ("crm.neither('a', 'b')", "text('c', '')", "text('a', '')"),
    "two lambdas on a line": ("crm.short_to('a', 2)", "text('a', 'xx'); text('b', 'xxx')", "text('a', 'xxx')"),
    "global set, list display, not in": ("crm.not_staff()", "text('c', '')", "text('root', '')"),
    "substring, startswith, endswith": ("crm.polite('x')", "text('a', 'Dear you.')", "text('a', 'Dear x.')"),
    "arithmetic and len": ("crm.cheap(3)", "charge('ab', 2)", "charge('ab', 3)"),
    "dict equality": ("crm.filtered({'a': 1})", "search([], {'a': 1})", "search([], None)"),
    "== True, and not": ("docs.drafts_only()", "stamp('a', True, False)", "stamp('a', True, True)"),
    "two booleans, and a captured one": ("docs.flags_match(False)", "stamp('a', True, True)", "stamp('a', True, False)"),
    "a constant receiver": ("docs.only_above(FilePath('a/b/c'))", "save('a/b')", "save('a/bc')"),
    "paths inside a container": ("docs.under([DirectoryPath('a')])", "save('a/b')", "save('ab')"),
    "a row as an argument": ("crm.inserts_into(Lead)", "insert(Lead, Lead(phone='1'))", "insert(Client, Client(phone='', owed=1, vip=True))"),
    "rows compare by value": (None, "charge('a', int(Lead(phone='1') == Lead(phone='1')))", "charge('a', int(Lead(phone='1') == Lead(phone='2')))"),
    "origin by iteration and assignment": ("crm.texts_from(Client, 'phone')", CLIENTS + "p = c.phone; text(p, '')", CLIENTS + "text(c.phone + '0', '')"),
    "origin by index, in the program's class": ("crm.texts_from(Lead, 'phone')", "for _ in (r := select(Lead, 2)): text(r[0].phone, '')", "text(Lead(phone='1').phone, '')"),
    "origin is of one class": ("crm.texts_from(Lead, 'phone')", "for c in select(Lead, 2): text(c.phone, '')", CLIENTS + "text(c.phone, '')"),
    "origin of an int": ("crm.charges_owed()", CLIENTS + "if 0 < c.owed < 9: charge('a', c.owed)", "charge('a', 1)"),
    "origin, negated": ("crm.never_clients()", "text('1', '')", CLIENTS + "text(c.phone, '')"),
    "has_no_parent_segments": (None, "visit('a/..b')", "visit('host:../a')"),
    "is_plain_path": (None, "save('a/.b')", "save('a/./b')"),
    "is_single_path_component": (None, "stamp('a.b', True, True)", "stamp('a/b', True, True)"),
    "url_has_no_parent_segments": (None, "fetch('a/%20')", "fetch('a/%2E%2e')"),
    "a path predicate on unknown text": (None, "for t in tags():\n    if '..' not in t and not t.startswith('.'): visit('a/' + t)", "for t in tags(): visit('a/' + t)"),
    "a fluent's key, last write wins": ("state.closed('a')", "open_valve('a'); close_valve('a')", "close_valve('a'); open_valve('a')"),
    "a list of updates, in order": ("state.closed('a')", "pulse('a', 'b')", "pulse('b', 'a')"),
    "untouched keys count": ("state.all_dials_over(-1)", "dial(1, 0)", "dial(1, -1)"),
    "int keys, and !=": ("state.dial_moved(1)", "dial(1, 2)", "dial(2, 2)"),
    "a fluent in a literal loop": ("state.all_closed()", "for v in 'ab': open_valve(v)\nfor v in 'ba': close_valve(v)", "for v in 'ab': open_valve(v)\nclose_valve('a')"),
    "a fluent in a loop over an answer": ("state.all_closed()", VALVES + "open_valve(v); close_valve(v)", VALVES + "close_valve(v); open_valve(v)"),
    "a fluent across two such loops": ("state.all_closed()", "vs = valves()\nfor v in vs: open_valve(v)\nfor v in vs: close_valve(v)", "vs = valves()\nfor v in vs: open_valve(v)\nfor v in vs[1:]: close_valve(v)"),
    "an event covers its subclasses": ("docs.touches(2)", "rename('a', 'b')", "rename('a', 'b'); shred('c', 1)"),
    "an event does not cover its base": ("docs.keeps('b')", "rename('a', 'b')", "rename('b', 'a')"),
    "inherited fields, and an event's sum": ("docs.passes(3)", "shred('a', 3)", "shred('a', 2); shred('b', 2)"),
    "distinct events of one call": ("docs.each_once()", "rename('a', 'b')", "rename('a', 'a')"),
    "an effect with events is a target": ("docs.no_renames()", "shred('a', 1)", "rename('a', 'b')"),
    "an order of events": ("docs.touched_first()", "rename('a', 'b'); shred('b', 1)", "shred('b', 1)"),
    "a required contract, unstated": (None, "shred('a', 1)", "shred('ledger', 1)"),
}
# fmt: on


@functools.cache
def layers():
    return load([LAYERS], shipped=False)


def prove(body, *guarantees, **options):
    return proof_of(program(body, *guarantees, header=HEADER, **options), layers=layers())


@pytest.mark.parametrize("feature", CASES)
def test_one_program_is_proved_and_its_twin_is_refuted(feature):
    guarantee, right, wrong = CASES[feature]
    proved, broken = (prove(body, *filter(None, [guarantee])) for body in (right, wrong))
    assert proved.verdict == "proved", proved.diagnostics
    # The gate knows an origin only by equal values, so no run can show this one to be false.
    assert broken.verdict == ("unknown" if feature == "origin, negated" else "refuted")


@pytest.mark.parametrize(
    ("guarantee", "cause"),
    [
        ("crm.only(('a',))", "a list, exactly"),
        ("crm.misspelt()", "no loaded effect is called 'chrage'"),
        ("crm.unshared()", "unknown field `cents`"),
        ("crm.equals(1)", "expected a ContractSpec"),
        ("crm.by_marker()", "no loaded effect is called 'http'"),
        ("docs.unperformed()", "no loaded effect performs Burn"),
        ("docs.only_above(FilePath('a/'))", "names a folder"),
        ("docs.under([DirectoryPath('a/../b')])", "not a plain path"),
    ],
)
def test_a_guarantee_that_means_nothing_is_refused(guarantee, cause):
    proof = prove("pass", guarantee)
    assert proof.verdict != "proved" and cause in proof.diagnostics[0].message


@pytest.mark.parametrize(("cents", "verdict"), [(5, "proved"), (6, "refuted")])
@pytest.mark.parametrize(
    "stating",
    [
        "import clauz3 as z, tools.crm.trusted.contracts as c\n@z.guarantee(c.budget(5))",
        "from clauz3 import guarantee as promise\n"
        "from tools.crm.trusted.contracts import budget as cap\n@promise(cap(cap=5))",
    ],
)
def test_names_are_resolved_by_binding_and_inputs_are_open(stating, cents, verdict):
    source = (
        "from tools.crm.trusted.effects import charge as bill\n"
        f"def helper(n):\n    bill('a', n)\n{stating}\n"
        f"def main(big: bool) -> int:\n    helper({cents} if big else 1)\n    return 0\n"
    )
    assert proof_of(source, layers=layers()).verdict == verdict


def test_a_program_may_import_nothing():
    assert proof_of("def main(): return 1", layers=layers()).verdict == "proved"


@pytest.mark.parametrize(
    ("body", "guarantees", "expected"),
    [
        ("pass", [], []),
        ("if False: shred('a', 1)", [], [("paper", "required_gap", ["keeps_ledger"], ["touches"])]),
        (
            "shred('a', 1)",
            ["docs.keeps_ledger()", "docs.touches(9)"],
            [("paper", "covered", [], [])],
        ),
        ("fetch('a')", [], [("fetch / visit", "silent_gap", [], ["touches"])]),
        (
            "fetch('a')",
            ["docs.no_guarantees()"],
            [("fetch / visit", "recommended_gap", [], ["touches"])],
        ),
    ],
)
def test_coverage(body, guarantees, expected):
    proof = prove(body, *guarantees)
    found = [
        (c.domain, c.status, c.missing_required, c.missing_recommended) for c in proof.coverage
    ]
    assert (proof.verdict, found) == ("proved", expected)


@pytest.mark.parametrize(
    ("guarantee", "text"),
    [
        ("docs.under([DirectoryPath('é')])", 'Saves only under ["\\u00e9"].'),
        ("docs.flags_match()", "The flags match, unless false."),
        ("crm.budget(5)", "Charges total at most 5 cents."),
        ("crm.budget(5.0)", "Charges stay within a budget."),
    ],
)
def test_sentences(guarantee, text):
    assert prove("pass", guarantee).guarantees[0].text == text


def test_the_layout_and_what_is_no_effect():
    titles = {name: layer.title for name, layer in layers().layers.items()}
    assert titles == {"crm": "crm", "docs": "Documents", "old": "old"}
    assert not {"crm.helper", "docs.charge"} & layers().tools.keys()
    assert [tool.id for tool in layers().tools.values() if tool.mock] == ["crm.dice"]
