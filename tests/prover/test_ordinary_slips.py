"""Slips that agents often make get a warning or a hint that says what to change."""

import sys

import pytest

from prover.proving import prove
from tests.prover.programs import SHIPPED_HEADER, program, shipped


def proof_of(body, *guarantees):
    return prove(program(body, *guarantees, header=SHIPPED_HEADER), shipped())


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('send_email("Jie <jie@x>", "Hi")', "'Jie <jie@x>' is not one bare address"),
        ('send_email("Jie <jie@x>", http_get(URL))', "not one bare address"),
        ('send_email("a@x" if balance("card") else "a@x, b@x", "Hi")', "'a@x, b@x' is not"),
        ('for to in ["a@x", "B <b@x>"]: send_email(to, "Hi")', "'B <b@x>' is not"),
        ('send_email("a@x", http_get(URL), "Due\\n")', "the subject must be one line"),
    ],
)
def test_a_call_that_its_tool_will_refuse_is_proved_with_a_warning(body, cause):
    proof = proof_of(body)
    [warning] = proof.warnings
    assert (proof.verdict, warning.code) == ("proved", "call-will-fail")
    assert cause in warning.message and warning.line


def test_a_sound_call_has_no_warning():
    assert proof_of('send_email("a@x", "Two\\nlines", http_get(URL))').warnings == []


def test_the_explanation_in_an_error_counts_as_the_tools_answer():
    body = """
        said = ""
        try:
            http_get(URL)
        except clauz3.ToolError as error:
            said = error.message
        send_email("a@x", said)
    """
    guarantee = 'clauz3.calls.never_flows("http.http_get", "email.send_email")'
    assert proof_of(body, guarantee).verdict in ("refuted", "unknown")
    assert proof_of(body.replace("said)", '"Done")'), guarantee).verdict == "proved"


@pytest.mark.parametrize(
    "text",
    [
        'f"Dear {who["name"]}"',
        'f"{"\\n".join(who)}"',
        "f\"{'\\n'.join(who)}\"",
        'f"{"yes" if who else "no"}"',
    ],
)
def test_an_f_string_of_a_newer_python_gets_a_hint(text):
    proof = proof_of(f'who = {{"name": "Jie"}}\nprint({text})')
    hints = ["in a variable" in each.hint for each in proof.diagnostics]
    assert hints == ([] if sys.version_info >= (3, 12) else [True])


def test_another_syntax_error_gets_no_such_hint():
    assert "Look near" in proof_of('print(f"{URL}" +)').diagnostics[0].hint
