"""`def`, with its annotations and decorators."""

import ast
from dataclasses import dataclass

from clauz3._contracts.guarantees import Guarantee
from clauz3._programs import ENTRY
from prover.python.evaluator.expressions import closure, evaluate, peek
from prover.python.evaluator.syntax import parse, refuse, relocated
from prover.python.library import BUILTINS
from prover.python.machine import Machine
from prover.python.operators import is_annotation
from prover.python.values import UNBOUND, Closure, Marker, Scope, Value

_FORM = "Write `@clauz3.guarantee(layer.contract(...))` above `def main`."
_TYPE_PARTS = (
    *(ast.Name, ast.Attribute, ast.Subscript, ast.Constant),
    *(ast.Tuple, ast.List, ast.BinOp, ast.UnaryOp),
)


@dataclass(frozen=True)
class Promise(Marker):
    """What calling a contract gives. In the sandbox it is a mere stand-in."""

    guarantee: Guarantee
    stated: bool = False  # passed through `clauz3.guarantee`


def annotate(m: Machine, annotation: ast.expr | None, scope: Scope) -> Value:
    """An annotation is an expression, which runs unless the program has turned that off."""
    if annotation is None:
        return None
    if any(isinstance(part, ast.Call | ast.NamedExpr) for part in ast.walk(annotation)):
        refuse(annotation, "a call in an annotation", "Name a type.")
    postponed = m.read((m.imported, "__future__")) is not UNBOUND
    return ast.unparse(annotation) if postponed else named_type(m, annotation, scope)


def named_type(m: Machine, annotation: ast.expr, scope: Scope) -> Value:
    """Runs none of the program's code, so it does not matter when, or whether, CPython reads it."""
    for part in reversed(list(ast.walk(annotation))):  # the innermost first
        if (isinstance(part, ast.expr) and not isinstance(part, _TYPE_PARTS)) or (
            isinstance(part, ast.Subscript) and not is_annotation(peek(m, part.value, scope))
        ):
            refuse(annotation, f"`{ast.unparse(part)}` in an annotation", "Name a type.")
    return peek(m, annotation, scope)


def written_type(m: Machine, annotation: ast.expr, scope: Scope) -> Value:
    """The type that an annotation names, even if it is a string or postponed."""
    match annotation:
        case ast.Constant(str(source)):
            match parse(source).body:
                case [ast.Expr(inner)]:
                    return written_type(m, relocated(inner, annotation.lineno), scope)
    for part in ast.walk(annotation):
        is_unknown = isinstance(part, ast.Name) and part.id not in BUILTINS
        if is_unknown and m.read((m.module, ast.unparse(part))) is UNBOUND:
            what = f"`{ast.unparse(part)}` as a type, before it is defined,"
            refuse(annotation, what, "Define it first.")
    return named_type(m, annotation, scope)


def function(m: Machine, node: ast.FunctionDef, scope: Scope) -> Closure:
    """Without its decorators."""
    made = closure(m, node, scope)
    for part in (*ast.iter_child_nodes(node.args), node):
        annotate(m, getattr(part, "annotation", None) or getattr(part, "returns", None), scope)
    return made


def define(m: Machine, node: ast.FunctionDef, scope: Scope) -> Value:
    decorators = [(each, evaluate(m, each, scope)) for each in node.decorator_list]
    defined = function(m, node, scope)
    made: Value = defined
    is_entry = node.name == ENTRY and scope is m.module
    for written, decorator in reversed(decorators):
        promise = decorator if type(decorator) is Promise else None
        if promise and not is_entry:
            refuse(written, f"a guarantee on anything but `{ENTRY}`", _FORM)
        if is_entry and not (promise and promise.stated):
            refuse(written, "this decorator", _FORM)
        m.at(written)
        if promise:
            defined.guarantees.insert(0, promise.guarantee)
        else:
            made = m.call(decorator, [made], {})
    return made
