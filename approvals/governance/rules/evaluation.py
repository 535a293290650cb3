"""What the rules say about a program. Deny wins; a doubt of any kind goes to a person."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from approvals.base.layers import catalogue
from approvals.governance.budgets import ledger
from approvals.governance.rules import named_lists
from approvals.governance.rules.resolving import ResolvedRule, fingerprint, for_agent
from approvals.models import Action
from approvals.models.requests import partway_lines_of
from clauz3._contracts.guarantees import Guarantee
from prover import supervised
from prover.verdicts import ACCEPTED

OF_A_RULE = "The rule"  # starts each doubt that is not about a budget or a policy


@dataclass(frozen=True)
class Ruling:
    """What the rules decided about a program. It is stored on the request, as JSON."""

    action: Literal["approve", "deny", "review"] = "review"
    rule: dict[str, Any] | None = None  # the rule that fired, or came nearest: see `_explanation`
    rested_on: list[dict[str, Any]] = field(default_factory=list)  # the rules that it relied on
    doubts: list[str] = field(default_factory=list)  # why no rule may approve
    rulebook: str = ""  # a fingerprint of the rules and lists that were consulted

    @property
    def deny_rules(self) -> list[dict[str, Any]]:
        return [each for each in self.rested_on if each["action"] == Action.DENY]

    def withheld(self, doubt: str) -> "Ruling":
        """This ruling, changed so that a person decides. It then relies only on deny rules."""
        return Ruling("review", self.rule, self.deny_rules, [*self.doubts, doubt], self.rulebook)

    def without_approve_rules(self) -> "Ruling":
        """Of a ruling that does not deny: what it would be if there were only deny rules."""
        return Ruling("review", None, self.deny_rules, self.doubts, self.rulebook)


@dataclass(frozen=True)
class _Evidence:
    """What the prover found out about one program."""

    tools: set[str]
    proved: dict[Guarantee, bool]  # for each clause that the prover answered, whether it holds
    partway_lines: list[int]


def examine(
    program: str, inputs: Mapping[str, Any] | None, agent: str, rules: Sequence[ResolvedRule]
) -> tuple[dict[str, Any], Ruling | None]:
    """Prove a program and, if it is accepted, apply the rules. The prover is called once."""
    proof, rulings = compare(program, inputs, agent, [rules])
    return proof, rulings[0] if rulings else None


def compare(
    program: str,
    inputs: Mapping[str, Any] | None,
    agent: str,
    rulebooks: Sequence[Sequence[ResolvedRule]],
) -> tuple[dict[str, Any], list[Ruling]]:
    """As `examine`, with a ruling for each set of rules."""
    books = [for_agent(agent, rules) for rules in rulebooks]
    sound = [each for rules in books for each in rules if not each.problems]
    asked = {
        guarantee: clause
        for each in sound
        for guarantee, clause in zip(each.guarantees, each.rule.clauses, strict=True)
    }
    lists = {
        name: named_lists.entries(named) for each in sound for name, named in each.lists.items()
    }
    proof, answers = supervised.prove_and_ask(
        program, catalogue(), inputs, list(asked.values()), lists, ledger.sums()
    )
    if proof["verdict"] not in ACCEPTED:
        return proof, []
    proved = dict(zip(asked, answers, strict=True)) if answers is not None else {}
    evidence = _Evidence(set(proof["tools"]), proved, partway_lines_of(proof))
    return proof, [replace(_rule_on(book, evidence), rulebook=fingerprint(book)) for book in books]


def carried_over(
    earlier: Ruling, agent: str, tools: Iterable[str], rules: Sequence[ResolvedRule]
) -> Ruling | None:
    """Today's ruling by deny rules alone, if each that applies was already proved not to deny."""
    book, names = for_agent(agent, rules), set(tools)
    denying = [each for each in book if each.rule.action == Action.DENY and _applies(each, names)]
    if any(e.problems or e.idle_lists or e.signed not in earlier.deny_rules for e in denying):
        return None
    return Ruling(rested_on=[each.signed for each in denying], rulebook=fingerprint(book))


def any_applies(rules: Sequence[ResolvedRule], agent: str, tools: Iterable[str]) -> bool:
    return any(_applies(each, set(tools)) for each in for_agent(agent, rules))


def _rule_on(rules: list[ResolvedRule], evidence: _Evidence) -> Ruling:
    tools, proved = evidence.tools, evidence.proved
    doubts, checked = [], []
    for each in (each for each in rules if _applies(each, tools)):
        if doubt := _doubt(each, proved):
            doubts.append(f'{OF_A_RULE} "{each.rule.name}" could not be checked. {doubt}')
        else:
            checked.append(each)

    def holds(resolved: ResolvedRule) -> bool:
        return bool(resolved.guarantees) and all(proved[each] for each in resolved.guarantees)

    denying = [each for each in checked if each.rule.action == Action.DENY]
    if fired := next((each for each in denying if not holds(each)), None):
        return Ruling("deny", _explanation(fired, evidence))

    rested_on = [each.signed for each in denying]
    approving = [each for each in checked if each.rule.action == Action.APPROVE]
    allowing = (each for each in approving if not _barred_stops(each, evidence))
    fired = next((each for each in allowing if holds(each) and not each.idle_lists), None)
    if fired and not doubts:
        return Ruling("approve", _explanation(fired, evidence), [fired.signed, *rested_on])
    return Ruling("review", _nearest(rules, evidence), rested_on, doubts)


def _applies(resolved: ResolvedRule, tools: set[str]) -> bool:
    named = set(resolved.rule.tools)
    if resolved.rule.action == Action.APPROVE:
        return tools <= named
    # A missing tool may have been renamed, so a deny rule that names one applies to every program.
    return not named or "tools" in resolved.problems or bool(tools & named)


def _doubt(resolved: ResolvedRule, proved: dict[Guarantee, bool]) -> str | None:
    if resolved.problems:
        return next(iter(resolved.problems.values()))
    if any(each not in proved for each in resolved.guarantees):
        return "The prover gave no answer about its clauses."
    if resolved.rule.action == Action.DENY and (idle := resolved.idle_lists):
        return f'Its list "{idle[0].name}" is {idle[0].status}.'
    return None


def _barred_stops(resolved: ResolvedRule, evidence: _Evidence) -> list[int]:
    """The lines that keep an approve rule from firing, since the program may stop partway there."""
    rule = resolved.rule
    return evidence.partway_lines if rule.action == Action.APPROVE and not rule.partway_ok else []


def _nearest(rules: list[ResolvedRule], evidence: _Evidence) -> dict[str, Any] | None:
    """The approve rule that came closest to firing, of those that name any of these tools."""
    tools, proved = evidence.tools, evidence.proved

    def distance(each: ResolvedRule) -> tuple[int, int]:
        unproved = sum(not proved[clause] for clause in each.guarantees)
        others = len(each.idle_lists) + bool(_barred_stops(each, evidence))
        return len(tools.difference(each.rule.tools)), unproved + others

    related = (
        each
        for each in rules
        if each.rule.action == Action.APPROVE
        and not tools.isdisjoint(each.rule.tools)
        and not _doubt(each, proved)
    )
    nearest = min(related, key=distance, default=None)
    return _explanation(nearest, evidence) if nearest else None


def _explanation(resolved: ResolvedRule, evidence: _Evidence) -> dict[str, Any]:
    rule, tools, proved = resolved.rule, evidence.tools, evidence.proved
    named = set(rule.tools)
    return {
        "name": rule.name,
        "version": rule.version,
        "reason": rule.reason,
        "clauses": [
            {"sentence": each.sentence, "text": each.text, "proved": proved[each]}
            for each in resolved.guarantees
        ],
        # An approve rule lists the tools that it does not cover, and a deny rule those it matched.
        "tools": sorted(tools - named if rule.action == Action.APPROVE else tools & named),
        "idle_lists": [each.name for each in resolved.idle_lists],
        "partway_lines": _barred_stops(resolved, evidence),
    }
