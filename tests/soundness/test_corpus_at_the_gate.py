"""The corpus's accepted programs run in the sandbox, through the gate, on random answers.

`make test` takes a sample of the correct programs. `make corpus-at-gate` tries every file.
"""

import functools
import json
import os
import re
from collections import defaultdict
from contextlib import suppress
from random import Random

import pytest

from clauz3._layers.tools import BadAnswer
from prover import supervised
from prover.diagnostics import Limits
from tests.prover.programs import ACCEPTED, CORPUS, layers_for
from tests.soundness import gated
from tests.soundness.answers import NUMBERS, WORDS, Answers

CORRECT, WRONG = (sorted(CORPUS.glob(f"**/*_{label}.py")) for label in ("pass", "fail"))
WRONG = [each for each in WRONG if each.parent.name != "wrongly-proved"]  # those have other layers
MUST_BE_ACCEPTED = [each for each in CORRECT if not each.is_relative_to(CORPUS / "work/fresh")]
WHOLE = bool(os.environ.get("WHOLE_CORPUS"))
# A program that is labelled wrong only because it may raise is accepted too, as bounded.
PROGRAMS, RUNS = (CORRECT + WRONG, 10) if WHOLE else (MUST_BE_ACCEPTED[::3], 3)


@functools.cache
def witnessed():
    """By tool, the answers in the wrong programs' witnesses."""
    found = defaultdict(list)
    for path in WRONG:
        for witness in re.findall(r"^# witness: (\{.*\})$", path.read_text(), re.MULTILINE):
            for name, answers in json.loads(witness).items():
                found[name] += (each for each in answers if "$raise" not in str(each))
    return found


def answering(layers, source, random, lifelike):
    """The tools answer with awkward values, and with those that the program looks for.

    `lifelike` takes witnesses' answers where it can, since random ones seldom get a program that
    reads JSON as far as its effects.
    """
    numbers = [int(n) + step for n in re.findall(r"\b\d+\b", source) for step in (-1, 0, 1)]
    words = re.findall(r'"([^"\n]{1,40})"', source)
    answers = Answers(random, [*numbers[::-1], *NUMBERS], ["a@example.com", *words, *WORDS])

    def answer(tool, arguments):
        if lifelike and (known := witnessed()[tool.name]):
            with suppress(BadAnswer):
                return tool.check_answer(arguments, random.choice(known))
        return answers(tool, arguments)

    return gated.answering(layers, answer)


def inputs_for(source):
    stated = re.search(r"^# inputs: (.*)$", source, re.MULTILINE)
    return json.loads(stated[1]) if stated else {}


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_an_accepted_program_ends_early_only_at_a_stop(path):
    source, layers = path.read_text(), layers_for(path)
    inputs = inputs_for(source)
    # Supervised, since some programs that are not accepted would take gigabytes.
    limits = Limits(seconds=(10 if path in CORRECT else 2) if WHOLE else 120, refute=False)
    proof = supervised.prove(source, layers, inputs, limits)
    if proof["verdict"] not in ACCEPTED and WHOLE:
        pytest.skip("not accepted")
    assert proof["verdict"] in ACCEPTED, proof["diagnostics"]
    for seed in range(RUNS):
        tools = answering(layers, source, Random(f"{path.stem}{seed}"), lifelike=seed % 2)
        assert gated.surprise(source, inputs, tools, proof) is None, f"seed {seed}"
