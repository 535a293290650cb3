from collections import defaultdict
from typing import Any

from django import forms
from django.http import QueryDict

from approvals.base.errors import Invalid, Refusal
from approvals.base.layers import catalogue
from approvals.models import Agent, Budget
from approvals.web.pages.budgets.wording import UNITS, in_units, unit_of
from approvals.web.pages.fields import offer
from approvals.web.pages.tool_picker import PicksTools
from approvals.web.pages.versioned import VersionedForm


class BudgetForm(PicksTools, VersionedForm):
    tools = forms.MultipleChoiceField(
        required=False,
        help_text="Their calls all draw on the same cap.",
    )
    measure = forms.ChoiceField(
        label="The cap is on",
        choices={"calls": "The number of calls", "sum": "The total of an argument, such as money"},
        widget=forms.RadioSelect,
        error_messages={"required": "Choose what the cap is on."},
    )
    sum = forms.CharField(
        label="Argument to add up",
        required=False,
        widget=forms.TextInput({"list": "amounts", "autocomplete": "off"}),
        help_text="For a total. Such as amount or body.amount.",
    )
    cap = forms.IntegerField(min_value=0, help_text="In calls, or in the unit of that argument.")
    window = forms.IntegerField(
        label="In any", min_value=1, initial=1, help_text="The window rolls. It never resets."
    )
    unit = forms.TypedChoiceField(
        choices=[(seconds, f"{name}s") for seconds, name in UNITS.items()], coerce=int
    )
    agents = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Tick none to cover every agent, also those added later.",
    )
    shared = forms.BooleanField(
        label="They share one cap", required=False, help_text="Otherwise each has its own."
    )

    def __init__(self, post: QueryDict | None, *, saved: Budget | None) -> None:
        super().__init__(post, saved=saved)
        if saved:
            self.initial["window"], self.initial["unit"] = in_units(saved.window_seconds)
            self.initial["measure"] = "sum" if saved.sum else "calls"
            if unit := unit_of(saved.definition):
                self.fields["cap"].help_text = f"The total of {saved.sum} is in {unit}."
        tools = catalogue().tools
        agents = Agent.objects.values_list("name", flat=True)
        self.offer_tools(tools, saved.tools if saved else [], post)
        offer(self.fields["agents"], {name: name for name in agents}, saved.agents if saved else [])

    def amounts(self) -> list[tuple[str, str]]:
        """Suggestions, with their units: the numbers that the ticked tools take, or else any."""
        tools, units = catalogue().tools, defaultdict[str, set[str]](set)
        ticked = [tools[name] for name in self["tools"].value() or () if name in tools]
        for tool in ticked or tools.values():
            for name in tool.numbers:
                units[name].add(tool.units.get(name, ""))
        return [(name, " or ".join(sorted(units[name] - {""}))) for name in sorted(units)]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("measure") == "sum" and not data.get("sum"):
            self.add_error("sum", "Name the argument to add up.")
        if data.get("measure") == "calls" and data.get("sum"):
            self.add_error("sum", "Leave this empty to count calls, or choose the total.")
        return data

    def definition(self) -> dict[str, Any]:
        data = self.cleaned_data
        typed = {name: data[name] for name in ("tools", "sum", "cap", "agents", "shared")}
        return self.common() | typed | {"window_seconds": data["window"] * data["unit"]}

    def refuse(self, refusal: Refusal) -> None:
        if isinstance(refusal, Invalid):
            problems = refusal.problems.items()
            refusal = Invalid({at.removesuffix("_seconds"): text for at, text in problems})
        super().refuse(refusal)
