"""Making and changing an agent, and choosing how long a token lasts."""

from datetime import datetime, timedelta
from typing import Any, cast

from django import forms
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.http import QueryDict
from django.utils import timezone

from approvals.base.layers import loaded
from approvals.base.sql import locks
from approvals.models import Agent, Route
from approvals.services.agents import tokens
from approvals.web.pages.fields import offer
from approvals.web.pages.tool_picker import PicksTools
from clauz3._types import wire
from records.hashing import hash_text


class AgentForm(PicksTools):
    name = forms.SlugField(
        max_length=64,
        help_text="Letters, digits, hyphens and underscores. Receipts use it, so it is final.",
        error_messages={"invalid": "Use only letters, digits, hyphens and underscores."},
    )
    owner = forms.ModelChoiceField(
        User.objects.none(),
        empty_label=None,
        help_text="The person who answers for it. They can rotate its tokens and suspend it.",
    )
    reach = forms.ChoiceField(
        label="It may use",
        choices={"all": "All tools, also those added later", "some": "Only the tools that I tick"},
        initial="some",
        widget=forms.RadioSelect,
    )
    tools = forms.MultipleChoiceField(
        required=False,
        help_text="A program that can call any other tool is refused.",
    )
    scopes = forms.MultipleChoiceField(
        label="Scopes at the gateway", required=False, widget=forms.CheckboxSelectMultiple
    )
    seen = forms.CharField(required=False, widget=forms.HiddenInput)  # detects a stale form

    def __init__(self, typed: QueryDict | None, *, saved: Agent | None, by: User) -> None:
        super().__init__(typed, initial=_initial(saved) if saved else {"owner": by})
        self.saved, self.by = saved, by
        self.fields["name"].disabled = saved is not None
        owners = User.objects.filter(Q(is_active=True) | Q(pk=(saved.owner if saved else by).pk))
        owner = cast("forms.ModelChoiceField[User]", self.fields["owner"])
        owner.queryset = owners.order_by("username")
        self.offer_tools(loaded().tools, self.initial.get("tools") or [], typed)
        scopes = {each: each for each in sorted(Route.objects.values_list("scope", flat=True))}
        offer(self.fields["scopes"], scopes, self.initial.get("scopes") or [])

    @transaction.atomic
    def save(self) -> Agent | None:
        """Returns None if the form is refused, and adds the reasons to its errors."""
        if not self.is_valid() or (agent := self._locked()) is None:
            return None
        data, before = self.cleaned_data, agent.pk and _fingerprint(agent)
        agent.owner = data["owner"]
        agent.tools = None if data["reach"] == "all" else sorted(set(data["tools"]))
        agent.scopes = sorted(set(data["scopes"]))
        if _fingerprint(agent) != before:
            tokens.save_agent(agent, by=self.by)
        return agent

    def _locked(self) -> Agent | None:
        name = self.cleaned_data["name"]
        if self.saved is None:
            locks.change_governance()  # a new agent has no row to lock
            if not Agent.objects.filter(name=name).exists():
                return Agent(name=name)
            self.add_error("name", f"There is already an agent called {name}.")
            return None
        agent = Agent.objects.select_for_update(no_key=True).get(pk=self.saved.pk)
        if self.cleaned_data["seen"] == _fingerprint(agent):
            return agent
        self.add_error(None, f"Someone changed {name} meanwhile, so nothing was saved. Reload it.")
        return None


def _initial(agent: Agent) -> dict[str, Any]:
    return {
        "name": agent.name,
        "owner": agent.owner_id,
        "reach": "all" if agent.tools is None else "some",
        "tools": agent.tools,
        "scopes": agent.scopes,
        "seen": _fingerprint(agent),
    }


def _fingerprint(agent: Agent) -> str:
    return hash_text(wire.dumps([agent.owner_id, agent.tools, agent.scopes]))


class TokenForm(forms.Form):
    days = forms.TypedChoiceField(
        label="A new token lasts",
        choices={1: "1 day", 7: "7 days", 30: "30 days", 90: "90 days", 365: "1 year"}
        | {0: "Until it is revoked"},
        coerce=int,
        initial=90,
    )

    @property
    def expires_at(self) -> datetime | None:
        days = self.cleaned_data["days"]
        return timezone.now() + timedelta(days=days) if days else None
