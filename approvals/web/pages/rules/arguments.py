"""Builds form fields for a clause's arguments from the contract's annotations.

Entries are read as a named list's are, and `problems_of` refuses those that are unclear. Any other
text that fails to parse stays text, and `editing.check` refuses it.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from django import forms

from approvals.base.layers import catalogue
from approvals.governance.lists import cells, sheets
from approvals.governance.uploads import Unreadable
from clauz3._contracts.json_form import PlainClause, annotation_of, item_annotation, list_named
from clauz3._types import wire
from clauz3.paths import DirectoryPath, FilePath
from clauz3.spec import Pairing, Sink, ToolId

# One clause's form values. The keys are "contract", "args.NAME", "list.NAME" and "json.NAME".
Row = dict[str, str]


@dataclass(frozen=True)
class Notation:
    read: Callable[[str], Any]
    write: Callable[[Any], str]
    widget: forms.Widget
    advice: str = ""
    takes_a_list: bool = False


def _json_or_text(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return wire.loads(wire.dumps(wire.loads(text)))  # dumping refuses NaN and infinities
    return text


def _written_plainly(value: Any) -> str:
    """Text as it is, unless it would be read back as a number or as other JSON."""
    return value if type(value) is str and _json_or_text(value) == value else wire.dumps(value)


def _read_pairs(text: str) -> dict[str, str]:
    pairs = (line.partition("=") for line in text.splitlines() if line.strip())
    return {argument.strip(): field.strip() for argument, _, field in pairs}


def _written_pairs(pairs: Any) -> str:
    return "\n".join(f"{a} = {b}" for a, b in pairs.items()) if isinstance(pairs, dict) else ""


def _one_value(text: str) -> str:
    text = re.sub("[\r\n]", "", text).strip(cells.EDGES)
    if (addresses := cells.addresses_in(text)) not in ([], [text]):
        raise Unreadable(f"This takes one value. Give one bare address, such as {addresses[0]}.")
    return text


def _json_or_entries(line: str) -> list[str]:
    """JSON stays whole, since its quotes tell text from a number."""
    return sheets.read_line(line) if _json_or_text(line) == line else [line]


def _lines(item: Notation, entries_in: Callable[[str], list[str]] = sheets.read_line) -> Notation:
    return Notation(
        lambda text: [item.read(each) for line in text.splitlines() for each in entries_in(line)],
        lambda items: "\n".join(map(item.write, items)) if isinstance(items, list) else "",
        forms.Textarea({"rows": 3}),
        "One on each line.",
        takes_a_list=True,
    )


_TEXT = Notation(_one_value, str, forms.TextInput())
_NUMBER = Notation(_json_or_text, str, forms.TextInput({"inputmode": "decimal"}))
_YES_NO = Notation(
    _json_or_text, wire.dumps, forms.Select(choices=[("", ""), ("true", "Yes"), ("false", "No")])
)
_JSON = Notation(_json_or_text, wire.dumps, forms.Textarea({"rows": 2}), "Written as JSON.")
_SCALARS: dict[Any, Notation] = {
    **dict.fromkeys((str, FilePath, DirectoryPath, type, date, datetime, Decimal), _TEXT),
    **dict.fromkeys((int, float, float | Decimal), _NUMBER),
    bool: _YES_NO,
    ToolId: Notation(
        str.strip,
        str,
        forms.TextInput({"list": "tool-ids", "autocomplete": "off"}),
        "Its id, such as email.send_email.",
    ),
    Pairing: Notation(
        _read_pairs,
        _written_pairs,
        forms.Textarea({"rows": 3}),
        "One argument = field on each line, such as body.order = id.",
    ),
}
_SCALARS[Sink] = replace(_SCALARS[ToolId], advice="A tool's id, or output for the agent itself.")
_LABELS = {"arg": "Argument", "n": "Limit"}
_ANY_VALUES = _lines(Notation(_json_or_text, _written_plainly, forms.TextInput()), _json_or_entries)
_ARGUMENT = replace(_TEXT, advice="Such as amount, body.state, or to[] for each item of a list.")


def row_of(clause: PlainClause) -> Row:
    row, args = {"contract": clause["contract"]}, clause["args"]
    for name, notation in _notations(row):
        if name not in args:
            continue
        value = args[name]
        if notation.takes_a_list and (named := list_named(value)) is not None:
            row[f"list.{name}"] = named
        elif _survives(notation, value):
            row[f"args.{name}"] = notation.write(value)
        else:
            row |= {f"args.{name}": wire.dumps(value), f"json.{name}": "1"}
    return row


def clause_of(row: Row) -> PlainClause:
    """For a row that has no `problems_of`."""
    args = {}
    for name, notation in _notations(row):
        if named := row.get(f"list.{name}"):
            args[name] = {"$list": named}
        elif text := row.get(f"args.{name}", "").strip(cells.EDGES):
            args[name] = notation.read(text)
    return {"contract": row["contract"], "args": args}


def fields_of(row: Row, lists: list[str]) -> Iterator[tuple[str, forms.Field]]:
    yield "contract", forms.CharField(widget=forms.HiddenInput)
    for name, notation in _notations(row):
        label = _LABELS.get(name) or name.replace("_", " ").capitalize()
        yield f"args.{name}", _optional(label, notation.widget, notation.advice)
        if f"json.{name}" in row:
            yield f"json.{name}", _optional("", forms.HiddenInput())
        if notation.takes_a_list and (
            known := sorted({*lists, row.get(f"list.{name}", "")} - {""})
        ):
            choices = [("", "None"), *((each, each) for each in known)]
            yield f"list.{name}", _optional("Or a named list", forms.Select(choices=choices))


def problems_of(row: Row) -> Iterator[tuple[str, str]]:
    """Each parameter whose text cannot be read, with the reason."""
    for name, notation in _notations(row):
        text = row.get(f"args.{name}", "")
        if row.get(f"list.{name}") and text.strip():
            yield name, "Give entries or a list, not both."
        try:
            notation.read(text)
        except Unreadable as error:
            yield name, str(error)


def _optional(label: str, widget: forms.Widget, advice: str = "") -> forms.Field:
    return forms.CharField(
        label=label, widget=widget, help_text=advice, required=False, strip=False
    )


def _notations(row: Mapping[str, str]) -> Iterator[tuple[str, Notation]]:
    contract = catalogue().contracts.get(row["contract"])
    for name in contract.parameters if contract else ():
        assert contract
        annotation = annotation_of(contract, name)
        item = item_annotation(annotation)
        scalar = getattr(item or annotation, "__origin__", item or annotation)  # type[Row] is type
        if f"json.{name}" in row:
            yield name, _JSON
        elif contract.is_general and name in ("arg", "values"):
            yield name, _ARGUMENT if name == "arg" else _ANY_VALUES
        elif scalar not in _SCALARS or (item and scalar is bool):
            yield name, _JSON
        else:
            yield name, _lines(_SCALARS[scalar]) if item else _SCALARS[scalar]


def _survives(notation: Notation, value: Any) -> bool:
    """Whether a form would return this value unchanged. A rule made by the API may hold any."""
    text = notation.write(value)
    shown = bool(text) and text.replace("\n", "").isprintable()
    with suppress(Unreadable):
        return shown and wire.dumps(notation.read(text)) == wire.dumps(value)
    return False
