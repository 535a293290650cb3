"""Evaluates a whole program: its module, then `main`."""

import ast
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from clauz3.guarantees import Guarantee
from clauz3.kinds import Kind, conform, kind_of
from clauz3.program import ENTRY
from clauz3.tools import Tool
from prover.diagnostics import Diagnostic, Unsupported
from prover.logic.terms import FALSE, TRUE, Term
from prover.python import calls, names
from prover.python.definitions import named_type
from prover.python.expressions import Closure
from prover.python.loops import Loop
from prover.python.machine import Call, Machine, Obligation, PathEnded
from prover.python.native import adopt
from prover.python.statements import run_block
from prover.python.syntax import is_main_guard, parse, refuse
from prover.python.values import Value


@dataclass
class Run:
    """All the runs of a program at once."""

    m: Machine
    trace: list[Call | Loop]
    guarantees: list[Guarantee]
    inputs: dict[str, Value]  # those that were left open
    finishes: Term = FALSE

    def calls(self) -> Iterator[Call]:
        waiting = self.trace[::-1]
        while waiting:
            if isinstance(node := waiting.pop(), Call):
                yield node
            else:
                waiting += node.trace[::-1]


def run(
    m: Machine,
    tree: ast.Module,
    inputs: Mapping[str, Any] | None,
    any_input: Callable[[Kind], Value],
) -> Run:
    m.call, m.top_level, result = partial(calls.call, m), tree.body, Run(m, m.trace, [], {})
    if not m.attempt(lambda: run_block(m, tree.body, m.module)):
        # Its guarantees were never stated, so there is nothing that could be proved.
        never = Diagnostic("no-main", None, f"no run reaches `{ENTRY}`", "Move the work into it.")
        m.obligations.append(Obligation(TRUE, never))
        return result
    main = m.read((m.module, ENTRY))
    if type(main) is not Closure or main.definition is not _main(tree):
        raise Unsupported("no-main", None, f"`{ENTRY}` is rebound", f"Define `{ENTRY}` once.")
    result.guarantees = main.guarantees
    m.at(main.definition)
    with suppress(PathEnded):
        if inputs is None:
            kinds = _input_kinds(m, main)
            given = result.inputs = {name: any_input(kind) for name, kind in kinds.items()}
        else:
            given = _checked_inputs(m, main, inputs)
        m.call(main, [], given)
        result.finishes = m.path.term
    return result


def _main(tree: ast.Module) -> ast.FunctionDef:
    mains = [node for node in tree.body if isinstance(node, ast.FunctionDef) and node.name == ENTRY]
    if not mains:
        hint = f"Put the work in `def {ENTRY}():`, with the guarantees above it."
        raise Unsupported("no-main", None, f"the program defines no `{ENTRY}`", hint)
    if len(mains) > 1:
        refuse(mains[1], f"a second `{ENTRY}`", "Define it once.", "no-main")
    return mains[0]


def check_outline(m: Machine, tree: ast.Module) -> None:
    """Faults in the program's imports and its `main`, which are told before any other."""
    live = [node for node in tree.body if not is_main_guard(node)]
    for node in (node for statement in live for node in ast.walk(statement)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names.check_import(m, node)
    _main(tree)
    for node in live:
        match node:
            case ast.Expr(ast.Call(ast.Name(name))) if name == ENTRY:
                hint = "The service calls it. Remove this, or guard it with `if __name__ == ...`."
                refuse(node, f"calling `{ENTRY}`", hint, "calls-main")


def _input_kinds(m: Machine, main: Closure) -> dict[str, Kind]:
    own, kinds = main.definition.args, {}
    hint = "Annotate each with str, int, float, bool, or a list or dict of them."
    if own.posonlyargs or own.vararg:
        refuse(main.definition, f"a positional-only parameter of `{ENTRY}`", hint, "bad-input")
    for parameter in own.args + own.kwonlyargs:
        written = parameter.annotation
        try:
            if isinstance(written, ast.Constant) and isinstance(written.value, str):
                [statement] = parse(written.value).body
                written = statement.value  # type: ignore[attr-defined]
            if written is None or any(isinstance(part, ast.Call) for part in ast.walk(written)):
                raise TypeError
            kinds[parameter.arg] = kind_of(named_type(m, written, m.module))
        except (TypeError, ValueError, AttributeError, IndexError):
            refuse(parameter, f"the type of the input `{parameter.arg}`", hint, "bad-input")
    return kinds


def _checked_inputs(m: Machine, main: Closure, inputs: Mapping[str, Any]) -> dict[str, Value]:
    kinds = _input_kinds(m, main)

    def complain(message: str) -> Unsupported:
        wanted = ", ".join(f"{name}: {kind}" for name, kind in kinds.items()) or "no inputs"
        return Unsupported(
            "bad-input", main.definition.lineno, message, f"`{ENTRY}` takes {wanted}."
        )

    for name in kinds.keys() - inputs.keys() - main.defaults.keys():
        raise complain(f"the input `{name}` is missing")
    for name, value in inputs.items():
        if name not in kinds:
            raise complain(f"`{ENTRY}` has no parameter {name!a}")
        try:
            conform(kinds[name], value)
        except TypeError as error:
            raise complain(f"the input `{name}`: {error}") from None
    return {name: adopt(m, value) for name, value in inputs.items()}


def mentioned_tools(m: Machine, tree: ast.Module) -> set[Tool]:
    """The tools that `main` or the module's own code names, directly or through its functions."""
    paths, functions, waiting = {}, {}, []
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            paths.update({a.asname or a.name: f"{node.module}.{a.name}" for a in node.names})
        elif isinstance(node, ast.Import):
            paths.update({a.asname: a.name for a in node.names if a.asname})
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef) and statement.name != ENTRY:
            functions[statement.name] = statement
        elif not is_main_guard(statement):
            waiting.append(statement)
    found = set()
    while waiting:
        for node in ast.walk(waiting.pop()):
            if isinstance(node, ast.Name) and node.id in functions:
                waiting.append(functions.pop(node.id))
            module, _, name = _dotted(node, paths).rpartition(".")
            if isinstance(tool := m.catalogue.modules.get(module, {}).get(name), Tool):
                found.add(tool)
    return found


def _dotted(node: ast.AST, paths: dict[str, str]) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value, paths)}.{node.attr}"
    return paths.get(node.id, node.id) if isinstance(node, ast.Name) else ""


def input_names(tree: ast.Module) -> list[str]:
    own = _main(tree).args
    return [parameter.arg for parameter in own.args + own.kwonlyargs]
