"""Proves a program for an agent without submitting it. No rule or reviewer sees it."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from approvals.base import dispatch
from approvals.base.errors import TooFast
from approvals.base.layers import catalogue
from approvals.lifecycle.revalidation import barred_tools
from approvals.models import Agent, Check
from clauz3._programs import normalise
from prover import suggesting, supervised

KEPT_FOR = timedelta(hours=1)
MOST_OPEN = 4  # for each agent, since they share the proof workers with real requests


@transaction.atomic
def start(agent: Agent, program: str, inputs: dict[str, Any] | None) -> Check:
    Agent.objects.select_for_update(no_key=True).values("pk").get(pk=agent.pk)
    if Check.objects.filter(agent=agent, finished_at=None).count() >= MOST_OPEN:
        raise TooFast(f"An agent may have {MOST_OPEN} checks under way.", 1, "too-many-open")
    check = Check.objects.create(agent=agent, program=normalise(program), inputs=inputs)
    dispatch.send_on_commit(dispatch.CHECK, check.pk)
    return check


def advance(check: Check) -> None:
    check.proof = supervised.prove(check.program, catalogue(), check.inputs)
    check.barred_tools = barred_tools(check.agent, check.proof["tools"])
    check.suggestions = suggesting.suggest(check.program, catalogue(), check.inputs, check.proof)
    check.program, check.inputs, check.finished_at = "", None, timezone.now()
