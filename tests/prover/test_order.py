"""`preceded_by`. A refutation is a run that the gate's monitor stopped."""

import functools

import pytest

from clauz3._loading import load
from tests.prover.programs import program, proof_of

HEADER = """import clauz3
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import copy_file, delete_file, list_files, read_file, write_file
def keep(name): copy_file("in/" + name, "old/" + name)
def drop(name): delete_file("in/" + name)
"""
shipped = functools.cache(load)


def proof(body):
    source = program(
        f"names = list_files('in')\n{body}", "files.backs_up_first('old')", header=HEADER
    )
    return proof_of(source, layers=shipped())


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("keep('a'); drop('a')", "drop('a'); keep('a')"),
        ("keep('a'); keep('b'); drop('a')", "keep('a'); drop('b')"),
        ("keep('a'); drop('a'); write_file('b', '')", "keep('a'); write_file('old/a', '')"),
        ("if names: keep('a')\nif len(names) > 1: drop('a')", "if names: keep('a')\ndrop('a')"),
        ("for n in names: keep(n); drop(n)", "for n in names: drop(n); keep(n)"),
        (
            "for n in names: keep(n)\nfor n in names: drop(n)",
            "for n in names[1:]: keep(n)\nfor n in names: drop(n)",
        ),
        (
            "for n in names: keep(n)\nfor n in names[:3]: drop(n)",
            "for n in names[:3]: keep(n)\nfor n in names: drop(n)",
        ),
        (
            "for n in names:\n  if n == 'a': return\n  keep(n)\nfor n in names: drop(n)",
            "for n in names:\n  if n == 'a': break\n  keep(n)\nfor n in names: drop(n)",
        ),
        (
            "d = []\nfor n in names:\n  if 'a' in n: keep(n); d.append(n)\nfor n in d: drop(n)",
            "d = []\nfor n in names:\n  if 'a' in n: keep(n)\n  d.append(n)\nfor n in d: drop(n)",
        ),
        (
            "for n in names: keep(n)\nif names: drop(names[-1])",
            "for n in names: keep(n)\nif names: drop(names[-1] + 'x')",
        ),
    ],
)
def test_a_delete_needs_an_earlier_copy(right, wrong):
    assert (proof(right).verdict, proof(wrong).verdict) == ("proved", "refuted")


def test_it_holds_of_a_run_that_is_cut_short_so_a_rule_can_use_it():
    [guarantee] = proof("keep('a'); drop('a')").guarantees
    assert not guarantee.at_exit
