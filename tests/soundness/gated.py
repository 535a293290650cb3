"""Runs an accepted program as the service does: sandboxed, behind the gate, under a receipt."""

import ast
import functools
import inspect
import json
import sys
import time
from dataclasses import replace

from clauz3 import _programs
from records.keys import SigningKey
from records.receipts import Receipt, sealed
from runner import gate
from runner.endings import Limits

_KEY = SigningKey.generate()


class _Journal:
    def __init__(self, layers):
        self.layers, self.has_change = layers, False

    def holds(self, receipt):
        return True

    def about_to_call(self, call):
        self.has_change |= not self.layers.tools[call.tool].read_only
        return True

    def keep_alive(self):
        return True

    def record_result(self, call):
        pass


def answering(layers, answers):
    """The layers, with `answers(tool, arguments)` in place of every tool's body."""

    def played(tool):
        @functools.wraps(inspect.unwrap(tool.body))
        def body(*args, **kwargs):
            return answers(tool, tool.bind(args, kwargs))

        return replace(tool, body=body)

    return replace(layers, tools={name: played(tool) for name, tool in layers.tools.items()})


def _place(source, line):
    """A stop has the line that Python 3.11 names. Later ones may name another of its statement."""
    if sys.version_info < (3, 12) or line is None:
        return line
    statements = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt))
    return max((each.lineno for each in statements if each.lineno <= line), default=line)


def surprise(source, inputs, layers, proof):
    """The run's result, unless it succeeded or ended at one of the proof's stops."""
    proof = json.loads(json.dumps(proof))  # as it is when it has been stored
    receipt = Receipt(
        jti="rcp_1",
        sub="clr_1",
        digest=_programs.digest(source, inputs, layers),
        guarantees=proof["guarantees"],
        tools=proof["tools"],
        worst_case=sealed(proof["worst_case"]),
        prover=proof["prover"],
        approved_by={"kind": "person", "name": "reviewer"},
        iat=int(time.time()),
        exp=int(time.time()) + 3600,
    ).sign(_KEY)
    journal = _Journal(layers)
    result = gate.run(
        source,
        inputs,
        layers,
        receipt,
        _KEY.public_keys,
        journal,
        Limits(waits=False),
        worst_case=proof["worst_case"],
    )
    lines = [each["line"] for each in proof["stops"] if each["after_change"] >= journal.has_change]
    places = [_place(source, line) for line in lines]
    is_foreseen = result.code in ("raised", "bad-call") and _place(source, result.line) in places
    return None if result.state == "succeeded" or is_foreseen else result
