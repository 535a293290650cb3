"""The third property: the gate stops no accepted program, whatever its layer says.

Here the layer is generated too: the types of its parameters, its precondition and its contract.
"""

import itertools
import tempfile
from dataclasses import dataclass
from pathlib import Path
from random import Random
from textwrap import indent

from clauz3._loading import load
from prover.proving import prove
from tests.soundness import gated
from tests.soundness.answers import Answers
from tests.soundness.grammar import seams
from tests.soundness.programs import ACCEPTED, LIMITS, FalseProof

_RUNS = 4
_EFFECTS = """\
from datetime import datetime
from decimal import Decimal
import clauz3

class Person(clauz3.Row):
    own: {kind}

{helper}

@clauz3.trusted(read_only=True)
def people() -> list[Person]: ...
@clauz3.trusted(read_only=True)
def one() -> {kind}: ...
@clauz3.trusted(read_only=True)
def many() -> list[{kind}]: ...
@clauz3.trusted
def first(a: {kind}, b: {kind}) -> None: ...
{precondition}
@clauz3.trusted
def second(a: {kind}, b: {kind}) -> None: ...
"""
_CONTRACTS = """\
from decimal import Decimal
from clauz3.spec import contract, effect, no_guarantees
from .effects import *

@contract
def promise():
    First, Second, Both, column = effect(first), effect(second), effect(first, second), Person.own
    return {contract}
"""
_PROGRAM = """\
import clauz3
from datetime import datetime, timedelta, timezone
from decimal import Decimal
from tools.made.trusted.contracts import promise
from tools.made.trusted.effects import Person, first, many, one, people, second
SHARED = [{constant}]

@clauz3.guarantee(promise())
def main({parameter}):
{body}
"""


@dataclass(repr=False)
class Case:
    effects: str
    contracts: str
    source: str
    inputs: list[dict]

    @property
    def body(self):
        return f"{self.effects}\n{self.contracts}\n{self.source}"

    def check(self):
        """The proof, unless the gate contradicts it."""
        layers = _loaded(self.effects, self.contracts)
        proof = prove(self.source, layers, limits=LIMITS)
        for seed in range(_RUNS if proof.verdict in ACCEPTED else 0):
            tools = gated.answering(layers, _answers(Random(f"{seed}{self.source}")))
            inputs = self.inputs[seed % len(self.inputs)]
            if result := gated.surprise(self.source, inputs, tools, proof.as_json()):
                raise FalseProof(f"{proof.verdict.title()}, but {result!a}\n{inputs}\n{self.body}")
        return proof


def _loaded(effects, contracts):
    with tempfile.TemporaryDirectory() as root:
        (folder := Path(root, "tools", "made", "trusted")).mkdir(parents=True)
        (folder / "effects.py").write_text(effects)
        (folder / "contracts.py").write_text(contracts)
        return load([folder], shipped=False)


def _answers(random):
    """The gate tells a column by its values, so the column has none that anything else has."""
    answers, serial = Answers(random, words=seams.WORDS), itertools.count(70_001)

    def answer(tool, arguments):
        if tool.name != "people":
            return answers(tool, arguments)
        row = tool.returns.args[0].schema
        unique = seams.UNIQUE[str(row.__kinds__["own"])]
        return [row(own=unique(next(serial))) for _ in range(random.choice([1, 2, 3]))]

    return answer


def case(choices, kinds=tuple(seams.KINDS)):
    random = Random(choices)
    name = random.choice(kinds)
    kind = seams.KINDS[name]

    def filled(template, **fixed):
        def part(found):
            if found[1] in fixed:
                return fixed[found[1]]
            return filled(random.choice(kind.get(found[1]) or seams.PARTS[found[1]]), **fixed)

        return seams.HOLE.sub(part, template)

    helper = filled("<helper>", x="x")
    test = filled("<test>", x="a")
    precondition = random.choice([None, None, None, test, "allowed(a)"])
    effects = _EFFECTS.format(
        kind=name,
        helper=helper,
        precondition=f"@clauz3.requires(lambda a: {precondition})" if precondition else "",
    )
    contract = "no_guarantees()" if precondition else filled("<contract>", x="c.a", y="c.b")
    # Few values, so that calls repeat each other.
    constants = random.sample(kind["constant"], 2)
    parameter, body, inputs = "", "", [{}]
    if random.random() < 0.25:
        parameter, body, given = random.choice(seams.INPUTS)
        inputs += [{"given": each} for each in kind["given"] if given]
    else:
        body = random.choice(seams.BODIES)
    kind = kind | {"constant": constants, "kind": [name]}
    source = _PROGRAM.format(
        constant=constants[0], parameter=filled(parameter), body=indent(filled(body), "    ")
    )
    return Case(effects, _CONTRACTS.format(contract=contract), source, inputs)
