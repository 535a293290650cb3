"""Programs that were written from a reading of the prover's source, and were wrongly accepted.

Each ends with the verdict that it should get, and the answers and inputs on which it goes wrong.
"""

import datetime
import functools
import re
from decimal import Decimal
from pathlib import Path

import pytest

from clauz3 import ToolError
from clauz3._loading import load
from prover.diagnostics import Limits
from prover.proving import prove
from tests.soundness import gated, programs
from tests.soundness.source import lab

FOLDER = Path(__file__).parent / "readings"
FAIL = object()  # in a witness, in place of an answer


@functools.cache
def layer(name):
    return lab() if name == "lab" else load([FOLDER / "tools" / name / "trusted"], shipped=False)


def layers_of(source):
    return layer([*re.findall(r"from tools\.(\w+)", source), "lab"][0])


@pytest.mark.parametrize("file", sorted(FOLDER.glob("*.py")), ids=lambda file: file.stem)
def test_it_is_not_accepted_or_its_stop_is_foreseen(file):
    source = file.read_text()
    notes, layers = dict(re.findall(r"^# (\w+): (.*)$", source, re.MULTILINE)), layers_of(source)
    # A false proof came at once, while giving up can take as long as it is allowed.
    limits = Limits(refute=False, seconds=3) if notes["verdict"] == "unknown" else programs.PATIENT
    proof = prove(source, layers, limits=limits)
    assert proof.verdict in notes["verdict"].split(" or "), proof.diagnostics
    if proof.verdict in programs.ACCEPTED:
        names = {**vars(datetime), "Decimal": Decimal, "FAIL": FAIL}
        names |= {each.__name__: each for each in layers.schemas.values()}
        witness, inputs = (eval(notes.get(each, "{}"), names) for each in ("witness", "inputs"))

        def answer(tool, _):
            given = None if tool.name not in witness else witness[tool.name].pop(0)
            if given is FAIL:
                raise ToolError("it failed")
            return given

        tools = gated.answering(layers, answer)
        assert gated.surprise(source, inputs, tools, proof.as_json()) is None
