"""Turns a row's postponed and quoted annotations into real types.

It does not use `eval`: a program's annotation is a string that no proof has looked into, so reading
one must not run any of it.
"""

import ast
import builtins
import datetime
import decimal
import sys
import types
import typing
from collections import ChainMap
from collections.abc import Mapping
from typing import Any

_UNIONS = (typing.Union, types.UnionType)
_CONTAINERS = (list, dict, type)
# A layer may import these only under TYPE_CHECKING.
_USUAL = {"date": datetime.date, "datetime": datetime.datetime, "Decimal": decimal.Decimal}


def names_for(owner: type) -> Mapping[str, Any]:
    """The namespace in which this class's annotations are resolved."""
    inner = {name: value for name, value in vars(owner).items() if isinstance(value, type)}
    module = getattr(sys.modules.get(owner.__module__), "__dict__", {})
    return ChainMap(inner, {owner.__name__: owner}, module, vars(builtins), _USUAL, vars(typing))


def resolved(annotation: Any, names: Mapping[str, Any], depth: int = 0) -> Any:
    """Raises NameError for a name that is not defined yet, and TypeError for what is no type."""
    if depth > 50:
        raise TypeError("its type contains itself")
    if isinstance(annotation, typing.ForwardRef):
        annotation = annotation.__forward_arg__
    if isinstance(annotation, str):
        try:
            tree = ast.parse(annotation.strip(), mode="eval")
        except (SyntaxError, ValueError):
            raise TypeError(f"{annotation!r} is not a type") from None
        return resolved(_read(tree.body, names), names, depth + 1)
    origin, args = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (*_UNIONS, *_CONTAINERS):
        inner = tuple(resolved(each, names, depth + 1) for each in args)
        if inner != args:
            return _subscript(typing.Union if origin in _UNIONS else origin, inner)
    return annotation


def _read(node: ast.expr, names: Mapping[str, Any]) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
            return -number
        case ast.Name(name):
            if name not in names:
                raise NameError(f"`{name}` is not defined")
            return names[name]
        case ast.Attribute(owner, name):
            holder = _read(owner, names)
            if isinstance(holder, types.ModuleType | type) and name in vars(holder):
                return vars(holder)[name]
        case ast.Tuple(items):
            return tuple(_read(item, names) for item in items)
        case ast.BinOp(left, ast.BitOr(), right):
            return _subscript(typing.Union, (_read(left, names), _read(right, names)))
        case ast.Subscript(owner, index):
            generic = _read(owner, names)
            forms = (*_CONTAINERS, typing.Union, typing.Optional, typing.Literal, typing.Annotated)
            if any((typing.get_origin(generic) or generic) is form for form in forms):
                return _subscript(generic, _read(index, names))
    raise TypeError(f"`{ast.unparse(node)}` is not a type that a row can hold")


def _subscript(generic: Any, args: Any) -> Any:
    return generic[args]
