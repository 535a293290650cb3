"""Keeps a program from carrying on after it runs out of memory or stack.

Proofs do not model either, so a handler or a `finally` that ran then would be on a path that no
proof has seen.
"""

import ast
import sys
from typing import Any

ERRORS = (MemoryError, RecursionError)

_GUARD = "<exhaustion guard>"  # no program can spell this name, so none can shadow it


def make_uncatchable(tree: ast.Module, namespace: dict[str, Any]) -> None:
    """Begin every handler and `finally` block of a module with a call that passes these on."""
    namespace[_GUARD] = _pass_on
    for node in ast.walk(tree):
        if isinstance(node, ast.Try | ast.TryStar):
            for block in filter(None, [node.finalbody, *(each.body for each in node.handlers)]):
                guard = ast.Expr(ast.Call(ast.Name(_GUARD, ast.Load()), [], []))
                block.insert(0, ast.fix_missing_locations(ast.copy_location(guard, block[0])))


def _pass_on() -> None:
    if isinstance(error := sys.exception(), ERRORS):
        raise error
