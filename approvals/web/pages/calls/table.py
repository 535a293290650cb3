"""A list of calls for people to read: `groups` feeds approvals/calls/table.html.

A call is a mapping with a `tool` id and wire-encoded `arguments` by name. A step of a proof also
says `when` it is made, and may have gaps in its arguments.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import MAX_PREC, Context, Decimal
from functools import reduce
from itertools import groupby
from typing import Any

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

from approvals.web.pages.calls import values
from approvals.web.pages.calls.naming import Naming, amount, counted, naming
from clauz3._types import wire

Call = Mapping[str, Any]
_MOST_COLUMNS = 3  # that fit a phone
_MOST_DOMAINS = 4  # more than these are no exception to point out


@dataclass(frozen=True)
class Field:
    label: SafeString
    html: SafeString
    is_long: bool
    is_known: bool = True


@dataclass(frozen=True)
class Group:
    """Calls of one tool that follow each other. What they have in common is shown once."""

    naming: Naming
    calls: list[Call]
    first: int  # the number of its first call
    shared: list[Field]
    rows: list[list[Field]]  # for each call, the rest; empty if the calls are all alike

    @property
    def last(self) -> int:
        return self.first + len(self.calls) - 1

    @property
    def numbered(self) -> list[tuple[int, list[Field]]]:
        return list(enumerate(self.rows, self.first))

    @property
    def columns(self) -> list[SafeString]:
        """Empty unless the rows fit a table."""
        labels = {tuple(each.label for each in row) for row in self.rows}
        if len(labels) != 1 or any(each.is_long for row in self.rows for each in row):
            return []
        return list(*labels) if len(self.rows[0]) <= _MOST_COLUMNS else []


def groups(calls: Iterable[Call], first: int = 1, together: bool = True) -> list[Group]:
    """`first` numbers the first call. Unless `together`, each call is a group of its own."""
    found = []

    def kind(numbered: tuple[int, Call]) -> object:
        number, call = numbered
        return call["tool"] if together and call.get("when", "once") == "once" else number

    for _, run in groupby(enumerate(calls, first), kind):
        numbers, own = zip(*run, strict=True)
        named = naming(own[0]["tool"])
        rows = [fields(named, call["arguments"]) for call in own]
        common = set(rows[0]).intersection(*rows)
        if len(rows) > 1:  # two gaps look alike, and may still be filled differently
            common = {each for each in common if each.is_known}
        shared = [each for each in rows[0] if each in common]
        rest = [[each for each in row if each not in common] for row in rows]
        found.append(Group(named, list(own), numbers[0], shared, rest if any(rest) else []))
    return found


def summary(calls: Iterable[Call]) -> list[str]:
    """A line for each tool, such as "355 emails to 355 addresses" or "9 refunds, $419.97"."""
    by_tool: dict[str, list[Mapping[str, Any]]] = {}
    for call in calls:
        by_tool.setdefault(call["tool"], []).append(call["arguments"])
    return [_summary(naming(tool), given) for tool, given in by_tool.items()]


def domains(calls: Iterable[Call]) -> list[tuple[int, SafeString]]:
    """How many addresses are at each domain, if they are at just a few and some share one."""
    addresses = {
        each.lower()
        for call in calls
        if (tool := naming(call["tool"]).tool) and tool.recipient
        for each in found_at([call["arguments"]], tool.recipient[0])
        if isinstance(each, str) and "@" in each
    }
    counts = Counter(each.rpartition("@")[2] for each in sorted(addresses))
    if not 1 < len(counts) <= min(_MOST_DOMAINS, len(addresses) - 1):
        return []
    return [(count, values.marked(domain)) for domain, count in counts.most_common()]


def fields(named: Naming, arguments: Mapping[str, Any]) -> list[Field]:
    found: list[tuple[str, Field]] = []
    for name, data in arguments.items():
        if not _is_left_out(named, name, data):
            found += _parts(named, name, escape(named.label(name)), data)
    return [field for path, field in sorted(found, key=lambda each: named.position(each[0]))]


def _parts(named: Naming, path: str, label: SafeString, data: Any) -> Iterator[tuple[str, Field]]:
    """One field or, of a dict that has labelled parts, one for each key."""
    labelled = [*named.tool.labels, *named.tool.units] if named.tool else []
    inner = values.fields_in(data) or {}
    # A key with a dot in it could take the label of another part.
    if not inner or "." in "".join(inner) or not any(p.startswith(f"{path}.") for p in labelled):
        letter = values.as_letter(data) if named.is_text(path) else None
        html = letter or values.html(data, named.unit(path) or named.unit(f"{path}[]"))
        is_long = bool(letter) or values.is_long(data)
        yield path, Field(label, html, is_long, not values.is_unknown(data))
        return
    for key, each in inner.items():
        declared = named.declared_label(f"{path}.{key}")
        own = escape(declared) if declared else format_html("{} {}", label, values.marked(key))
        yield from _parts(named, f"{path}.{key}", own, each)


def _is_left_out(named: Naming, name: str, data: Any) -> bool:
    parameter = named.tool.signature.parameters.get(name) if named.tool else None
    return data in (None, "") and parameter is not None and parameter.default == data


def _summary(named: Naming, given: Sequence[Mapping[str, Any]]) -> str:
    line = named.count(len(given))
    if not (tool := named.tool):
        return line
    who = found_at(given, tool.recipient[0]) if tool.recipient else []
    if tool.recipient and who and None not in who and not values.is_unknown(who):
        line += f" to {counted(len(set(map(wire.dumps, who))), tool.recipient[1])}"
    for path, unit in tool.units.items():
        found = [values.number_in(each) for each in found_at(given, path)]
        numbers = [each for each in found if each is not None]
        if numbers and len(numbers) == len(found):  # a total of only some would mislead
            total = amount(reduce(Context(MAX_PREC).add, numbers, Decimal(0)), unit)
            line += f", {total}" if len(tool.units) == 1 else f", {named.label(path)} {total}"
    return line


def found_at(given: Sequence[Any], path: str) -> list[Any]:
    """What each call has there: None where it has nothing, or the gap that it lies within."""
    for step in path.replace("[]", ".[]").split("."):
        if step == "[]":
            given = [one for each in given for one in (each if isinstance(each, list) else [each])]
        else:
            given = [_under(each, step) for each in given]
    return list(given)


def _under(data: Any, key: str) -> Any:
    if (inner := values.fields_in(data)) is not None:
        return inner.get(key)
    return {"$gap": "value"} if values.is_unknown(data) else None
