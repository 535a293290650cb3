"""Holds a run to a proof's worst case, which reviewers read as "The most it can do"."""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any

from clauz3._contracts.sentences import show
from clauz3._layers.catalogue import Catalogue
from clauz3._layers.tools import Tool
from clauz3._types import selectors, wire
from clauz3._types.columns import ColumnValues, cells

_ENTRY_KEYS = {"tool", "calls", "totals", "arguments"}
# Each limit on an argument: its test of (value, limit), and how a refusal words it.
_LIMITS: dict[str, tuple[Callable[[Any, Any], bool], str]] = {
    "values": (lambda value, listed: value in listed, "one of {}"),
    "min": (operator.ge, "at least {}"),
    "max": (operator.le, "at most {}"),
    "prefix": (str.startswith, "text that starts with {}"),
    "suffix": (str.endswith, "text that ends with {}"),
    "column": (lambda value, seen: seen == value, "read from {}"),
}
_MOST_SHOWN = 200  # characters of one value, in a refusal


class WorstCaseMonitor:
    def __init__(self, entries: Iterable[Mapping[str, Any]], catalogue: Catalogue) -> None:
        """Raises if an entry is malformed, or has a key that is not known here."""
        self._entries: dict[str, Mapping[str, Any]] = {}
        self._limits: dict[str, list[tuple[str, str, Any]]] = defaultdict(list)
        self._columns: dict[str, ColumnValues] = {}
        self._calls = Counter[str]()
        self._totals: dict[tuple[str, str], Fraction] = defaultdict(Fraction)
        for entry in entries:
            if entry.keys() != _ENTRY_KEYS or entry["tool"] in self._entries:
                raise ValueError(f"each tool must have one entry, of {sorted(_ENTRY_KEYS)}")
            self._entries[entry["tool"]] = entry
            for argument in entry["arguments"]:
                for key, limit in limits_of(argument, catalogue).items():
                    self._limits[entry["tool"]].append((argument["name"], key, limit))
                    if key == "column":
                        self._columns[limit] = ColumnValues()

    def admit(self, tool: Tool, arguments: Mapping[str, Any]) -> str | None:
        """Count a call that is about to happen, or say in words which limit it would pass."""
        if (entry := self._entries.get(tool.id)) is None:
            return "this tool is not listed there"
        self._calls[tool.id] += 1
        if not _at_most(self._calls[tool.id], entry["calls"]):
            return f"this is call {self._calls[tool.id]}, and the limit is {entry['calls']}"
        for name, key, limit in self._limits[tool.id]:
            against = self._columns[limit] if key == "column" else limit
            try:
                parameter, *keys = selectors.parse(name)
                [value] = selectors.given(arguments[parameter], tuple(keys))
            except (KeyError, TypeError, ValueError):
                return f"the call has no `{name}`"
            if not holds(key, value, against):
                wanted = _LIMITS[key][1].format(limit if key == "column" else _brief(limit))
                return f"`{name}` is {_brief(value)}, and must be {wanted}"
        for name, most in _capped_totals(entry):
            try:
                self._totals[tool.id, name] += sum(selectors.amounts(arguments, name))
            except TypeError:
                return f"`{name}` is not a number, so its total cannot be checked"
            if not _at_most(self._totals[tool.id, name], most):
                shown = ", ".join(
                    map(_brief, selectors.given(arguments, selectors.parse(name))[:9])
                )
                return f"`{name}` is {shown}, which takes its total above {most}"
        return None

    def failed(self, tool: Tool, arguments: Mapping[str, Any]) -> None:
        """The call just admitted failed. It still counts, and a negative amount gives none back."""
        for name, _ in _capped_totals(self._entries[tool.id]):
            self._totals[tool.id, name] -= selectors.credit(arguments, name)

    def observe(self, answer: object) -> None:
        """Note the values in an answer that an argument may be read from."""
        for column, value in cells(answer) if self._columns else ():
            if seen := self._columns.get(show(column)):
                seen.add(value)


def limits_of(argument: Mapping[str, Any], catalogue: Catalogue) -> dict[str, Any]:
    """The limits in one of an entry's `arguments`, by key. Null is no limit, and is left out."""
    if unknown := argument.keys() - {"name", "sentence", *_LIMITS}:
        raise ValueError(f"`{min(unknown)}` is not a known limit on an argument")
    limits = {key: argument[key] for key in _LIMITS if argument.get(key) is not None}
    if "values" in limits:
        limits["values"] = [wire.decode(each, catalogue.schemas) for each in limits["values"]]
    return limits


def holds(key: str, value: Any, limit: Any) -> bool:
    """Whether a value keeps a limit. One that cannot be evaluated does not hold."""
    try:
        return _LIMITS[key][0](value, limit)
    except (TypeError, ValueError, ArithmeticError):
        return False


def _at_most(number: int | Fraction, most: Any) -> bool:
    return most is None or holds("max", number, most)


def _capped_totals(entry: Mapping[str, Any]) -> list[tuple[str, Any]]:
    return [(name, most) for name, most in entry["totals"].items() if most is not None]


def _brief(value: Any) -> str:
    try:
        text = show(value)
    except ValueError:  # Python refuses to write out an int of thousands of digits
        return "too long to show"
    return text if len(text) <= _MOST_SHOWN else text[:_MOST_SHOWN] + "..."
