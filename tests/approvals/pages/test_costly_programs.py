"""The web process gives no program to anything that can take more than linear time."""

import ast
import difflib
import re
import tokenize

import pytest

from approvals.lifecycle import submission
from approvals.models import Request
from approvals.web.pages.request import comparing
from approvals.web.pages.request.comparing import Allowance, Comparison
from approvals.workers import tasks
from records.fences import _FENCE
from tests.harness.sources import program

MANY_FIELDS = "f'" + "{a}" * 87000 + "'"


@pytest.fixture
def parsed(monkeypatch):
    """The texts that Python's parser is given from now on."""
    texts, parse = [], ast.parse
    monkeypatch.setattr(
        ast, "parse", lambda text, *a, **k: texts.append(text) or parse(text, *a, **k)
    )
    monkeypatch.setattr(tokenize, "generate_tokens", None)
    return texts


def test_a_program_is_taken_and_shown_without_being_parsed(api, acting_as, admin, parsed):
    assert api.send("checks", {"program": MANY_FIELDS}).status_code == 202
    made = api.send("requests", {"program": MANY_FIELDS}).json()["id"]
    for page in f"/requests/{made}/", f"/admin/approvals/request/{made}/change/":
        assert MANY_FIELDS[2:-1] in acting_as(admin).get(page).text
    assert not any("{a}" in str(each) for each in parsed)


def test_nor_are_its_f_strings_on_the_way_to_a_standing_approval(agent, acting_as, admin, request):
    source = program('send_email("a@example.com", f"{note}!")', parameters="note: str")
    terms = {"days": 1, "runs_per_day": 1}
    made = submission.submit(agent, program=source, inputs={}, intent="", standing=terms)
    tasks.prove(made.id)
    parsed, desk = request.getfixturevalue("parsed"), acting_as(admin)
    [note] = desk.get(made.get_absolute_url()).context["reach"].inputs
    assert (note.name, note.annotation) == ("note", "str")
    desk.send(f"requests/{made.id}/decision", {"decision": "approve", "digest": made.digest})
    assert Request.objects.get(pk=made.id).state == "standing"
    assert not any("{note}" in str(each) for each in parsed)


def test_a_comparison_stays_within_its_allowance_and_loses_nothing(monkeypatch):
    steps, search = 0, difflib.SequenceMatcher.find_longest_match

    def counted(matcher, alo, ahi, blo, bhi):
        nonlocal steps
        steps += sum(1 + len(matcher.b2j.get(each, ())) for each in matcher.a[alo:ahi])
        return search(matcher, alo, ahi, blo, bhi)

    monkeypatch.setattr(difflib.SequenceMatcher, "find_longest_match", counted)
    monkeypatch.setattr(comparing, "MOST_STEPS", 50_000)
    old = ["first", *(number % 101 for number in range(2000)), "last"]
    new = ["first", *(each for number in old[1:-1] for each in (number, "x")), "y", "last"]
    edits = Comparison(old, new, Allowance()).get_opcodes()
    assert 0 < steps <= 50_000
    rebuilt = [old[a:b] if tag == "equal" else new[c:d] for tag, a, b, c, d in edits]
    assert [each for part in rebuilt for each in part] == new
    assert edits[0][0] == edits[-1][0] == "equal"


def test_fences_that_never_close_are_searched_once():
    text = "```py\n" * 1000
    assert [each.span() for each in re.finditer(_FENCE % "py", text, re.S | re.M)] == [
        (0, len(text))
    ]
