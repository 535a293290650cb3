"""Warns of a contract that is likely to promise less than its author thinks.

A contract cannot be run without arguments, so this reads its source and that of its helpers.
"""

import ast
import functools
import inspect
import typing
from collections import ChainMap, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from clauz3._declarations.formulas import SOURCES, Formula
from clauz3._layers.catalogue import Contract
from clauz3._types.rows import ColumnRef, is_schema
from clauz3.spec import ContractSpec, Relation, Total

Column = tuple[str, str]  # its row class, and itself, each as a reader would know it
_parsed = functools.cache(ast.parse)


@functools.lru_cache(maxsize=1024)
def warnings_of(contract: Contract) -> list[str]:
    # Inside the contract, a parameter annotated `type[Order]` is as good as `Order`.
    given = {
        name: next(iter(typing.get_args(annotation)), None)
        for name, annotation in contract.parameters.items()
        if typing.get_origin(annotation) is type
    }
    by_row: dict[str, set[str]] = defaultdict(set)
    for row, column in _in_function(contract.function, given, {}):
        by_row[row].add(column)
    return [
        f"It compares with {' and '.join(sorted(columns))}. Each may match a different row, "
        "so it does not show that the values belong together."
        for _, columns in sorted(by_row.items())
        if len(columns) > 1
    ]


def _in_value(value: Any, seen: dict[int, object]) -> Iterator[Column]:
    if id(value) in seen:
        return
    seen[id(value)] = value  # kept, so that its id is not used again
    if isinstance(value, ColumnRef):
        yield value.schema.__name__, f"{value.schema.__name__}.{value.field}"
    elif inspect.isfunction(value):
        yield from _in_function(value, {}, seen)
    for part in _parts(value):
        yield from _in_value(part, seen)


def _parts(value: Any) -> list[Any]:
    if isinstance(value, Formula):
        return [value.function]
    if isinstance(value, Relation | Total | ContractSpec):
        return list(vars(value).values())
    if isinstance(value, dict):
        return list(value.values())
    return list(value) if isinstance(value, list | tuple | set | frozenset) else []


def _in_function(
    function: Any, given: Mapping[str, Any], seen: dict[int, object]
) -> Iterator[Column]:
    function = inspect.unwrap(function)
    code = function.__code__
    if code.co_filename not in SOURCES:  # not a layer's code
        return
    outer = {}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # the variable was never set
            outer[name] = cell.cell_contents
    names = ChainMap(dict(given), outer, function.__globals__)
    for definition in ast.walk(_parsed(SOURCES[code.co_filename])):
        if _first_line(definition) == code.co_firstlineno:
            for node in ast.walk(definition):
                yield from _in_node(node, names, given, seen)


def _in_node(
    node: ast.AST, names: Mapping[str, Any], given: Mapping[str, Any], seen: dict[int, object]
) -> Iterator[Column]:
    match node:
        case ast.Call(ast.Name("getattr"), [owner, _]):
            if is_schema(row := _meaning(owner, names)):
                yield row.__name__, ast.unparse(node)
            elif ast.unparse(owner) in given:
                yield ast.unparse(owner), ast.unparse(node)
        case ast.Name() | ast.Attribute():
            yield from _in_value(_meaning(node, names), seen)


def _first_line(node: ast.AST) -> int | None:
    """Of a function, counted as its code object counts it."""
    if isinstance(node, ast.FunctionDef):
        return node.decorator_list[0].lineno if node.decorator_list else node.lineno
    return node.lineno if isinstance(node, ast.Lambda) else None


def _meaning(node: ast.expr, names: Mapping[str, Any]) -> Any:
    """What a name or a dotted name stands for, or None if that is not known before it runs."""
    match node:
        case ast.Name(name):
            return names.get(name)
        case ast.Attribute(owner, name):
            return inspect.getattr_static(_meaning(owner, names), name, None)
    return None
