"""Values that reach a model in a shape other than its usual one: a choice, or one that was lost."""

import pytest

from tests.clauz3.layers import shop
from tests.prover.programs import job, program, proof_of, proof_of_job

SUPPRESS = "from contextlib import suppress"
DATA = "data = json.loads(list_payees()[0])\n"


def codes(source):
    return {each.code for each in proof_of_job(source, refute=False).diagnostics}


def test_a_suppress_that_depends_on_a_branch_may_catch_a_failed_call():
    body = """
    quiet = suppress(clauz3.ToolError) if balance("main") > 0 else suppress(KeyError)
    sent = False
    with quiet:
        send_email("a@example.com", "Hello")
        sent = True
    if not sent:
        send_email("a@example.com", "Again")
    """
    assert codes(job(body, "email.at_most(1)", before=SUPPRESS)) == {"not-modelled"}


def test_a_suppress_that_depends_on_a_branch_may_catch_an_error():
    body = """
    with suppress(ValueError) if balance("main") > 0 else suppress(KeyError):
        int(list_payees()[0])
    """
    assert codes(job(body, before=SUPPRESS)) == {"not-modelled"}


def test_a_list_from_another_turn_may_not_grow_while_it_is_looped_over():
    body = """
    groups = [payee.split() for payee in list_payees()]
    if groups:
        for word in groups[0]:
            groups[0].append("x")
    """
    assert proof_of_job(job(body), refute=False).verdict == "unknown"


@pytest.mark.parametrize(
    "addends",
    [
        "[data, True, True]",
        "[data, balance('main') > 0]",
        "data if payee == 'x' else payee == 'y' for payee in list_payees()",
    ],
)
def test_bools_are_summed_with_untyped_data(addends):
    assert proof_of_job(job(f"{DATA}print(sum({addends}))"), refute=False).verdict == "bounded"


@pytest.mark.parametrize(
    ("made", "kept", "use"),
    [
        ("{'a': 1}", "own.keys()", "len(each)"),
        ("{'a': 1}", "own.items()", "[key for key, _ in each]"),
        ("[1]", "own.append", "each(1)"),
        ("{'a': 1}", "own.copy", "each()"),
        ("Box()", "own", "each.size"),
    ],
)
def test_what_wraps_a_collection_that_was_lost_track_of_is_refused(made, kept, use):
    body = f"""{DATA}kept = []
for payee in list_payees():
    own = {made}
    kept.append({kept})
    if payee == "x":
        data["own"] = own
for each in kept:
    {use}
"""
    assert "not-modelled" in codes(job(body, before="class Box:\n    pass"))


@pytest.mark.parametrize("arguments", ["row.mark, '+'", "'+', row.mark"])
def test_replace_takes_a_column_that_has_one_value(tmp_path, arguments):
    effects = """
    from typing import Literal
    import clauz3

    class Line(clauz3.Row):
        text: str
        mark: Literal["-"]

    @clauz3.trusted
    def line() -> Line: ...

    @clauz3.requires(lambda text: "-" not in text)
    @clauz3.trusted
    def say(text: str) -> None: ...
    """
    header = "from tools.shop.trusted.effects import line, say\n"
    source = program(f"row = line()\nsay(row.text.replace({arguments}))", header=header)
    proof = proof_of(source, layers=shop(tmp_path, effects=effects), refute=False)
    assert proof.verdict == ("proved" if arguments.startswith("row") else "unknown")


@pytest.mark.parametrize("use", ["print(next(items, None))", "for item in items:\n    print(item)"])
@pytest.mark.parametrize("otherwise", ["'ab'", "('a', 'b')"])
def test_an_iterator_over_what_is_a_list_on_one_branch_is_refused(use, otherwise):
    body = f"""
source = list_payees() if balance("a") > 0 else {otherwise}
items = iter(source)
{use}
"""
    proof = proof_of_job(job(body))
    assert proof.verdict == "unsupported"
    assert "an iterator that was made on only one branch" in proof.diagnostics[0].message
