"""Warns of a call that its tool is sure to refuse, by running the tool's prechecks on literals.

This has no part in the verdict: a program may catch the error, or never reach the call.
"""

from collections.abc import Iterator
from contextlib import suppress

from clauz3 import ToolError
from clauz3._layers.tools import Tool
from prover.diagnostics import Diagnostic
from prover.logic.terms import leaves
from prover.python.accessors import options
from prover.python.values import SCALARS, Sym, Value

_HINT = "Correct the argument. Otherwise the call raises ToolError, after any earlier changes."


def warnings_of(tool: Tool, arguments: dict[str, Value], line: int | None) -> Iterator[Diagnostic]:
    if not tool.prechecks:
        return
    known = {name: value for name, value in arguments.items() if type(value) in SCALARS}
    # An argument that is one of several literals is tried alone, since they may go in pairs.
    alone = [
        {name: each}
        for name in arguments
        if name not in known
        for each in _literals(arguments[name])
    ]
    for given in [known, *alone]:
        with suppress(Exception):  # a fault in a precheck must not cost the program its proof
            try:
                tool.precheck(given)
            except ToolError as error:
                message = f"{tool.name} will refuse this call: {str(error.message)[:300]}"
                yield Diagnostic("call-will-fail", line, message, _HINT)


def _literals(value: Value) -> Iterator[Value]:
    for _, option in options(value):
        if type(option) is Sym:
            yield from (each.data for each in leaves(option.term) if each.op == "const")
        elif type(option) in SCALARS:
            yield option
