"""The list editor's form, and the preview that must be seen before anything is saved."""

from dataclasses import dataclass
from typing import Any

from django import forms

from approvals.governance import uploads
from approvals.governance.lists import sheets, tables
from approvals.models import NamedList
from approvals.web.pages.versioned import VersionedForm
from clauz3._contracts.json_form import Entries


@dataclass(frozen=True)
class Preview:
    entries: list[str]
    before: list[str]

    @property
    def added(self) -> list[str]:
        return _without(self.entries, self.before)

    @property
    def removed(self) -> list[str]:
        return _without(self.before, self.entries)

    @property
    def digest(self) -> str:
        return Entries.of(self.entries).digest


class ListForm(VersionedForm):
    text = forms.CharField(
        label="Entries",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 10, "spellcheck": "false", "class": "entries"}),
        help_text="One on each line, or cells pasted from a spreadsheet. Case matters.",
    )
    file = forms.FileField(
        label="Or import a CSV file",
        required=False,
        help_text=f"At most {uploads.MOST_BYTES // 10**6} MB. It replaces the text above.",
    )
    keep = forms.BooleanField(label="Keep the saved entries too", required=False)
    separator = forms.ChoiceField(
        required=False,
        choices=[
            ("", "Detect it"),
            (tables.LINES, "None: each line is one entry"),
            *((name, name.capitalize()) for name in tables.SEPARATORS),
        ],
    )
    start = forms.IntegerField(
        label="Entries start on line",
        required=False,
        min_value=1,
        widget=forms.NumberInput({"placeholder": "Detect it"}),
    )
    column = forms.IntegerField(required=False, widget=forms.Select)

    def __init__(self, *args: Any, saved: NamedList | None) -> None:
        self.before: list[str] = saved.entries if saved else []
        super().__init__(*args, saved=saved, initial={"text": "\n".join(self.before)})

    def read(self) -> sheets.Sheet:
        """Raises `Unreadable`. A file moves into the text box, since browsers send it only once."""
        typed, warning, saved = self.cleaned_data, None, set[str]()
        separator, start, column = typed["separator"], typed["start"], typed["column"]
        if typed["file"]:
            text, warning = uploads.text_of(typed["file"], "CSV")
            separator = start = column = None  # these were chosen for the old text
            cleared = dict.fromkeys(("separator", "start", "column"), "")
            self.data = dict(self.data.items()) | cleared | {"text": text}
        else:
            text = uploads.checked(typed["text"])
            if self._is_an_edit(text):
                saved = set(self.before)
        sheet = sheets.read(text, separator, start, column, saved)
        sheet.doubts += [warning] if warning else []
        several = len(sheet.address_columns) > 1
        addresses = f"Those with addresses: {', '.join(map(str, sheet.address_columns))}"
        self.fields["column"].widget.choices = [
            ("", "Choose one"),
            *((number, f"{number}. {label}") for number, label in sheet.columns.items()),
            *[(sheets.ADDRESS_COLUMNS, addresses)] * several,
            (sheets.EVERY_COLUMN, "Every column"),
        ]
        return sheet

    def preview(self, entries: list[str]) -> Preview:
        if self.cleaned_data["keep"]:
            entries = self.before + _without(entries, self.before)
        return Preview(entries, self.before)

    def _is_an_edit(self, text: str) -> bool:
        """Whether this edits the saved entries. If so, their lines are not read again."""
        lines, saved = text.strip().split("\n"), set(self.before)
        return lines[0] in saved or any(
            line in saved and not set(line).isdisjoint('",;|\t') for line in lines
        )


def _without(entries: list[str], others: list[str]) -> list[str]:
    unwanted = set(others)
    return [entry for entry in entries if entry not in unwanted]
