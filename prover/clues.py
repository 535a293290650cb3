"""The tests, rankings and sums in a program's text, as sentences.

Two programs can have the same calls and limits, and differ in which file they pick. A clue says
what a line of the source does, and no more: not that the line runs, nor that its result is used.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

from clauz3._contracts.sentences import Part
from prover.python.evaluator.syntax import all_nodes

_MOST_CLUES = 30
_LONGEST_QUOTE = 200
_DEEPEST = 6
_OPERATORS: dict[type, str] = {
    ast.Lt: "is less than",
    ast.LtE: "is at most",
    ast.Gt: "is more than",
    ast.GtE: "is at least",
    ast.Eq: "is",
    ast.Is: "is",
    ast.NotEq: "is not",
    ast.IsNot: "is not",
    ast.In: "is in",
    ast.NotIn: "is not in",
    ast.And: "and",
    ast.Or: "or",
    ast.Add: "plus",
    ast.Sub: "minus",
    ast.Mult: "times",
    ast.Div: "divided by",
    ast.FloorDiv: "divided (rounding down) by",
}
_FOR_DATES: dict[type, str] = {ast.Lt: "is before", ast.Gt: "is after"}
_ENDS = {"max": "the largest", "min": "the smallest"}


def of(tree: ast.Module) -> dict[str, Any] | None:
    """`found` has `{line, sentence}` for the first ones, and `more` says if there are others."""
    try:
        found = list(islice(_Reader(tree).clues(tree), _MOST_CLUES + 1))
    except (ValueError, RecursionError):  # such as a number too long to write; the proof stands
        return None
    return {"found": found[:_MOST_CLUES], "more": len(found) > _MOST_CLUES}


class _Reader:
    def __init__(self, tree: ast.Module) -> None:
        self.tree = tree  # the tables below are made only for a program that has a clue

    @cached_property
    def bound(self) -> Counter[str]:
        return Counter(name for node in all_nodes(self.tree.body) for name in _names_bound(node))

    @cached_property
    def tools(self) -> dict[str, str]:
        return {name: tool for name, tool in _tools_in(self.tree) if self.bound[name] == 1}

    @cached_property
    def named(self) -> dict[ast.expr, str]:
        """The expressions that are given a name."""
        return {
            node.value: node.targets[0].id
            for node in all_nodes(self.tree.body)
            if type(node) is ast.Assign and type(node.targets[0]) is ast.Name
        }

    def clues(self, node: ast.AST) -> Iterator[dict[str, Any]]:
        if parts := self._clue(node):
            if isinstance(node, ast.expr) and (name := self.named.get(node)):
                parts += [", and calls that ", {"code": name}]
            yield {"line": getattr(node, "lineno", None), "sentence": _parts(*parts, ".")}
        for field, value in ast.iter_fields(node):
            if field not in ("decorator_list", "test", "ifs") and not (parts and field == "value"):
                for child in value if isinstance(value, list) else [value]:
                    yield from self.clues(child) if isinstance(child, ast.AST) else ()

    def _clue(self, node: ast.AST) -> list[str | Part]:
        say = self._words
        match node:
            case ast.If(ast.Compare(ast.Name("__name__"))):
                return []
            case ast.If(test, [ast.Continue()], []):
                return ["Skips an item if ", *say(_as_test(test))]
            case ast.If(test, [ast.Break() | ast.Return() | ast.Raise()], []):
                return ["Goes no further if ", *say(_as_test(test))]
            case ast.While(test):
                return ["Repeats while ", *say(_as_test(test))]
            case ast.If(test, body, orelse) if self._tools_used([*body, *orelse]):
                then, otherwise = self._tools_used(body), self._tools_used(orelse)
                return [
                    *["If ", *say(_as_test(test))],
                    *([", it goes on to ", *then] if then else []),
                    *([". If not" if then else " does not hold"] if otherwise else []),
                    *([", it goes on to ", *otherwise] if otherwise else []),
                ]
            case ast.If(test) | ast.IfExp(test):
                return ["Tests whether ", *say(_as_test(test))]
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                tests = [test for each in node.generators for test in each.ifs]
                whole = tests[0] if len(tests) == 1 else ast.BoolOp(ast.And(), tests)
                among = say(node.generators[-1].iter)
                return ["Selects from ", *among, " where ", *say(_as_test(whole))] if tests else []
            case ast.Call(ast.Attribute(ast.Constant(str()), "join"), [items]):
                if isinstance(items, ast.ListComp | ast.GeneratorExp):
                    items = items.generators[0].iter
                return [
                    "Makes one text from ",
                    {"strong": "many items"},
                    ", those of ",
                    *say(items),
                ]
            case ast.Call(ast.Name("max" | "min" as name)) if name not in self.bound:
                return ["Picks ", *say(node)]
            case ast.Call(ast.Name("sorted")) if "sorted" not in self.bound:
                return ["Puts in order ", *say(node)]
            case ast.Call(ast.Attribute(items, "sort"), []):
                return ["Puts in order ", *say(items), *self._order(node, 0)]
            case ast.Call(ast.Attribute(items, "reverse"), []):
                return ["Reverses ", *say(items)]
            case ast.Call(ast.Name("reversed"), [items]) if "reversed" not in self.bound:
                return ["Reverses ", *say(items)]
            case ast.Subscript(ctx=ast.Load()) if _positions(node.slice):
                return ["Takes ", *say(node)]
            case ast.Assign([target], ast.BinOp() as sum_) if _is_arithmetic(sum_):
                return ["Works out ", *say(target), " as ", *say(sum_)]
            case ast.BinOp(op=ast.Mult() | ast.Div() | ast.FloorDiv()) if _is_arithmetic(node):
                return ["Works out ", *say(node)]
        return []

    def _tools_used(self, statements: list[ast.stmt]) -> list[str | Part]:
        names = (each for node in statements for each in ast.walk(node) if type(each) is ast.Name)
        used = dict.fromkeys(self.tools[each.id] for each in names if each.id in self.tools)
        return [part for tool in used for part in (" and ", {"value": tool})][1:]

    def _words(self, node: ast.AST, depth: int = 0) -> list[str | Part]:
        """An expression in words as far as we have words for it, and then as it is written."""

        def say(inner: ast.AST) -> list[str | Part]:
            is_compound = isinstance(inner, ast.BinOp | ast.BoolOp)
            needs_brackets = is_compound and isinstance(node, type(inner) | ast.UnaryOp | ast.Call)
            words = self._words(inner, depth + 1)
            return ["(", *words, ")"] if needs_brackets else words

        match node if depth < _DEEPEST else None:
            case ast.Compare(left, [op], [right]) if _is_today(right) and type(op) in _FOR_DATES:
                return [*say(left), f" {_FOR_DATES[type(op)]} today"]
            case ast.BinOp(ast.Call(ast.Name("set"), [left]), ast.Sub(), right):
                return [*say(left), " ", {"strong": "except for"}, " ", *say(right)]
            case ast.Compare(left, [op], [right]) | ast.BinOp(left, op, right) if (
                type(op) in _OPERATORS
            ):
                return [*say(left), f" {_OPERATORS[type(op)]} ", *say(right)]
            case ast.BoolOp(both, [first, *rest]):
                joined = ([f" {_OPERATORS[type(both)]} ", *say(each)] for each in rest)
                return [*say(first), *(part for each in joined for part in each)]
            case ast.Expr(inner):
                return [*say(inner), " is filled in or true"]
            case ast.UnaryOp(ast.Not(), ast.Name() | ast.Attribute() as inner):
                return [*say(inner), " is empty or false"]
            case ast.UnaryOp(ast.Not(), inner):
                return ["it is not so that ", *say(inner)]
            case ast.Call(ast.Attribute(whole, "startswith" | "endswith" as edge), [end], []):
                return [*say(whole), f" {edge.removesuffix('with')} with ", *say(end)]
            case ast.Call(ast.Name(name), given) if name in self.tools:
                about = [" for ", *say(given[0])] if given else []
                return ["the answer of ", {"value": self.tools[name]}, *about]
            case ast.Call(ast.Name("len"), [inner], []) if "len" not in self.bound:
                return ["the size of ", *say(inner)]
            case ast.Call(ast.Name(name), [_, *_] as items) as call if name not in self.bound:
                if name in _ENDS:
                    among = [part for each in items for part in [" and ", *say(each)]][1:]
                    return [{"strong": _ENDS[name]}, " of ", *among, *self._key(call, depth)]
                if name == "sorted":
                    return [*say(items[0]), *self._order(call, depth)]
            case ast.Subscript(items, index) if which := _positions(index):
                return [{"strong": which}, " of ", *say(items)]
        source = ast.unparse(node)
        cut: list[str | Part] = [" (and so on)"] * (len(source) > _LONGEST_QUOTE)
        return [{"code": source[:_LONGEST_QUOTE]}, *cut]

    def _key(self, call: ast.Call, depth: int) -> list[str | Part]:
        key = next((each.value for each in call.keywords if each.arg == "key"), None)
        if key is None:
            return []
        return [", by ", *self._words(key.body if type(key) is ast.Lambda else key, depth + 1)]

    def _order(self, call: ast.Call, depth: int) -> list[str | Part]:
        given = [each.value for each in call.keywords if each.arg in ("reverse", None)]
        match given:
            case [] | [ast.Constant(False)]:
                return [*self._key(call, depth), ", ", {"strong": "smallest first"}]
            case [ast.Constant(True)]:
                return [*self._key(call, depth), ", ", {"strong": "largest first"}]
        return [*self._key(call, depth), ", in either direction"]


def _tools_in(tree: ast.Module) -> Iterator[tuple[str, str]]:
    """The name that each tool is imported by, and its id."""
    for node in (each for each in tree.body if type(each) is ast.ImportFrom):
        if layer := re.fullmatch(r"tools\.(\w+)\.trusted\.effects", node.module or ""):
            yield from (
                (each.asname or each.name, f"{layer[1]}.{each.name}") for each in node.names
            )


def _is_today(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Attribute(ast.Name("date"), "today"), []):
            return True
    return False


def _as_test(node: Any) -> Any:
    """Wraps each bare name that is tested in an `Expr`, which no expression can hold otherwise."""
    if type(node) is ast.BoolOp:
        return ast.BoolOp(node.op, [_as_test(each) for each in node.values])
    return ast.Expr(node) if type(node) in (ast.Name, ast.Attribute) else node


def _names_bound(node: ast.AST) -> list[str]:
    """So that a program's own `max` is not described as Python's."""
    if type(node) is ast.Name:
        return [node.id] * (type(node.ctx) is not ast.Load)
    fields = ("arg",) if type(node) is ast.arg else ("name", "asname", "rest")
    return [name for field in fields if type(name := getattr(node, field, None)) is str]


def _positions(index: ast.AST) -> str:
    match index:
        case ast.Constant(0):
            return "the first"
        case ast.UnaryOp(ast.USub(), ast.Constant(1)):
            return "the last"
        case ast.Slice(None, ast.Constant(int(count)), None):
            return f"the first {count:,}"
        case ast.Slice(ast.Constant(int(count)), None, None):
            return f"all but the first {count:,}"
        case ast.Slice(ast.UnaryOp(ast.USub(), ast.Constant(int(count))), None, None) if count:
            return f"the last {count:,}"
        case ast.Slice(None, ast.UnaryOp(ast.USub(), ast.Constant(int(count))), None) if count:
            return f"all but the last {count:,}"
    return ""


def _is_arithmetic(node: ast.BinOp) -> bool:
    """Not the joining of text."""
    sides = (node.left, node.right)
    if type(node.op) is ast.Add:
        constants = (each for each in ast.walk(node) if type(each) is ast.Constant)
        return {type(each.value) for each in constants} in ({int}, {float}, {int, float})
    is_text = any(type(each) is ast.Constant and type(each.value) is str for each in sides)
    return type(node.op) in _OPERATORS and not is_text


def _parts(*words: str | Part) -> list[Part]:
    return [{"text": each} if isinstance(each, str) else each for each in words]
