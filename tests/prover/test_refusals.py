import re
from inspect import isroutine

import pytest

from clauz3._loading import load
from prover.python.library import BUILTINS, METHODS, MODULES
from tests.prover.programs import CORPUS, HEADER, line_of, program, proof_of

HELLO = program('send_email("a@example.com", "Hello")', "email.at_most(1)")


@pytest.mark.parametrize(
    ("source", "code", "line"),
    [
        (program("x = (1,,)"), "syntax-error", "x = (1,,)"),
        (program("x = '\0'"), "syntax-error", "x = '\0'"),
        (program("x = '\ud800'"), "syntax-error", "x = '\ud800'"),
        (program("break"), "syntax-error", "break"),
        (program("import socket"), "unknown-import", "import socket"),
        (program("if False:\n    import socket"), "unknown-import", "import socket"),
        (program("from tools.mail.trusted import x"), "unknown-import", "from tools.mail"),
        (program("from tools.home.trusted.effects import Locked"), "unknown-name", "from tools"),
        (program("pass", "email.olny([])"), "unknown-contract", "@clauz3"),
        (program("pass", "email.at_most()"), "bad-guarantee", "@clauz3"),
        (program("pass", 'email.only("a@example.com")'), "bad-guarantee", "@clauz3"),
        (program("pass", "email.none"), "bad-guarantee", "@clauz3"),
        (program("pass", 'email.at_most(balance("a"))'), "bad-guarantee", "@clauz3"),
        (program("pass", 'email.addresses_from(Customer, "mail")'), "bad-guarantee", "@clauz3"),
        (HELLO.replace("def main", "def other") + "def main(): 0", "unsupported-syntax", "@"),
        (HELLO + "main()", "calls-main", "main()"),
        (program('pay("a", "b", 1)\nmain()'), "not-modelled", "main()"),
        (program("async def f(): 0"), "unsupported-syntax", "async def"),
        (program("with open('a'):\n    pass"), "not-modelled", "with open"),
        (program("x = ().__class__"), "unsupported-syntax", "x = "),
        (program("x = " + "-" * 150 + "1"), "too-deep", "x = "),
        (program("eval('1')"), "not-modelled", "eval"),
        (program("'{0.real}'.format(1)"), "not-modelled", "'{0"),
        (program("raise MemoryError"), "not-modelled", "raise"),
        (program("if email.none():\n    pass"), "not-modelled", "if email"),
        (program("pass", before="class A(dict): 0"), "unsupported-syntax", "class A"),
    ],
)
def test_a_refusal_points_at_the_cause(source, code, line):
    proof = proof_of(source)
    [found] = proof.diagnostics
    assert (proof.verdict, found.code) == ("unsupported", code)
    assert line_of(source, found).startswith(line)
    assert found.hint


@pytest.mark.parametrize("source", ["", HEADER, HELLO + "def other(): 0\nmain = other"])
def test_there_must_be_a_main(source):
    assert [each.code for each in proof_of(source).diagnostics] == ["no-main"]


def test_a_module_that_never_ends_is_not_proved_for_want_of_guarantees():
    source = program("pass", "email.none()", before='while True:\n    send_email("a@b", "")')
    assert proof_of(source, refute=False).verdict == "unknown"


def test_a_misspelt_contract_gets_a_suggestion():
    assert proof_of(program("pass", "email.at_mots(1)")).diagnostics[0].hint == (
        "Did you mean `at_most`?"
    )


def test_what_is_not_modelled_may_stand_in_dead_code():
    assert proof_of(program('if balance("a") < 0:\n    eval("1")')).verdict == "proved"


@pytest.mark.parametrize(
    "source",
    [
        "\ufeff" + HELLO,
        HELLO.replace("\n", "\r\n"),
        HELLO.replace("    ", "\t"),
        HELLO + 'if __name__ == "__main__":\n    main()\n',
        "from __future__ import annotations\n" + HELLO.replace("main()", "main() -> Nothing"),
    ],
)
def test_files_as_editors_save_them(source):
    assert proof_of(source).verdict == "proved"


def test_the_guide_names_what_is_modelled_and_its_examples_are_accepted():
    guide = (CORPUS.parents[1] / "docs" / "subset.md").read_text()
    modules = [each for name, each in MODULES.items() if name != "typing"]
    functions = {name for each in (BUILTINS, *modules) for name in each if isroutine(each[name])}
    modelled = functions | {name for _, name in METHODS}
    assert modelled - set(re.findall(r"\w+", guide)) == set()
    examples = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    proofs = [proof_of(each, layers=load()) for each in examples]
    assert [each.verdict for each in proofs[:2]] == ["proved", "bounded"]
    assert {each.verdict for each in proofs} == {"proved", "bounded"}
    assert not any(stop["after_change"] for each in proofs for stop in each.stops)
