"""A layer's lambda, held both as syntax for the prover and as a function for the gate."""

import ast
import builtins
import copy
import functools
import types
from collections.abc import Callable, Mapping
from typing import Any

# The source that each layer file was compiled from. The file on disk may have changed since.
SOURCES: dict[str, bytes] = {}


class Formula:
    """A lambda, or a function of a single `return`, with a copy of the variables it captures.

    They are copied at once, so lambdas made in a loop each keep the values of their own turn.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        if not isinstance(function, types.FunctionType):
            raise TypeError(f"expected a lambda, got {type(function).__name__}")
        self.function = function
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        self._closure = {name: _frozen(cell.cell_contents) for name, cell in cells}

    @property
    def where(self) -> str:
        code = self.function.__code__
        return f"{code.co_filename}, line {code.co_firstlineno}"

    @property
    def arguments(self) -> ast.arguments:
        return self._syntax[0]

    @property
    def body(self) -> ast.expr:
        return self._syntax[1]

    @property
    def text(self) -> str:
        return ast.unparse(self.body)

    @functools.cached_property
    def _syntax(self) -> tuple[ast.arguments, ast.expr]:
        from pathlib import Path  # here, because it is slow to load, and programs never need it

        code = self.function.__code__
        source = SOURCES.get(code.co_filename) or Path(code.co_filename).read_bytes()
        found = _expressions(source).get((code.co_firstlineno, code.co_name), [])
        if len(found) > 1:
            spans = [span for span in code.co_positions() if span[2:] != (0, 0) and all(span[:2])]
            found = [each for each in found if spans and _covers(each[1], spans)][-1:]
        if not found:
            raise TypeError(f"{self.where}: a condition must be a lambda or a single `return`")
        return found[0]

    @functools.cached_property
    def captured(self) -> dict[str, Any]:
        """The values of the globals and closure variables that the body uses, less builtins."""
        function = self.function
        names = {node.id for node in ast.walk(self.body) if isinstance(node, ast.Name)}
        outside = {**function.__globals__, **self._closure}
        return {name: _frozen(outside[name]) for name in names & outside.keys()}

    def bound(self, replace: Callable[[Any], Any] = lambda value: value) -> Callable[..., Any]:
        """A copy of the function in which each captured value is passed through `replace`."""
        original = self.function
        values: Mapping[str, Any] = {name: replace(each) for name, each in self.captured.items()}
        function = types.FunctionType(
            original.__code__,
            {**values, "__builtins__": builtins},
            argdefs=tuple(map(replace, original.__defaults__ or ())),
            closure=tuple(types.CellType(values[name]) for name in original.__code__.co_freevars),
        )
        function.__kwdefaults__ = original.__kwdefaults__
        return function


def copied(value: Any) -> Any:
    """A deep copy, which is quick for a long list of strings."""
    is_flat = type(value) is list and set(map(type, value)) <= {str, int}
    return list(value) if is_flat else copy.deepcopy(value)


def _frozen(value: Any) -> Any:
    return copied(value) if isinstance(value, list | set | dict) else value


def _covers(body: ast.expr, spans: list[tuple[Any, ...]]) -> bool:
    start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
    return all(
        column is not None and start <= (line, column) and (last, end_column) <= end
        for line, last, column, end_column in spans
    )


@functools.cache
def _expressions(source: bytes) -> dict[tuple[int, str], list[tuple[ast.arguments, ast.expr]]]:
    """The lambdas and one-`return` functions, by their first line and name. Outermost first."""
    found: dict[tuple[int, str], list[tuple[ast.arguments, ast.expr]]] = {}
    for node in ast.walk(ast.parse(source)):
        match node:
            case (
                ast.Lambda(args=arguments, body=body)
                | ast.FunctionDef(
                    args=arguments,
                    decorator_list=[],
                    body=[ast.Return(value=ast.expr() as body)]
                    | [ast.Expr(value=ast.Constant()), ast.Return(value=ast.expr() as body)],
                )
            ):
                name = getattr(node, "name", "<lambda>")
                found.setdefault((node.lineno, name), []).append((arguments, body))
    return found
