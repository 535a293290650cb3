"""What the rules say about a program. Deny wins; a doubt of any kind goes to a person."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from approvals.layers import catalogue
from approvals.lists import store
from approvals.models import Action
from approvals.rules.reading import Reading, fingerprint, for_agent
from clauz3.guarantees import Guarantee
from prover import supervised


@dataclass(frozen=True)
class Ruling:
    """Kept with the request, as JSON."""

    action: Literal["approve", "deny", "review"] = "review"
    rule: dict[str, Any] | None = None  # the one that fired or else came nearest; see `_finding`
    rested_on: list[dict[str, Any]] = field(default_factory=list)  # for the receipt
    doubts: list[str] = field(default_factory=list)  # why no rule may approve
    rulebook: str = ""  # a fingerprint of all that was consulted

    def withheld(self, doubt: str) -> "Ruling":
        """For a person to decide after all, who rests on the deny rules alone."""
        rested_on = [each for each in self.rested_on if each["action"] == Action.DENY]
        return Ruling("review", self.rule, rested_on, [*self.doubts, doubt], self.rulebook)


def examine(
    program: str, inputs: Mapping[str, Any] | None, agent: str, rules: Sequence[Reading]
) -> tuple[dict[str, Any], Ruling | None]:
    """The program's proof and, if it is proved, the ruling. It is evaluated once for all rules."""
    proof, rulings = compare(program, inputs, agent, [rules])
    return proof, rulings[0] if rulings else None


def compare(
    program: str,
    inputs: Mapping[str, Any] | None,
    agent: str,
    rulebooks: Sequence[Sequence[Reading]],
) -> tuple[dict[str, Any], list[Ruling]]:
    """As `examine`, with a ruling for each set of rules."""
    books = [for_agent(agent, rules) for rules in rulebooks]
    sound = [each for rules in books for each in rules if not each.problems]
    asked = {
        guarantee: clause
        for each in sound
        for guarantee, clause in zip(each.guarantees, each.rule.clauses, strict=True)
    }
    lists = {name: store.entries(named) for each in sound for name, named in each.lists.items()}
    proof, answers = supervised.prove_and_ask(
        program, catalogue(), inputs, list(asked.values()), lists
    )
    if proof["verdict"] != "proved":
        return proof, []
    tools = set(proof["tools"])
    proved = dict(zip(asked, answers, strict=True)) if answers is not None else {}
    return proof, [replace(_judge(b, tools, proved), rulebook=fingerprint(b)) for b in books]


def any_applies(rules: Sequence[Reading], agent: str, tools: Iterable[str]) -> bool:
    return any(_applies(each, set(tools)) for each in for_agent(agent, rules))


def _judge(rules: list[Reading], tools: set[str], proved: dict[Guarantee, bool]) -> Ruling:
    doubts, checked = [], []
    for each in (each for each in rules if _applies(each, tools)):
        if doubt := _doubt(each, proved):
            doubts.append(f'The rule "{each.rule.name}" could not be checked. {doubt}')
        else:
            checked.append(each)

    def holds(reading: Reading) -> bool:
        return bool(reading.guarantees) and all(proved[each] for each in reading.guarantees)

    denying = [each for each in checked if each.rule.action == Action.DENY]
    if fired := next((each for each in denying if not holds(each)), None):
        return Ruling("deny", _finding(fired, tools, proved))

    rested_on = [each.signed for each in denying]
    approving = [each for each in checked if each.rule.action == Action.APPROVE]
    fired = next((each for each in approving if holds(each) and not each.idle_lists), None)
    if fired and not doubts:
        return Ruling("approve", _finding(fired, tools, proved), [fired.signed, *rested_on])
    return Ruling("review", _nearest(rules, tools, proved), rested_on, doubts)


def _applies(reading: Reading, tools: set[str]) -> bool:
    named = set(reading.rule.tools)
    if reading.rule.action == Action.APPROVE:
        return tools <= named
    # A tool that is gone may be back under another name, so the rule may mean any program.
    return not named or "tools" in reading.problems or bool(tools & named)


def _doubt(reading: Reading, proved: dict[Guarantee, bool]) -> str | None:
    if reading.problems:
        return next(iter(reading.problems.values()))
    if any(each not in proved for each in reading.guarantees):
        return "The prover gave no answer about its clauses."
    if reading.rule.action == Action.DENY and (idle := reading.idle_lists):
        return f'Its list "{idle[0].name}" is {idle[0].status}.'
    return None


def _nearest(
    rules: list[Reading], tools: set[str], proved: dict[Guarantee, bool]
) -> dict[str, Any] | None:
    """Of the approve rules about any of these tools, the one that misses by the least."""

    def distance(each: Reading) -> tuple[int, int]:
        unproved = sum(not proved[clause] for clause in each.guarantees)
        return len(tools.difference(each.rule.tools)), unproved + len(each.idle_lists)

    related = (
        each
        for each in rules
        if each.rule.action == Action.APPROVE
        and not tools.isdisjoint(each.rule.tools)
        and not _doubt(each, proved)
    )
    nearest = min(related, key=distance, default=None)
    return _finding(nearest, tools, proved) if nearest else None


def _finding(reading: Reading, tools: set[str], proved: dict[Guarantee, bool]) -> dict[str, Any]:
    rule = reading.rule
    named = set(rule.tools)
    return {
        "name": rule.name,
        "version": rule.version,
        "reason": rule.reason,
        "clauses": [
            {"sentence": each.sentence, "text": each.text, "proved": proved[each]}
            for each in reading.guarantees
        ],
        # What an approve rule does not cover, or what a deny rule is about.
        "tools": sorted(tools - named if rule.action == Action.APPROVE else tools & named),
        "idle_lists": [each.name for each in reading.idle_lists],
    }
