"""What a program's handlers may not catch.

Nothing catches running out of memory or stack. Proofs model neither, so a handler or a `finally`
that ran then would be on a path that no proof has seen.

Only a handler that names `ToolError` catches one, so that a blanket `except` written for bad data
cannot hide a tool's failure.
"""

import ast
import contextlib
import sys
from typing import Any

from clauz3._declarations.errors import ToolError

EXHAUSTION = (MemoryError, RecursionError)

# No program can spell these names, so none can shadow them.
_GUARD, _FILTER = "<exhaustion guard>", "<handler filter>"


def restrict(tree: ast.Module, namespace: dict[str, Any]) -> None:
    """Rewrite each `try` of a module, which is then to be run in this namespace."""
    namespace |= {_GUARD: pass_on_exhaustion, _FILTER: _may_catch}
    for node in ast.walk(tree):
        if isinstance(node, ast.Try | ast.TryStar):
            for block in filter(None, [node.finalbody, *(each.body for each in node.handlers)]):
                block.insert(0, ast.copy_location(ast.Expr(_call(_GUARD, block[0])), block[0]))
            for handler in node.handlers:
                # A bare `except` before another stays bare, and so stays a syntax error.
                if handler.type or handler is node.handlers[-1]:
                    handler.type = _call(_FILTER, handler, *filter(None, [handler.type]))


def restrict_suppress() -> None:
    """Give `contextlib.suppress` the same rules as an `except`."""
    usual_exit = contextlib.suppress.__exit__

    def __exit__(self: Any, kind: Any, error: Any, traceback: Any) -> bool:
        if isinstance(error, EXHAUSTION) or _passes(error, self._exceptions):
            return False
        return usual_exit(self, kind, error, traceback)

    setattr(contextlib.suppress, "__exit__", __exit__)  # noqa: B010


def pass_on_exhaustion() -> None:
    if isinstance(error := sys.exception(), EXHAUSTION):
        raise error


def _call(name: str, at: ast.AST, *args: ast.expr) -> ast.expr:
    function = ast.copy_location(ast.Name(name, ast.Load()), at)
    return ast.copy_location(ast.Call(function, list(args), []), at)


def _may_catch(classes: Any = BaseException) -> Any:
    """The classes that a handler names, or none if it must let the current exception pass."""
    return () if _passes(sys.exception(), classes) else classes


def _passes(error: BaseException | None, classes: Any) -> bool:
    named = classes if isinstance(classes, tuple) else (classes,)
    return type(error) is ToolError and not any(each is ToolError for each in named)
