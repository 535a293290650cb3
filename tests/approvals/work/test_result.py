"""What main returns: kept, shown, signed and erased."""

import json

import jwt
import pytest

from approvals.base.signing import public_keys
from approvals.lifecycle import retention
from approvals.models import Run
from clauz3cli import report
from records import kept
from records.signing import BadDocument
from tests.harness.sources import program


def returning(expression):
    return program(f"return {expression}").replace(" -> None", "")


@pytest.mark.parametrize(
    ("expression", "shown"),
    [
        ('{"zoë": 1.0, "a": [None]}', '{"zoë": 1.0, "a": [null]}'),
        ('"<b>Done</b>"', "<b>Done</b>"),
        ("0", "0"),
        ("[]", "[]"),
        ('""', '""'),
    ],
)
def test_it_is_in_the_api_the_terminal_and_the_page(
    ran, api, acting_as, reviewer, expression, shown
):
    request = ran(returning(expression))
    answer = api.fetch(f"requests/{request.id}")
    assert repr(answer.json()["run"]["result"]) == repr(eval(expression))
    assert list(report.outcome(answer.json()))[-3:-1] == ["Result:", f"  {shown}"]
    escaped = shown.replace('"', "&quot;").replace("<", "&lt;").replace(">", "&gt;")
    assert f'id="result">{escaped}<' in acting_as(reviewer).get(request.get_absolute_url()).text
    assert len(kept.verify(answer.text, public_keys())) == 2


def test_without_one_the_outcome_is_as_in_the_first_release(ran, api, acting_as, reviewer):
    request = ran()
    assert api.fetch(f"requests/{request.id}").json()["run"]["result"] is None
    assert "What it returned" not in acting_as(reviewer).get(request.get_absolute_url()).text
    assert "result" not in jwt.decode(request.run.outcome, options={"verify_signature": False})


@pytest.mark.parametrize(
    ("expression", "forged"), [("1", 2), ("1", 1.0), ("1", True), ("1", None), ("None", 1)]
)
def test_another_result_does_not_verify(ran, api, expression, forged):
    saved = api.fetch(f"requests/{ran(returning(expression)).id}").json()
    saved["run"]["result"] = forged
    with pytest.raises(BadDocument, match=r"`run\.result` is not what was signed"):
        kept.verify(json.dumps(saved), public_keys())


def test_it_is_erased_and_none_can_be_put_in_its_place(ran, api):
    request = ran(returning('"private"'))
    retention.erase(request.id)
    assert Run.objects.get().result is None
    saved = api.fetch(f"requests/{request.id}").json()
    assert len(kept.verify(json.dumps(saved), public_keys())) == 2
    saved["run"]["result"] = "forged"
    with pytest.raises(BadDocument, match=r"run\.result"):
        kept.verify(json.dumps(saved), public_keys())
