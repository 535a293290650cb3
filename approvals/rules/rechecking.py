"""Whether the rule that approved a request still does, when its run is about to start."""

from dataclasses import dataclass

from approvals.models import Action, Request
from approvals.rules import judging, reading


class RulesChanged(Exception):
    """An admin saved a rule or a list during the check."""


@dataclass(frozen=True)
class Recheck:
    agent: str
    rulebook: str  # the fingerprint of the rules that were asked
    approves: bool

    def still_approves(self) -> bool:
        """Raises if the rules have changed yet again, so that the task tries afresh."""
        if reading.fingerprint(_rules_for(self.agent)) != self.rulebook:
            raise RulesChanged
        return self.approves


def recheck(request: Request) -> Recheck | None:
    """None if a person approved it. This may need the prover, so hold no lock."""
    if request.ruling["action"] != "approve":
        return None
    agent = request.agent.name
    rules = _rules_for(agent)
    rulebook = reading.fingerprint(rules)
    if rulebook == request.ruling["rulebook"]:
        return Recheck(agent, rulebook, approves=True)
    # Another rule's approval would not do: the receipt has this one's clauses.
    name = request.ruling["rule"]["name"]
    rules = [each for each in rules if each.rule.action == Action.DENY or each.rule.name == name]
    _, ruling = judging.examine(request.program, request.inputs, agent, rules)
    return Recheck(agent, rulebook, approves=ruling is not None and ruling.action == "approve")


def _rules_for(agent: str) -> list[reading.Reading]:
    return reading.for_agent(agent, reading.in_force())
