"""What is refused on sight, even in code that never runs; and which names a function binds."""

import ast
import itertools
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import NoReturn, TypeVar

from clauz3 import _programs, _tokens
from prover.diagnostics import Diagnostic, Unsupported
from prover.logic.terms import cached

T = TypeVar("T", bound=ast.AST)
MOST_NESTING = 100
_NOT_OWN = {
    **dict.fromkeys((ast.FunctionDef, ast.Lambda, ast.ClassDef), "body"),
    ast.comprehension: "target",
}
_ASYNC = ("`async` code", "Call tools directly: they are ordinary functions.")
_REFUSED = {
    "AsyncFor": _ASYNC,
    "AsyncFunctionDef": _ASYNC,
    "AsyncWith": _ASYNC,
    "Await": _ASYNC,
    "MatMult": ("the `@` operator", "Use ordinary arithmetic."),
    "TemplateStr": ("a template string", "Use an f-string."),
    "TryStar": ("`except*`", "Use `except`."),
    "TypeAlias": ("a `type` statement", "Assign the type to a name."),
}


def parse(source: str) -> ast.Module:
    tree, problems = parse_leniently(source)
    if problems:
        raise Unsupported.of(problems)
    return tree


def parse_leniently(source: str) -> tuple[ast.Module, list[Diagnostic]]:
    """The tree, and what it has that is refused on sight."""
    if len(source.encode(errors="replace")) > _programs.MAX_BYTES:
        limit = f"the program is over {_programs.MAX_BYTES // 1024} KiB"
        raise Unsupported("too-large", None, limit, "Pass data as inputs, or split the task.")
    if unfit := re.search("[\0\ud800-\udfff]", source):
        line, message = source.count("\n", 0, unfit.start()) + 1, f"{unfit[0]!a} is not text"
        raise Unsupported("syntax-error", line, message, "Remove it, or write it as an escape.")
    try:
        tree = _programs.parse(source)
        problems = list(_problems(tree, 0))
        with warnings.catch_warnings(action="ignore"):
            compile(tree, "<program>", "exec", dont_inherit=True)  # for its errors; never run
    except SyntaxError as error:
        near = (error.text or "")[max(0, (error.offset or 0) - 40) :][:80].strip()
        hint = f"Look near column {error.offset}: {near}" if near else "Fix the syntax."
        if _needs_newer_f_strings(source, error):
            hint = (
                "This Python allows no backslash, and none of an f-string's own quotes, inside its "
                "braces. Put that part in a variable first."
            )
        raise Unsupported("syntax-error", error.lineno, error.msg, hint) from None
    except (RecursionError, MemoryError):
        raise Unsupported("too-deep", None, "the program nests too deeply", "Flatten it.") from None
    return tree, problems


def _needs_newer_f_strings(source: str, error: SyntaxError) -> bool:
    """Whether the line has an f-string that Python 3.11 ends early, or one with a backslash."""
    if _tokens.QUOTES_NEST or not error.lineno:
        return False
    line = "".join(_tokens.with_plain_newlines(source).split("\n")[error.lineno - 1 :][:1])
    strings = (text for kind, _, text in _tokens.tokens(line) if kind == "string")
    return "cannot include a backslash" in error.msg or any(
        _tokens.is_formatted(each) and each.count("{") > each.count("}") for each in strings
    )


def refuse(node: ast.AST, what: str, hint: str, code: str = "unsupported-syntax") -> NoReturn:
    raise Unsupported(code, getattr(node, "lineno", None), f"{what} is not supported", hint)


def is_main_guard(node: ast.AST) -> bool:
    guards = ("__name__ == '__main__'", "'__main__' == __name__")
    test = node.test if isinstance(node, ast.If) else None
    return isinstance(test, ast.Compare) and ast.unparse(test) in guards


@cached
def nodes_in(statement: ast.AST) -> list[ast.AST]:
    """As `ast.walk` gives them, but without its three layers of generators."""
    nodes = [statement]
    for node in nodes:
        nodes += _children(node)
    return nodes


def _children(node: ast.AST) -> list[ast.AST]:
    found = []
    for field in node._fields:
        if type(value := getattr(node, field, None)) is list:
            found += [each for each in value if isinstance(each, ast.AST)]
        elif isinstance(value, ast.AST):
            found.append(value)
    return found


def all_nodes(statements: Iterable[ast.stmt]) -> Iterator[ast.AST]:
    return itertools.chain.from_iterable(map(nodes_in, statements))


def relocated(node: T, line: int) -> T:
    """For code that is not from the program's own text."""
    for part in ast.walk(node):
        if hasattr(part, "lineno"):
            part.lineno = line
    return node


def _problems(node: ast.AST, depth: int) -> Iterator[Diagnostic]:
    if depth > MOST_NESTING and hasattr(node, "lineno"):
        refuse(node, f"nesting over {MOST_NESTING} deep", "Name the parts.", "too-deep")
    for child in _children(node):
        if isinstance(child, ast.expr_context) or (type(child) is ast.Name and child.id[0] != "_"):
            continue  # most nodes, with nothing to refuse
        if isinstance(node, ast.Module) and is_main_guard(child) and not child.orelse:  # type: ignore[attr-defined]
            continue  # never runs
        if problem := _REFUSED.get(type(child).__name__) or _problem(child, node):
            line = next(each.lineno for each in (*ast.walk(child), node) if hasattr(each, "lineno"))
            what, hint = problem
            yield Diagnostic("unsupported-syntax", line, f"{what} is not supported", hint)
        # A chain of `elif` is flat to whoever wrote it.
        chained = isinstance(node, ast.If) and node.orelse == [child]
        yield from _problems(child, depth + (not chained))


def _problem(node: ast.AST, parent: ast.AST) -> tuple[str, str] | None:
    """What is refused, and what to write instead."""
    match node:
        case ast.Name("__name__", ast.Load()) | ast.Attribute(_, "__name__", ast.Load()):
            return None
        case ast.Attribute(_, "__members__", ast.Load()) if _only_reads(parent, node):
            return None
        case ast.FunctionDef("__init__" | "__post_init__") if isinstance(parent, ast.ClassDef):
            return None
        case ast.FunctionDef(method) if isinstance(parent, ast.ClassDef) and method[:2] == "__":
            return f"the special method `{method}`", "Write an ordinary method, or pass `key=`."
        case ast.Attribute(_, "__class__"):
            return "the name `__class__`", "Use `type(value)`."
    for name in map(vars(node).get, ("id", "attr", "name", "arg", "asname")):
        if isinstance(name, str) and name.startswith("__") and name != "__":
            return f"the name `{name}`", "Use names without leading double underscores."
    match node:
        case ast.Constant(value=complex()):
            return "a complex literal", "Use real numbers."
        case ast.ImportFrom(level=level, names=names) if level or names[0].name == "*":
            return "a relative or `*` import", "Import each name from its full module path."
        case ast.comprehension(is_async=1):
            return _ASYNC
        case ast.Attribute(ctx=ast.Del()):
            return "deleting an attribute", "Set it to None."
        case ast.AnnAssign(value=None, simple=0):  # `(x): int` does not make `x` local
            return "annotating anything but a bare name", "Leave it out."
        case ast.FunctionDef() | ast.ClassDef() if getattr(node, "type_params", None):
            return "a type parameter", "Leave it out."
    return None


def _only_reads(parent: ast.AST, table: ast.AST) -> bool:
    """An enum's `__members__` is like a dict only while it is being read."""
    match parent:
        case ast.Subscript(read, _, ast.Load()) | ast.For(iter=read) | ast.comprehension(iter=read):
            return read is table
        case ast.Compare(ops=[ast.In() | ast.NotIn()]):
            return True
    return isinstance(parent, ast.Attribute) and parent.attr in ("get", "keys", "values", "items")


@cached
def bound_names(function: ast.FunctionDef | ast.Lambda) -> tuple[frozenset[str], frozenset[str]]:
    """A function's own variables, and the names that it declares global."""
    own = {node.arg for node in ast.iter_child_nodes(function.args) if isinstance(node, ast.arg)}
    declared: dict[type, set[str]] = {ast.Global: set(), ast.Nonlocal: set()}
    for node in _own_nodes(function):
        match node:
            case (
                ast.Name(name, ast.Store() | ast.Del())
                | ast.FunctionDef(name)
                | ast.ClassDef(name)
                | ast.ExceptHandler(name=str(name))
                | ast.MatchAs(name=str(name))
                | ast.MatchStar(str(name))
                | ast.MatchMapping(rest=str(name))
            ):
                own.add(name)
            case ast.alias(name, asname):
                own.add(asname or name.partition(".")[0])
            case ast.Global(names) | ast.Nonlocal(names):
                declared[type(node)].update(names)
    own -= declared[ast.Global] | declared[ast.Nonlocal]
    return frozenset(own), frozenset(declared[ast.Global])


@cached
def is_generator(function: ast.FunctionDef | ast.Lambda) -> bool:
    """`yield` must be a statement outside any `try`, so that stopping early runs nothing."""
    nodes = _own_nodes(function)
    statements = [node.value for node in nodes if isinstance(node, ast.Expr)]
    blocks = (node for node in nodes if isinstance(node, ast.Try | ast.With))
    guarded = {part for node in blocks for part in ast.walk(node)}
    yields = [node for node in nodes if isinstance(node, ast.Yield | ast.YieldFrom)]
    for node in yields:
        if node in guarded or node not in statements:
            refuse(node, "`yield` within `try` or an expression", "Build a list and return it.")
    return bool(yields)


@cached
def _own_nodes(function: ast.FunctionDef | ast.Lambda) -> list[ast.AST]:
    """Without the bodies of inner functions and the targets of comprehensions."""
    nodes = list[ast.AST](function.body if isinstance(function.body, list) else [function.body])
    for node in nodes:
        for field, value in ast.iter_fields(node):
            if field != _NOT_OWN.get(type(node)):
                parts = value if type(value) is list else [value]
                nodes += [part for part in parts if isinstance(part, ast.AST)]
    return nodes
