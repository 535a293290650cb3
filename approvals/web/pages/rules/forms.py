"""The rule editor's form. Field names match the paths in errors, like `clauses.0.contract`."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any, Self

from django import forms
from django.http import QueryDict

from approvals.base.errors import Invalid, Refusal
from approvals.base.layers import catalogue
from approvals.governance.rules import editing
from approvals.models import Action, Agent, NamedList, Rule
from approvals.web.pages.rules import arguments
from approvals.web.pages.rules.arguments import Row
from approvals.web.pages.tool_picker import PicksTools, ticked
from approvals.web.pages.versioned import VersionedForm
from clauz3._programs import MAX_BYTES

_ACTIONS = [
    (Action.APPROVE, "Approve a program that is proved to keep to the clauses"),
    (Action.DENY, "Deny a program unless it is proved to keep to the clauses"),
]


class RuleForm(PicksTools, VersionedForm):
    action = forms.ChoiceField(
        label="What it does", choices=_ACTIONS, widget=forms.RadioSelect, initial=Action.APPROVE
    )
    agents = forms.MultipleChoiceField(
        required=False, widget=forms.CheckboxSelectMultiple, help_text="Tick none for every agent."
    )
    tools = forms.MultipleChoiceField(
        required=False,
        help_text="It approves only programs that can call no other tool. It denies programs "
        "that can call any of these or, with none ticked, any program.",
    )
    irreversible_ok = forms.BooleanField(
        label="It may approve what cannot be undone", required=False
    )
    partway_ok = forms.BooleanField(
        label="It may approve a program that can stop partway",
        required=False,
        help_text="Such a program keeps to the clauses, but an error could end it after it has "
        "changed something, and leave the rest undone. Without this tick, a person decides.",
    )
    clauses = forms.ChoiceField(label="Add a clause", required=False)
    reason = forms.CharField(
        required=False, max_length=1000, help_text="Optional. The agent is told this."
    )
    program = forms.CharField(
        label="A program to try it on",
        required=False,
        max_length=MAX_BYTES,
        widget=forms.Textarea({"rows": 4, "spellcheck": "false", "class": "code"}),
        help_text="Leave empty to try it on past requests.",
    )

    def __init__(
        self,
        typed: Mapping[str, Any],
        rows: list[Row],
        *,
        saved: Rule | None,
        check: bool,
        post: QueryDict | None = None,
    ) -> None:
        flat = {
            f"clauses.{n}.{key}": text for n, row in enumerate(rows) for key, text in row.items()
        }
        data = {**typed, **flat}
        if check:
            super().__init__(data, saved=saved)
        else:
            super().__init__(initial=data | ({"name": saved.name} if saved else {}), saved=saved)
        self.rows = rows
        lists = list(NamedList.objects.values_list("name", flat=True))
        for number, row in enumerate(rows):
            for key, field in arguments.fields_of(row, lists):
                self.fields[f"clauses.{number}.{key}"] = field
        # Keep offering a ticked agent or tool that no longer exists, so it is not silently dropped.
        agents = {*Agent.objects.values_list("name", flat=True), *typed.get("agents", ())}
        self._offer("agents", [(name, name) for name in sorted(agents)])
        self.offer_tools(catalogue().tools, typed.get("tools", ()), post)
        self._offer("clauses", [("", "Choose one"), *_contracts()])

    @classmethod
    def showing(cls, definition: Mapping[str, Any], saved: Rule | None) -> Self:
        rows = [arguments.row_of(clause) for clause in definition.get("clauses", ())]
        return cls({**definition, "clauses": ""}, rows, saved=saved, check=False)

    @classmethod
    def posted(cls, post: QueryDict, saved: Rule | None) -> Self:
        """Build the form from a POST. Adding or removing a clause skips validation."""
        typed = {name: post.get(name, "") for name in cls.base_fields}
        lists = {"agents": post.getlist("agents"), "tools": ticked(post, catalogue().tools)}
        rows = [row for number, row in _rows(post) if number != post.get("remove")]
        # Add the clause chosen in the drop-down, whichever button was pressed.
        if chosen := typed.pop("clauses"):
            rows.append({"contract": str(chosen)})
        building = chosen or "remove" in post or post.get("do") == "add"
        rows = rows[: editing.MOST_CLAUSES + 1]
        return cls(typed | lists, rows, saved=saved, check=not building, post=post)

    def rule(self) -> Rule | None:
        """The rule as typed, not saved. If it is wrong, the form has the errors."""
        if not self.is_valid():
            return None
        typed = ("action", "agents", "tools", "irreversible_ok", "partway_ok", "reason")
        definition = self.common() | {name: self.cleaned_data[name] for name in typed}
        for number, row in enumerate(self.rows):
            for name, problem in arguments.problems_of(row):
                self.add_error(f"clauses.{number}.args.{name}", problem)
        if self.errors:
            return None
        try:
            rule = editing.check(definition | {"clauses": [*map(arguments.clause_of, self.rows)]})
        except Refusal as refusal:
            self.refuse(refusal)
            return None
        return rule

    def refuse(self, refusal: Refusal) -> None:
        if isinstance(refusal, Invalid):
            problems = refusal.problems.items()
            refusal = Invalid({re.sub(r"\.args$", ".contract", at): why for at, why in problems})
        super().refuse(refusal)

    def clause_boxes(self) -> Iterator[dict[str, Any]]:
        for number, row in enumerate(self.rows):
            first, *rest = (
                self[name] for name in self.fields if name.startswith(f"clauses.{number}.")
            )
            contract = catalogue().contracts.get(row["contract"])
            wording = contract.outline if contract else "This contract is gone."
            yield {"contract": first, "wording": wording, "fields": rest}

    def _offer(self, name: str, choices: list[Any]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices


def _rows(post: QueryDict) -> list[tuple[str, Row]]:
    rows: dict[str, Row] = {}
    for name, text in post.dict().items():
        if found := re.fullmatch(r"clauses\.([0-9]+)\.(.+)", name):
            rows.setdefault(found[1], {})[found[2]] = str(text)
    return [(number, row) for number, row in rows.items() if "contract" in row]


def _contracts() -> Iterator[tuple[str, list[tuple[str, str]]]]:
    loaded = catalogue()
    for layer, contracts in groupby(loaded.contracts.values(), lambda each: each.layer):
        useful = (each for each in contracts if each.name != "no_guarantees")
        title = loaded.layers[layer].title if layer in loaded.layers else "Any tool"
        yield title, [(each.id, each.outline) for each in useful]
