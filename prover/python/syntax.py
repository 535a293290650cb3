"""What is refused on sight, even in code that never runs; and which names a function binds."""

import ast
import re
import warnings
from collections.abc import Iterator
from typing import NoReturn

from clauz3 import program
from prover.diagnostics import Unsupported
from prover.logic.terms import cached

MOST_NESTING = 100
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_ASYNC = ("`async` code", "Call tools directly: they are ordinary functions.")
_PATTERN = ("this kind of `case`", "Match literals and sequences, or use `if` and `isinstance`.")
_REFUSED = {
    "AsyncFor": _ASYNC,
    "AsyncFunctionDef": _ASYNC,
    "AsyncWith": _ASYNC,
    "Await": _ASYNC,
    "MatchClass": _PATTERN,
    "MatchMapping": _PATTERN,
    "MatMult": ("the `@` operator", "Use ordinary arithmetic."),
    "TemplateStr": ("a template string", "Use an f-string."),
    "TryStar": ("`except*`", "Use `except`."),
    "TypeAlias": ("a `type` statement", "Assign the type to a name."),
    "With": ("`with`", "Use `try` and `finally`. Files are reached through tools."),
}


def parse(source: str) -> ast.Module:
    if len(source.encode(errors="replace")) > program.MAX_BYTES:
        limit = f"the program is over {program.MAX_BYTES // 1024} KiB"
        raise Unsupported("too-large", None, limit, "Pass data as inputs, or split the task.")
    if unfit := re.search("[\0\ud800-\udfff]", source):
        line, message = source.count("\n", 0, unfit.start()) + 1, f"{unfit[0]!a} is not text"
        raise Unsupported("syntax-error", line, message, "Remove it, or write it as an escape.")
    try:
        tree = program.parse(source)
        _check(tree, 0)
        with warnings.catch_warnings(action="ignore"):
            compile(tree, "<program>", "exec", dont_inherit=True)  # for its errors; never run
    except SyntaxError as error:
        near = (error.text or "")[max(0, (error.offset or 0) - 40) :][:80].strip()
        hint = f"Look near column {error.offset}: {near}" if near else "Fix the syntax."
        raise Unsupported("syntax-error", error.lineno, error.msg, hint) from None
    except (RecursionError, MemoryError):
        raise Unsupported("too-deep", None, "the program nests too deeply", "Flatten it.") from None
    return tree


def refuse(node: ast.AST, what: str, hint: str, code: str = "unsupported-syntax") -> NoReturn:
    raise Unsupported(code, getattr(node, "lineno", None), f"{what} is not supported", hint)


def is_main_guard(node: ast.AST) -> bool:
    guards = ("__name__ == '__main__'", "'__main__' == __name__")
    return (
        isinstance(node, ast.If)
        and isinstance(node.test, ast.Compare)
        and ast.unparse(node.test) in guards
    )


def _check(node: ast.AST, depth: int) -> None:
    if depth > MOST_NESTING and hasattr(node, "lineno"):
        refuse(node, f"nesting over {MOST_NESTING} deep", "Name the parts.", "too-deep")
    for child in ast.iter_child_nodes(node):
        if isinstance(node, ast.Module) and is_main_guard(child) and not child.orelse:  # type: ignore[attr-defined]
            continue  # never runs
        if type(child).__name__ in _REFUSED:
            refuse(child if hasattr(child, "lineno") else node, *_REFUSED[type(child).__name__])
        _check_node(child)
        # A chain of `elif` is flat to whoever wrote it.
        chained = isinstance(node, ast.If) and node.orelse == [child]
        _check(child, depth + (not chained))


def _check_node(node: ast.AST) -> None:
    for name in (getattr(node, field, None) for field in ("id", "attr", "name", "arg", "asname")):
        if isinstance(name, str) and name.startswith("__") and name != "__":
            refuse(node, f"the name `{name}`", "Use names without leading double underscores.")
    match node:
        case ast.Constant(value=bytes() | complex()):
            refuse(node, f"a {type(node.value).__name__} literal", "Use strings and real numbers.")
        case ast.ImportFrom(level=level, names=names) if level or names[0].name == "*":
            refuse(node, "a relative or `*` import", "Import each name from its full module path.")
        case ast.arguments(kwarg=ast.arg() as parameter):
            refuse(parameter, "`**kwargs`", "Name each parameter.")
        case ast.comprehension(is_async=1):
            refuse(node.target, *_ASYNC)
        case ast.Attribute(ctx=ast.Store() | ast.Del()):
            refuse(node, "assigning to an attribute", "Keep what changes in a dict or a variable.")
        case ast.AnnAssign(value=None, simple=0):  # `(x): int` does not make `x` local
            refuse(node, "annotating anything but a bare name", "Leave it out.")
        case ast.FunctionDef() | ast.ClassDef() if getattr(node, "type_params", None):
            refuse(node, "a type parameter", "Leave it out.")


@cached
def bound_names(function: ast.FunctionDef | ast.Lambda) -> tuple[frozenset[str], frozenset[str]]:
    """A function's own variables, and the names that it declares global."""
    arguments = function.args
    listed = [
        *arguments.posonlyargs,
        *arguments.args,
        arguments.vararg,
        *arguments.kwonlyargs,
        arguments.kwarg,
    ]
    own = {parameter.arg for parameter in listed if parameter}
    declared: dict[type, set[str]] = {ast.Global: set(), ast.Nonlocal: set()}
    for node in _own_nodes(function.body if isinstance(function.body, list) else [function.body]):
        match node:
            case (
                ast.Name(name, ast.Store() | ast.Del()) | ast.FunctionDef(name) | ast.ClassDef(name)
            ):
                own.add(name)
            case (
                ast.ExceptHandler(name=str(name))
                | ast.MatchAs(name=str(name))
                | ast.MatchStar(str(name))
            ):
                own.add(name)
            case ast.alias(name, asname):
                own.add(asname or name.partition(".")[0])
            case ast.Global(names) | ast.Nonlocal(names):
                declared[type(node)].update(names)
    return frozenset(own - declared[ast.Global] - declared[ast.Nonlocal]), frozenset(
        declared[ast.Global]
    )


@cached
def is_generator(function: ast.FunctionDef | ast.Lambda) -> bool:
    """`yield` must be a statement outside any `try`, so that stopping early runs nothing."""
    nodes = list(_own_nodes(function.body if isinstance(function.body, list) else [function.body]))
    statements = [node.value for node in nodes if isinstance(node, ast.Expr)]
    guarded = {part for node in nodes if isinstance(node, ast.Try) for part in ast.walk(node)}
    yields = [node for node in nodes if isinstance(node, ast.Yield | ast.YieldFrom)]
    for node in yields:
        if node in guarded or node not in statements:
            refuse(node, "`yield` within `try` or an expression", "Build a list and return it.")
    return bool(yields)


def _own_nodes(nodes: list[ast.stmt] | list[ast.expr]) -> Iterator[ast.AST]:
    """Without the bodies of inner functions and the targets of comprehensions."""
    waiting: list[ast.AST] = list(nodes)
    while waiting:
        yield (node := waiting.pop())
        for field, value in ast.iter_fields(node):
            inner = field == "body" and isinstance(
                node, ast.FunctionDef | ast.Lambda | ast.ClassDef
            )
            if not inner and not (field == "target" and isinstance(node, ast.comprehension)):
                waiting += [
                    v for v in (value if type(value) is list else [value]) if isinstance(v, ast.AST)
                ]
