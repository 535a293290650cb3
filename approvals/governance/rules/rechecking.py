"""What the rules say of an approved request now that its run is about to start."""

from dataclasses import dataclass

from approvals.governance.rules import evaluation, resolving
from approvals.models import Action, Request
from prover.proof import VERSION


class RulesChanged(Exception):
    """An admin saved a rule or a list during the check."""


@dataclass(frozen=True)
class Recheck:
    agent: str
    rulebook: str  # the fingerprint of the rules that were asked
    objection: str | None = None

    def why_not(self) -> str | None:
        """Raises if the rules have changed yet again, so that the task tries afresh."""
        if resolving.fingerprint(_rules_for(self.agent)) != self.rulebook:
            raise RulesChanged
        return self.objection


def recheck(request: Request) -> Recheck:
    """This may need the prover, so hold no lock."""
    agent = request.agent.name
    rules = _rules_for(agent)
    rulebook = resolving.fingerprint(rules)
    # Another rule's approval would not do: the receipt has this one's clauses.
    approver = request.ruling["action"] == "approve" and request.ruling["rule"]["name"]
    rules = [
        each for each in rules if each.rule.action == Action.DENY or each.rule.name == approver
    ]
    # What an older prover said of the rules' clauses is trusted no more than the rest of its proof.
    answered = rulebook == request.ruling["rulebook"] and request.proof.get("prover", 0) >= VERSION
    if answered or not (approver or rules):
        return Recheck(agent, rulebook)
    _, ruling = evaluation.examine(request.program, request.inputs, agent, rules)
    objection = None
    if approver and (ruling is None or ruling.action != "approve"):
        objection = f'the rule "{approver}" no longer approves it'
    elif ruling is None:
        objection = "it could not be checked against today's deny rules"
    elif ruling.rule and ruling.action == "deny":
        objection = f'the rule "{ruling.rule["name"]}" now denies it'
    elif ruling.doubts:
        doubts = " ".join(ruling.doubts).removesuffix(".")
        objection = f"it could not be checked against today's deny rules. {doubts}"
    return Recheck(agent, rulebook, objection)


def _rules_for(agent: str) -> list[resolving.ResolvedRule]:
    return resolving.for_agent(agent, resolving.in_force())
