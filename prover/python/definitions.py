"""`def` and `class`, with their annotations and guarantees."""

import ast
from dataclasses import dataclass

from clauz3.guarantees import Guarantee
from clauz3.program import ENTRY
from clauz3.rows import Row
from prover.python.expressions import closure, evaluate
from prover.python.machine import Machine, Scope
from prover.python.operators import as_annotation
from prover.python.syntax import refuse
from prover.python.values import UNBOUND, Marker, Value

_FORM = "Write `@clauz3.guarantee(layer.contract(...))` above `def main`."


@dataclass(frozen=True)
class Promise(Marker):
    """What calling a contract gives. In the sandbox it is a mere stand-in."""

    guarantee: Guarantee | None
    stated: bool = False  # passed through `clauz3.guarantee`


def annotate(m: Machine, annotation: ast.expr | None, scope: Scope) -> None:
    """An annotation is an expression, which runs unless the program has turned that off."""
    if annotation is None:
        return
    if any(isinstance(part, ast.Call | ast.NamedExpr) for part in ast.walk(annotation)):
        refuse(annotation, "a call in an annotation", "Name a type.")
    if m.read((m.imported, "__future__")) is UNBOUND:
        evaluate(m, annotation, scope)


def define(m: Machine, node: ast.FunctionDef | ast.ClassDef, scope: Scope) -> Value:
    if isinstance(node, ast.ClassDef):
        return _class(m, node, scope)
    promises = [evaluate(m, decorator, scope) for decorator in node.decorator_list]
    for promise, decorator in zip(promises, node.decorator_list, strict=True):
        if type(promise) is not Promise or not promise.stated:
            refuse(decorator, "this decorator", _FORM)
        if node.name != ENTRY or scope is not m.module:
            refuse(decorator, f"a guarantee on anything but `{ENTRY}`", _FORM)
    made = closure(m, node, scope)
    made.guarantees = [promise.guarantee for promise in promises if promise.guarantee]
    for part in (*ast.iter_child_nodes(node.args), node):
        annotate(m, getattr(part, "annotation", None) or getattr(part, "returns", None), scope)
    return made


def _class(m: Machine, node: ast.ClassDef, scope: Scope) -> Value:
    hint = "Use a dict or a tuple, or subclass clauz3.Row with annotated fields only."
    if len(node.bases) != 1 or node.keywords or node.decorator_list or node not in m.top_level:
        refuse(node, "this class", hint)
    if sum(isinstance(each, ast.ClassDef) and each.name == node.name for each in m.top_level) > 1:
        refuse(node, "a second class of the same name", "Rename one.")
    base, fields = evaluate(m, node.bases[0], scope), {}
    if not isinstance(base, type) or not issubclass(base, Row | Exception):
        refuse(node, "this class", hint)
    for statement in node.body:
        match statement:
            case ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case ast.AnnAssign(ast.Name(name), ast.Constant(str(kind)), None, 1) if issubclass(
                base, Row
            ):
                fields[name] = kind
            case ast.AnnAssign(ast.Name(name), ast.Name(kind) as written, None, 1) if issubclass(
                base, Row
            ):
                postponed = m.read((m.imported, "__future__")) is not UNBOUND
                fields[name] = kind if postponed else evaluate(m, written, scope)
            case _:
                refuse(statement, "this in a class", hint)
    namespace = {"__annotations__": fields, "__module__": "program"}
    return as_annotation(m, type, node.name, (base,), namespace)
