"""Finds the changes that a resumed run must not make again, and the answers that they had."""

import ast
import json
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from typing import Any

from clauz3 import _programs
from clauz3._layers.catalogue import Catalogue
from clauz3._layers.tools import Tool
from clauz3._types import wire
from records.receipts import Done


class Skipping:
    def __init__(self, done: Iterable[Done], catalogue: Catalogue) -> None:
        self._left: dict[str, deque[Done]] = defaultdict(deque)
        for each in done:
            self._left[_key(catalogue.tools[each.tool], wire.loads(each.arguments))].append(each)

    def take(self, tool: Tool, arguments: Mapping[str, Any]) -> Done | None:
        """The earliest change like this one that has not been taken yet."""
        alike = self._left and self._left.get(_key(tool, wire.encode(dict(arguments))))
        return alike.popleft() if alike else None


def _key(tool: Tool, arguments: dict[str, Any]) -> str:
    """JSON text, because in Python 1 == 1.0 == True. The order of a dict's keys does not count.

    A parameter that the tool has gained since a call was made counts as having had its default.
    """
    defaults = {
        name: wire.encode(each.default)
        for name, each in tool.signature.parameters.items()
        if name not in arguments and each.default is not each.empty
    }
    return json.dumps([tool.id, defaults | arguments], sort_keys=True)


def unused_answers(source: str) -> set[tuple[int, str]]:
    """The line and the function's name of each call whose answer the program never looks at."""
    nodes = list(ast.walk(_programs.parse(source)))
    real_name = {n.asname: n.name for n in nodes if isinstance(n, ast.alias) and n.asname}
    read = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    dropped = set()
    for node in nodes:
        match node:
            case ast.Expr(value=value):
                dropped.add(value)
            case ast.Assign([ast.Name(id=name)], value=value) if name not in read:
                dropped.add(value)
    unused, used = set[tuple[int, str]](), set[tuple[int, str]]()
    for node in nodes:
        match node:
            case ast.Call(ast.Name(id=name) | ast.Attribute(attr=name)):
                place = node.lineno, real_name.get(name, name)
                (unused if node in dropped else used).add(place)
    return unused - used
