"""The corpus's accepted programs run in the sandbox, through the gate, on random answers.

`make test` takes a sample of the correct programs. `make corpus-at-gate` tries every file.
"""

import ast
import functools
import inspect
import os
import re
import time
from dataclasses import replace
from random import Random

import pytest

from clauz3 import program
from prover import supervised
from prover.diagnostics import Limits
from records.keys import SigningKey
from records.receipts import Receipt, sealed
from runner import gate
from tests.prover.programs import ACCEPTED, CORPUS, layers_for
from tests.soundness.answers import NUMBERS, WORDS, Answers

KEY = SigningKey.generate()
CORRECT, WRONG = (sorted(CORPUS.glob(f"**/*_{label}.py")) for label in ("pass", "fail"))
MUST_BE_ACCEPTED = [each for each in CORRECT if not each.is_relative_to(CORPUS / "work/fresh")]
WHOLE = bool(os.environ.get("WHOLE_CORPUS"))
# A program that is labelled wrong only because it may raise is accepted too, as bounded.
PROGRAMS, RUNS = (CORRECT + WRONG, 10) if WHOLE else (MUST_BE_ACCEPTED[::3], 3)
SAMPLES = {"str": "a@example.com", "int": 2, "float": 12.5, "list[str]": ["a@example.com"]}


class Journal:
    def holds(self, receipt):
        return True

    def about_to_call(self, call):
        return True

    def record_result(self, call):
        pass


def answering(layers, source, random):
    """The tools answer with awkward values, and with those that the program looks for."""
    numbers = [int(n) + step for n in re.findall(r"\b\d+\b", source) for step in (-1, 0, 1)]
    words = re.findall(r'"([^"\n]{1,40})"', source)
    answers = Answers(random, [*numbers[::-1], *NUMBERS], ["a@example.com", *words, *WORDS])

    def played(tool):
        @functools.wraps(inspect.unwrap(tool.body))
        def body(*args, **kwargs):
            return answers(tool, tool.bind(args, kwargs))

        return replace(tool, body=body)

    return replace(layers, tools={name: played(tool) for name, tool in layers.tools.items()})


def inputs_for(source):
    """A value for each parameter of `main` that has no default."""
    [main] = [node for node in ast.parse(source).body if getattr(node, "name", "") == "main"]
    required = main.args.args[: len(main.args.args) - len(main.args.defaults)]
    return {each.arg: SAMPLES[ast.unparse(each.annotation)] for each in required}


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_an_accepted_program_ends_early_only_at_a_stop(path):
    source, layers = path.read_text(), layers_for(path)
    inputs = inputs_for(source)
    # Supervised, since some programs that are not accepted would take gigabytes.
    limits = Limits(seconds=(15 if path in CORRECT else 2) if WHOLE else 120, refute=False)
    proof = supervised.prove(source, layers, inputs, limits)
    if any(each["code"] in ("mistake", "bad-call") for each in proof["diagnostics"]) and inputs:
        proof = supervised.prove(source, layers, None, limits)  # it cannot parse our samples
    if proof["verdict"] not in ACCEPTED and WHOLE:
        pytest.skip("not accepted")
    assert proof["verdict"] in ACCEPTED, proof["diagnostics"]
    worst_case = proof["worst_case"]
    receipt = Receipt(
        jti="rcp_1",
        sub="clr_1",
        digest=program.digest(source, inputs, layers),
        guarantees=proof["guarantees"],
        tools=proof["tools"],
        worst_case=sealed(worst_case),
        prover=proof["prover"],
        approved_by={"kind": "person", "name": "reviewer"},
        iat=int(time.time()),
        exp=int(time.time()) + 3600,
    ).sign(KEY)
    for seed in range(RUNS):
        tools = answering(layers, source, Random(f"{path.stem}{seed}"))
        result = gate.run(
            source, inputs, tools, receipt, KEY.public_keys, Journal(), worst_case=worst_case
        )
        is_listed = result.line in [stop["line"] for stop in proof["stops"]]
        foreseen = is_listed and result.code in ("raised", "bad-call")
        assert result.state == "succeeded" or foreseen, f"seed {seed}: {result}"
