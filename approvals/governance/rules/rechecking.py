"""Checks an approved request against the current rules, just before its run starts."""

from dataclasses import dataclass

from approvals.governance.rules import evaluation, resolving
from approvals.models import Action, Request
from prover.proof import VERSION


class RulesChanged(Exception):
    """An admin saved a rule or a list during the check."""


@dataclass(frozen=True)
class Recheck:
    agent: str
    rulebook: str  # the fingerprint of the rules that were checked
    objection: str | None = None

    def why_not(self) -> str | None:
        """The objection, if any. Raises if the rules have changed, so that the task retries."""
        if resolving.fingerprint(resolving.in_force_for(self.agent)) != self.rulebook:
            raise RulesChanged
        return self.objection


def recheck(request: Request) -> Recheck:
    """This may call the prover, which is slow, so do not call it while holding a lock."""
    agent = request.agent.name
    rules = resolving.in_force_for(agent)
    rulebook = resolving.fingerprint(rules)
    # Only the rule that approved it may approve again, since the receipt holds that rule's clauses.
    approver = request.ruling["action"] == "approve" and request.ruling["rule"]["name"]
    rules = [
        each for each in rules if each.rule.action == Action.DENY or each.rule.name == approver
    ]
    # The stored ruling still stands only if the rules are the same and its prover is not outdated.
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
