import ast
import time
from dataclasses import replace
from pathlib import Path

import pytest

from clauz3 import _programs
from clauz3._contracts.guarantees import state
from clauz3._loading import load
from records.keys import SigningKey
from records.receipts import Receipt
from runner import gate
from runner.endings import Limits

CORPUS = Path(__file__).parent.parent / "corpus"


@pytest.fixture(scope="module")
def corpus_layers():
    return load([CORPUS / "tools"], shipped=False)


def stated(source, catalogue):
    """The guarantees on `main`, taken at their word: the gate must hold without a prover."""
    tree = _programs.parse(source)
    layers = {
        alias.asname: node.module.split(".")[1]
        for node in tree.body
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if alias.name == "contracts"
    }
    schemas = {schema.__name__: schema for schema in catalogue.schemas.values()}
    [main] = [node for node in tree.body if getattr(node, "name", "") == "main"]
    for decorator in main.decorator_list:
        [call] = decorator.args
        contract = catalogue.contracts[f"{layers[call.func.value.id]}.{call.func.attr}"]
        args = [eval(ast.unparse(arg), schemas) for arg in call.args]
        yield state(contract, args, {}, catalogue)


class Approval:
    """A signed receipt for a program, with a journal in memory."""

    key = SigningKey.generate()

    def __init__(self, source, catalogue, inputs=None):
        self.source, self.catalogue, self.inputs = source, catalogue, inputs or {}
        self.receipt = Receipt(
            jti="rcp_1",
            sub="clr_1",
            digest=_programs.digest(source, self.inputs, catalogue),
            guarantees=[each.as_json() for each in stated(source, catalogue)],
            tools=list(catalogue.tools),
            approved_by={"kind": "person", "name": "ann"},
            iat=int(time.time()),
            exp=int(time.time()) + 3600,
        )
        self.calls = []

    def run(self, key=None, token=None, in_full=None, limits=None, **claims):
        """`in_full` is the worst case that the gate is given beside the receipt."""
        token = replace(self.receipt, **claims).sign(key or self.key) if token is None else token
        return gate.run(
            self.source,
            self.inputs,
            self.catalogue,
            token,
            self.key.public_keys,
            self,
            limits or Limits(),
            worst_case=in_full,
        )

    def holds(self, receipt):
        return receipt.jti == "rcp_1"

    def about_to_call(self, call):
        self.calls.append(call)
        return True

    def keep_alive(self):
        return True

    def record_result(self, call):
        self.calls[call.number - 1] = call


@pytest.fixture(scope="session")
def approve():
    return Approval
