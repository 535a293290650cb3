"""The gate, on the corpus's layers, with the tools' answers chosen by the test."""

from dataclasses import replace
from functools import wraps
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

PLAIN = Path(__file__).parent.parent / "corpus" / "plain"
CORRECT = sorted(path.stem for path in PLAIN.glob("*_pass.py"))


def plain(name):
    return (PLAIN / f"{name}.py").read_text()


def answering(catalogue, **answers):
    def answer(tool):
        return replace(tool, body=wraps(tool.body)(lambda *_, **__: answers.get(tool.name)))

    tools = {name: answer(tool) for name, tool in catalogue.tools.items()}
    return replace(catalogue, tools=tools)


def customer(catalogue, email, consented=True):
    schema = catalogue.modules["tools.crm.trusted.schemas"]["Customer"]
    blank = {name: kind() for name, kind in schema.__fields__.items()}
    return schema(**blank | {"email": email, "consented": consented})


@pytest.mark.parametrize("name", CORRECT)
@settings(max_examples=15, deadline=None)
@given(
    balance=st.sampled_from([0, 1, 99, 100, 500, 501, 10**30]),
    text=st.text(st.characters(exclude_categories=())),
    people=st.lists(st.tuples(st.text("a@\ud800", max_size=3), st.booleans()), max_size=20),
)
def test_a_correct_program_passes(approve, corpus_layers, name, balance, text, people):
    customers = [customer(corpus_layers, *person) for person in people]
    layers = answering(corpus_layers, balance=balance, read_file=text, list_customers=customers)
    approval = approve(plain(name), layers)
    result = approval.run()
    assert result.state == "succeeded", result.message
    assert approval.calls
    assert all(call.answer is not None for call in approval.calls)


def test_the_longest_answer_passes(approve, corpus_layers):
    customers = [customer(corpus_layers, f"{number}@example.com") for number in range(200)]
    approval = approve(plain("newsletter_pass"), answering(corpus_layers, list_customers=customers))
    assert (approval.run().state, len(approval.calls)) == ("succeeded", 201)


@pytest.mark.parametrize(
    ("name", "balance", "code", "called"),
    [
        ("card_bill_of_nothing_fail", 0, "bad-call", ["balance"]),
        ("card_bill_uncapped_fail", 501, "guarantee-broken", ["balance"]),
        ("hello_copied_to_outsider_fail", 0, "guarantee-broken", ["send_email"]),
        ("newsletter_to_repeats_fail", 0, "guarantee-broken", ["list_customers", "send_email"]),
        ("lock_only_if_empty_fail", 0, "guarantee-unmet", ["unlock_door", "someone_home"]),
    ],
)
def test_a_faulty_program_is_caught(approve, corpus_layers, name, balance, code, called):
    twins = [customer(corpus_layers, "a@example.com")] * 2
    layers = answering(corpus_layers, balance=balance, list_customers=twins, someone_home=True)
    approval = approve(plain(name), layers)
    result = approval.run()
    assert (result.state, result.code) == ("failed", code)
    assert [call.tool.split(".")[1] for call in approval.calls] == called


def test_an_address_from_no_answer_is_stopped(approve, corpus_layers):
    source = plain("newsletter_pass").replace("send_email(customer.email", "send_email('e@x'")
    layers = answering(corpus_layers, list_customers=[customer(corpus_layers, "a@example.com")])
    assert approve(source, layers).run().code == "guarantee-broken"


@pytest.mark.parametrize("balance", [-1, "5", None], ids=["post", "str", "none"])
def test_a_bad_answer_ends_the_run(approve, corpus_layers, balance):
    approval = approve(plain("card_bill_capped_pass"), answering(corpus_layers, balance=balance))
    assert approval.run().code == "bad-answer"
    [call] = approval.calls
    assert "ran, but its answer was refused" in call.error


def test_a_failed_tool_is_the_cause_and_not_the_end_state_it_left_unmet(approve, corpus_layers):
    layers = answering(corpus_layers, lock_door="jammed")
    result = approve(plain("let_in_and_lock_pass"), layers).run()
    assert (result.state, result.code) == ("failed", "bad-answer")
