from typing import Any

from django import forms
from django.contrib.auth.models import Group
from django.http import QueryDict

from approvals.base.layers import catalogue
from approvals.base.roles import Role
from approvals.governance.policies.editing import MOST_APPROVALS
from approvals.models import Agent, Policy
from approvals.web.pages.fields import offer
from approvals.web.pages.tool_picker import PicksTools
from approvals.web.pages.versioned import VersionedForm


class PolicyForm(PicksTools, VersionedForm):
    tools = forms.MultipleChoiceField(
        label="Requests that can call",
        required=False,
        help_text="Any one of them is enough. Tick none to cover every request.",
    )
    agents = forms.MultipleChoiceField(
        label="From these agents",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Tick none to cover every agent, also those added later.",
    )
    group = forms.ChoiceField(
        label="Who decides",
        required=False,
        help_text="In a group, only reviewers and admins count.",
    )
    approvals = forms.IntegerField(
        label="Approvals needed",
        initial=1,
        min_value=1,
        max_value=MOST_APPROVALS,
        help_text="Each from a different person.",
    )
    owner_barred = forms.BooleanField(label="The agent's owner may not approve", required=False)
    needs_preview = forms.BooleanField(
        label="Reviewers must preview it, and approve exactly what they saw", required=False
    )
    rules_may_approve = forms.BooleanField(
        label="A rule may approve in place of people all the same",
        required=False,
        help_text="Otherwise none bypasses a policy that needs two people or a preview, or bars "
        "the owner.",
    )

    def __init__(self, post: QueryDict | None, *, saved: Policy | None) -> None:
        super().__init__(post, saved=saved)
        now = saved or Policy()
        agents = Agent.objects.values_list("name", flat=True)
        groups = Group.objects.order_by("name").values_list("name", flat=True)
        # Auditors cannot decide, so offer that group only if the policy already names it.
        teams = {name: name for name in groups if name != Role.AUDITOR or name == now.group}
        self.offer_tools(catalogue().tools, now.tools, post)
        offer(self.fields["agents"], {name: name for name in agents}, now.agents)
        offer(self.fields["group"], {"": "Any reviewer", **teams}, [now.group])

    def definition(self) -> dict[str, Any]:
        return self.common() | {name: self.cleaned_data[name] for name in Policy.DEFINED_BY}
