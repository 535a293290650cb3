"""`def` and `class`, with their annotations and guarantees."""

import ast
import re
from dataclasses import dataclass

from clauz3.guarantees import Guarantee
from clauz3.program import ENTRY
from clauz3.rows import Row
from prover.logic.terms import cached
from prover.python.expressions import closure, evaluate
from prover.python.machine import Machine, Scope
from prover.python.operators import as_annotation, is_annotation
from prover.python.syntax import refuse
from prover.python.values import UNBOUND, Marker, Value

_FORM = "Write `@clauz3.guarantee(layer.contract(...))` above `def main`."
_CLASSES = "Use a dict, or a top-level @dataclass or clauz3.Row that has only annotated fields."
_TYPE_PARTS = (
    *(ast.Name, ast.Attribute, ast.Subscript, ast.Constant),
    *(ast.Tuple, ast.List, ast.BinOp, ast.UnaryOp),
)


@dataclass(frozen=True)
class Promise(Marker):
    """What calling a contract gives. In the sandbox it is a mere stand-in."""

    guarantee: Guarantee | None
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
            isinstance(part, ast.Subscript) and not is_annotation(evaluate(m, part.value, scope))
        ):
            refuse(annotation, f"`{ast.unparse(part)}` in an annotation", "Name a type.")
    return evaluate(m, annotation, scope)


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
    if node.keywords or node not in m.top_level:
        refuse(node, "this class", _CLASSES)
    if sum(isinstance(each, ast.ClassDef) and each.name == node.name for each in m.top_level) > 1:
        refuse(node, "a second class of the same name", "Rename one.")
    if not node.bases and _is_dataclass(m, node, scope):
        return _dataclass(m, node, scope)
    base = evaluate(m, node.bases[0], scope) if len(node.bases) == 1 else None
    if node.decorator_list or not isinstance(base, type) or not issubclass(base, Row | Exception):
        refuse(node, "this class", _CLASSES)
    fields, defaults = _fields(m, node, scope)
    if defaults or (fields and not issubclass(base, Row)):
        refuse(node, "this class", _CLASSES)
    return as_annotation(m, _subclass, node, base, tuple(fields.items()))


@cached  # a search evaluates the program many times, and its guarantees name the first class made
def _subclass(node: ast.ClassDef, base: type, fields: tuple[tuple[str, Value], ...]) -> type:
    return type(node.name, (base,), {"__annotations__": dict(fields), "__module__": "program"})


def _fields(
    m: Machine, node: ast.ClassDef, scope: Scope
) -> tuple[dict[str, Value], dict[str, Value]]:
    """The annotations and the defaults of a class that has nothing else."""
    fields, defaults = {}, {}
    for statement in node.body:
        match statement:
            case ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case ast.AnnAssign(ast.Name(name), written, None | ast.Constant() as default, 1):
                if default:
                    defaults[name] = default.value
                used = {part.id for part in ast.walk(written) if isinstance(part, ast.Name)}
                if name in fields or used & defaults.keys():
                    refuse(statement, "a field that hides another name", "Rename it.")
                fields[name] = annotate(m, written, scope)
            case _:
                refuse(statement, "this in a class", _CLASSES)
    return fields, defaults


def _dataclass(m: Machine, node: ast.ClassDef, scope: Scope) -> Value:
    fields, defaults = _fields(m, node, scope)
    # Written as strings, these would make something other than a field.
    special = re.search("ClassVar|InitVar|KW_ONLY", ast.unparse(node))
    if (
        special
        or not fields
        or not all(type(k) is str or is_annotation(k) for k in fields.values())
    ):
        refuse(node, "this dataclass", _CLASSES)
    frozen = bool(getattr(node.decorator_list[0], "keywords", None))
    namespace = {"__annotations__": dict.fromkeys(fields, object), "__fields__": fields, **defaults}
    made = as_annotation(m, type, node.name, (), namespace | {"__module__": "builtins"})
    return as_annotation(m, dataclass(frozen=frozen), made)


def _is_dataclass(m: Machine, node: ast.ClassDef, scope: Scope) -> bool:
    match node.decorator_list:
        case [ast.Call(decorator, [], [] | [ast.keyword("frozen", ast.Constant(True))])] | [
            decorator
        ]:
            return evaluate(m, decorator, scope) is dataclass
    return False
