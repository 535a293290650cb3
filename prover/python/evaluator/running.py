"""Evaluates a whole program: its module, then `main`."""

import ast
import builtins
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from clauz3._contracts.guarantees import Guarantee
from clauz3._layers.tools import Tool
from clauz3._programs import ENTRY, is_tool_error
from clauz3._types.kinds import Kind, conform, kind_of
from prover.diagnostics import Diagnostic, Unsupported
from prover.logic.terms import FALSE, TRUE, Term, any_of
from prover.python.arbitrary import arbitrary
from prover.python.distinctness import know_first_adds
from prover.python.evaluator import advice, names
from prover.python.evaluator.definitions import written_type
from prover.python.evaluator.statements import run_block
from prover.python.evaluator.syntax import all_nodes, is_main_guard, nodes_in, refuse
from prover.python.library import BUILTINS
from prover.python.machine import Machine
from prover.python.merging import choose
from prover.python.native import adopt
from prover.python.state import PathEnded
from prover.python.trace import Call, Loop, Obligation
from prover.python.values import Closure, Value


@dataclass
class Run:
    """All the runs of a program at once."""

    m: Machine
    trace: list[Call | Loop]
    guarantees: list[Guarantee]
    inputs: dict[str, Value]  # those that were left open
    input_kinds: dict[str, Kind] = field(default_factory=dict)
    optional: set[str] = field(default_factory=set)  # the open inputs that have a default
    finishes: Term = FALSE

    def calls(self) -> Iterator[Call]:
        waiting = self.trace[::-1]
        while waiting:
            if isinstance(node := waiting.pop(), Call):
                yield node
            else:
                waiting += node.trace[::-1]


def run(m: Machine, tree: ast.Module, inputs: Mapping[str, Any] | None) -> Run:
    m.top_level, result = tree.body, Run(m, m.trace, [], {})
    m.tools_may_fail = any(map(is_tool_error, all_nodes(tree.body)))
    m.assigned_attributes = frozenset(
        node.attr
        for node in all_nodes(tree.body)
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
    )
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
            kinds = result.input_kinds = _input_kinds(m, main)
            result.inputs = {name: arbitrary(m, of, is_input=True) for name, of in kinds.items()}
            result.optional = set(main.defaults)
            given = result.inputs | {  # a default need not have its parameter's type
                name: choose(m.fresh("left out", bool), default, result.inputs[name])
                for name, default in main.defaults.items()
            }
        else:
            given = _checked_inputs(m, main, inputs)
        m.call(main, [], given)
        result.finishes = m.path.term
    result.finishes |= any_of(m.early_ends)
    know_first_adds(m)
    return result


def _main(tree: ast.Module) -> ast.FunctionDef:
    mains = [node for node in tree.body if isinstance(node, ast.FunctionDef) and node.name == ENTRY]
    if not mains:
        hint = f"Put the work in `def {ENTRY}():`, with the guarantees above it."
        raise Unsupported("no-main", None, f"the program defines no `{ENTRY}`", hint)
    if len(mains) > 1:
        refuse(mains[1], f"a second `{ENTRY}`", "Define it once.", "no-main")
    return mains[0]


def check_structure(m: Machine, tree: ast.Module, problems: list[Diagnostic]) -> None:
    """Refuses faults in the program's imports and its `main`, together with these others."""
    live = [node for node in tree.body if not is_main_guard(node)]
    problems = list(problems)
    for node in all_nodes(live):
        if isinstance(node, ast.Import | ast.ImportFrom):
            problems += names.import_problems(m, node)
    try:
        _main(tree)
    except Unsupported as refusal:
        problems += refusal.diagnostics
    for node in live:
        match node:
            case ast.Expr(ast.Call(ast.Name(name))) if name == ENTRY:
                hint = "The service calls it. Remove this, or guard it with `if __name__ == ...`."
                message = f"calling `{ENTRY}` is not supported"
                problems.append(Diagnostic("calls-main", node.lineno, message, hint))
    if problems:
        raise Unsupported.of(problems)


def unlisted_names(m: Machine, tree: ast.Module) -> Iterator[Diagnostic]:
    """Those that can be seen without evaluating. Dead code may use them, so this only reports."""
    nodes = list(all_nodes(each for each in tree.body if not is_main_guard(each)))
    paths = _import_paths(tree)
    imported = {*paths.values(), *(each.partition(".")[0] for each in paths if "." in each)}
    bound = {getattr(node, "arg", None) or getattr(node, "name", None) for node in nodes}
    bound |= {n.id for n in nodes if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Load)}
    for node in nodes:
        match node:
            case ast.Name(name) if name in vars(builtins) and not name.startswith("__"):
                if name not in BUILTINS and name not in bound and name not in paths:
                    message = f"`{name}` is not supported"
                    yield Diagnostic("not-modelled", node.lineno, message, advice.for_builtin(name))
            case ast.Attribute(owner, name) if _dotted(owner, paths) in imported:
                yield from names.member_problems(m, _dotted(owner, paths), name, node.lineno)
            case ast.ImportFrom(str(module), aliases):
                for alias in aliases:
                    yield from names.member_problems(m, module, alias.name, node.lineno)


def _input_kinds(m: Machine, main: Closure) -> dict[str, Kind]:
    own, kinds = main.definition.args, {}
    hint = "Annotate each with str, int, float, bool, or a list or dict of them."
    if own.posonlyargs or own.vararg or own.kwarg:
        refuse(main.definition, f"a positional-only parameter of `{ENTRY}`", hint, "bad-input")
    for parameter in own.args + own.kwonlyargs:
        written = parameter.annotation
        try:
            if written is None or any(isinstance(part, ast.Call) for part in ast.walk(written)):
                raise TypeError
            kinds[parameter.arg] = kind_of(written_type(m, written, m.module))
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
    """The tools that `main` or the module's own code names, directly or through its functions.

    A guarantee may name a tool only to say that it is never called, so those do not count.
    """
    paths, functions, waiting = _import_paths(tree), {}, list[ast.AST]()
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef) and statement.name != ENTRY:
            functions[statement.name] = statement
        elif isinstance(statement, ast.FunctionDef):
            waiting += [statement.args, *statement.body]
        elif not is_main_guard(statement):
            waiting.append(statement)
    found = set()
    while waiting:
        for node in nodes_in(waiting.pop()):
            if isinstance(node, ast.Name) and node.id in functions:
                waiting.append(functions.pop(node.id))
            if not isinstance(node, ast.Name | ast.Attribute):
                continue
            module, _, name = _dotted(node, paths).rpartition(".")
            if isinstance(tool := m.catalogue.modules.get(module, {}).get(name), Tool):
                found.add(tool)
    return found


def _import_paths(tree: ast.Module) -> dict[str, str]:
    """What each imported name stands for."""
    paths = {}
    for node in all_nodes(tree.body):
        if isinstance(node, ast.ImportFrom):
            paths.update({a.asname or a.name: f"{node.module}.{a.name}" for a in node.names})
        elif isinstance(node, ast.Import):
            paths.update({a.asname or a.name: a.name for a in node.names})
    return paths


def _dotted(node: ast.AST, paths: dict[str, str]) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value, paths)}.{node.attr}"
    return paths.get(node.id, node.id) if isinstance(node, ast.Name) else ""
