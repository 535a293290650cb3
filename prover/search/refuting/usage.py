"""Works out what usage a program expects its untyped data to have, from how it uses it."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from prover.check.analysis import Analysis
from prover.logic import text
from prover.logic.terms import Function, Term, all_terms, leaves
from prover.python import heap
from prover.python.accessors import options, type_of
from prover.python.merging import transform
from prover.python.values import Method, Record, Ref, Sym, Value

ITEM, PARSED, ANY_KEY = ("item",), ("parsed",), ("any key",)  # steps that are not keys

# The style of value that each function wants, the most telling first.
_STYLES = {
    "date.fromisoformat": "date",
    "datetime.fromisoformat": "datetime",
    "datetime.strptime": "formatted time",
    "date.fromtimestamp": "timestamp",
    "datetime.fromtimestamp": "timestamp",
    "datetime.utcfromtimestamp": "timestamp",
    "b64decode": "base64",
    "int": "whole",
    "float": "number",
    "Decimal": "number",
    "round": "number",
    "abs": "number",
}
_TAKING_TEXT = ("textwrap", "posixpath", "pathlib", "html", "urllib.parse", "string")
_PARTS = {"extension": "ends", "suffix": "ends", "piece": "has", "slice": "starts"}  # of a text
STYLES = [*dict.fromkeys(_STYLES.values()), "int", "text"]


@dataclass(eq=False)
class Usage:
    inner: dict[Any, "Usage"] = field(default_factory=dict)
    styles: set[str] = field(default_factory=set)
    words: dict[str, None] = field(default_factory=dict)  # what it is compared with
    patterns: dict[tuple[str, str], None] = field(default_factory=dict)  # as in `text.Test`
    formats: list[str] = field(default_factory=list)  # of `strptime`
    regexes: list[str] = field(default_factory=list)
    numbers: list[float] = field(default_factory=list)  # next to those it is calculated with
    same_as: "Usage | None" = None

    def find(self) -> "Usage":
        return self.same_as.find() if self.same_as else self

    def keys(self) -> list[str]:
        """`"a" in data` could mean a key, an item or a piece of text, and text will do."""
        named = (key for key in self.inner if type(key) is str)
        return [key for key in named if ("has", key) not in self.patterns or self.step(key).is_used]

    @property
    def is_used(self) -> bool:
        return bool(self.inner or self.styles or self.patterns)

    @property
    def is_list(self) -> bool:
        return ITEM in self.inner and (not self.patterns or self.step(ITEM).is_used)

    def step(self, key: object) -> "Usage":
        return self.find().inner.setdefault(key, Usage()).find()

    def merge(self, other: "Usage") -> None:
        own, other = self.find(), other.find()
        if own is not other:
            other.same_as = own
            own.styles |= other.styles
            own.words |= other.words
            own.patterns |= other.patterns
            own.formats += other.formats
            own.numbers += other.numbers
            own.regexes += other.regexes
            for key, usage in other.inner.items():
                own.step(key).merge(usage)


class Usages:
    def __init__(self, analysis: Analysis) -> None:
        self.csv_row = Usage()
        self.optional: set[object] = set()  # the keys that are read with `get`
        self._of: dict[Function, Usage] = {}
        self._places: dict[tuple[str, int | None], Usage] = {}
        self.reads_csv = any(
            getattr(f, "__name__", "").endswith("eader") for f, _ in analysis.m.uses
        )
        for call in analysis.claims.calls:
            self._begin((call.tool.name, call.line), call.answer)
        for name, value in analysis.run.inputs.items():
            self._begin((name, None), value)
        for loop in analysis.m.finished_loops:
            for each in (each for each in loop.variables if each.head.sort is object):
                self._merge([each.head, each.entry, each.next])
        for number, term in enumerate(all_terms()):
            # A claim may look for a key in places where the program would never expect it.
            if number < analysis.program_terms or not (
                term.sort is object or term.data is heap.HAS
            ):
                self._learn(term)
        for function, args in analysis.m.uses:
            self._learn_use(function, args)
        for call in analysis.claims.calls:
            for value in call.arguments.values():
                self._learn_argument(value)

    def at(self, name: str, line: int | None) -> Usage:
        """Of a tool's answer or an input."""
        alike = (usage for (own, _), usage in self._places.items() if own == name)
        return (self._places.get((name, line)) or next(alike, Usage())).find()

    def _begin(self, place: tuple[str, int | None], value: Value) -> None:
        root = self._places.setdefault(place, Usage())
        for term in _terms(value):
            if term.op == "apply" and (term.sort is object or type(value) is Sym):
                self._of[term.data] = root

    def _usages(self, term: Term) -> Iterator[Usage]:
        """Those of the data that this identity is, or that this text or number is made from."""
        for leaf in (each for each in leaves(term) if each.op == "apply"):
            name = leaf.data.name
            if leaf.data is heap.CHILD:
                key = leaf.args[2].data if leaf.args[2].op == "const" else ANY_KEY
                yield from (each.step(key) for each in self._usages(leaf.args[1]))
            elif name == "item" and leaf.data.rule is None:
                yield from (each.step(ITEM) for each in self._usages(leaf.args[1]))
            elif name == "parsed":
                yield from (each.step(PARSED) for each in self._usages(leaf.args[-1]))
            elif name == "csv row":
                yield self.csv_row.find()
            elif leaf.data is heap.SHOWN:
                yield from self._usages(leaf.args[2])
            elif leaf.data in self._of or (leaf.sort is object and name != "item"):
                yield self._of.setdefault(leaf.data, Usage()).find()
            elif name == "item" or leaf.data is text.JOINED:
                continue
            elif leaf.args and leaf.args[0].sort in (str, object):
                yield from self._usages(leaf.args[0])

    def _merge(self, terms: list[Term]) -> None:
        usages = [usage for term in terms for usage in self._usages(term)]
        for other in usages[1:]:
            usages[0].merge(other)

    def _learn(self, term: Term) -> None:
        if term.op == "apply" and term.data is heap.HAS and term.args[2].op == "const":
            list(self._usages(heap.CHILD(*term.args)))
        elif term.op == "apply" and term.sort is object:
            list(self._usages(term))
        elif term.op == "apply" and isinstance(term.data, text.Test) and term.data.pattern:
            for usage in self._usages(term.args[0]):
                usage.patterns[term.data.name, term.data.pattern] = None
        elif term.op == "eq":
            left, right = term.args
            if left.data is right.data is heap.KIND:  # a slice, or a copy
                left, right = left.args[0], right.args[0]
            names = {getattr(side.data, "name", "") for side in (left, right)}
            if left.sort is object and names & {"carried", "forgotten", "copy"}:
                self._merge([left, right])
            elif right.op == "const" and right.sort is str and right.data:
                for usage in self._usages(left):
                    part = getattr(left.data, "name", "")
                    if part in _PARTS:
                        usage.patterns[_PARTS[part], right.data] = None
                    else:
                        usage.words[right.data] = None

    def _style(self, value: Value, style: str) -> list[Usage]:
        terms = [option.term for _, option in options(value) if type(option) is Sym]
        usages = [usage for term in terms for usage in self._usages(term)]
        for usage in usages:
            usage.styles.update([style] if style else [])
        return usages

    def _learn_use(self, function: Any, args: list[Value]) -> None:
        if function is ast.operator:
            if type(number := args[1]) is int or type(number) is float:
                for usage in self._style(args[0], ""):
                    usage.numbers += [number + step for step in (-1, 0, 1)]
            self._style(args[0], "text" if type_of(args[1]) is str else "int")
            self._style(args[1], "int")
        elif type(function) is Record and type(function.tag) is Method and function.fields:
            self._style(function.fields[0], "text" if function.tag.of is str else "")
            if function.tag.name == "get" and args and type(args[0]) is str:
                self.optional.add(args[0])
            if function.tag.of is re.Pattern and args:
                self._match(function.fields[0], args[-1])
        elif getattr(function, "__module__", "") == "re" and len(args) > 1:
            self._match(args[0], args[2 if function.__name__.startswith("sub") and args[2:] else 1])
        elif args and getattr(function, "__module__", "") in _TAKING_TEXT:
            self._style(args[0], "text")
        elif args and (style := _STYLES.get(getattr(function, "__qualname__", ""))):
            for usage in self._style(args[0], style):
                usage.formats += [each for each in args[1:] if type(each) is str]

    def _match(self, pattern: Value, subject: Value) -> None:
        for usage in self._style(subject, "text"):
            if type(source := pattern.pattern if type(pattern) is re.Pattern else pattern) is str:
                usage.regexes.append(source)

    def _learn_argument(self, value: Value) -> None:
        for term in (leaf for each in _terms(value) for leaf in leaves(each)):
            if term.op == "apply" and term.data in (heap.TEXT, heap.WHOLE):
                self._style(Sym(term), "text" if term.sort is str else "int")


def _terms(value: Value) -> list[Term]:
    """Those in a value, and in the first contents of its collections."""
    found: list[Term] = []

    def leaf(part: Value) -> Value:
        found.extend(_terms(part.contents) if type(part) is Ref else ())
        return part

    def note(term: Term) -> Term:
        found.append(term)
        return term

    transform(value, leaf, note)
    return found
