"""Compares rules with each other, and a rule with its last version. This decides no request.

Whatever is said here was proved, or shown by an example. If neither, nothing is said.
"""

import time
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from approvals.base import dispatch
from approvals.base.layers import catalogue
from approvals.governance import versions
from approvals.governance.rules import named_lists, resolving
from approvals.governance.rules.resolving import ResolvedRule
from approvals.models import Action, Rule, RuleAnalysis
from clauz3._contracts.json_form import PlainClause
from clauz3._layers.catalogue import GENERAL, Contract
from prover import supervised
from records.hashing import hash_text

_SLICE_SECONDS = 1.0
_MOST_TOOLS = 50  # of one rule, beyond which they are not looked at one by one
_CHANGES = {
    (True, True): "same",
    (True, False): "less",
    (False, True): "more",
    (False, False): "both",
}


@transaction.atomic
def current() -> RuleAnalysis:
    """That of the rules in force. A worker is asked for it if there is none yet."""
    rules = _sound_rules()
    layers = "".join(layer.source_digest for layer in catalogue().layers.values())
    key = hash_text(resolving.fingerprint(rules) + layers)
    found, is_new = RuleAnalysis.objects.get_or_create(key=key)
    if is_new:
        RuleAnalysis.objects.exclude(key=key).delete()
        dispatch.send_on_commit(dispatch.ANALYSE, found.pk)
    return found


def advance(analysis: RuleAnalysis) -> None:
    """About a second of the work, so that real proofs are not held up."""
    rules, deadline = _sound_rules(), time.monotonic() + _SLICE_SECONDS
    for resolved in (each for each in rules if each.rule.name not in analysis.findings):
        if time.monotonic() > deadline:
            return
        others = [each for each in rules if each is not resolved]
        analysis.findings[resolved.rule.name] = findings(resolved, others, _last_version(resolved))
    analysis.finished_at = timezone.now()


def findings(
    resolved: ResolvedRule, others: Sequence[ResolvedRule], before: ResolvedRule | None
) -> dict[str, Any]:
    """`change` is what it allows beside `before`: "more", "less", "same", "both" or None."""
    if resolved.problems:
        return {"notes": [], "change": None}
    usable = [each for each in others if not each.problems and not each.idle_lists]
    notes = [*_impossible(resolved)] or [*_beaten(resolved, usable), *_redundant(resolved, usable)]
    return {"notes": notes, "change": before and _change(before, resolved)}


def _sound_rules() -> list[ResolvedRule]:
    return [each for each in resolving.in_force() if not each.problems]


def _last_version(resolved: ResolvedRule) -> ResolvedRule | None:
    rule = resolved.rule
    last = versions.history(Rule, rule.name).filter(version__lt=rule.version).first()
    if last is None or last.definition is None:
        return None
    return resolving.read([rule_from(last.definition)])[0]


def rule_from(definition: dict[str, Any]) -> Rule:
    expiry = definition.get("expires_at")
    return Rule(**definition | {"expires_at": expiry and datetime.fromisoformat(expiry)})


def _change(old: ResolvedRule, new: ResolvedRule) -> str | None:
    comparable = old.rule.action == new.rule.action and old.rule.status == new.rule.status
    if old.problems or old.idle_lists or new.idle_lists or not comparable:
        return None
    narrower, wider = _covers(old, new), _covers(new, old)
    if narrower is None or wider is None:
        return None
    # A deny rule that decides less allows more.
    approves = new.rule.action == Action.APPROVE
    return _CHANGES[(narrower, wider) if approves else (wider, narrower)]


def _covers(outer: ResolvedRule, inner: ResolvedRule) -> bool | None:
    """Whether `outer` decides all that `inner` does, in the same way. None if that is not known."""
    big, small = outer.rule, inner.rule
    if small.action == Action.APPROVE:
        if not _has_agents(big, small) or (small.partway_ok and not big.partway_ok):
            return False
        if not _in_scope(big, small):  # a program that only names such a tool tells them apart
            return False
        return _entails(inner, outer.rule.clauses, small.tools, outer)
    if not _in_scope(big, small):
        # One with no tools and one with all that its clauses are about may deny just the same.
        return False if not small.clauses or not _has_agents(big, small) else None
    if not big.clauses or not small.clauses:  # with no clauses, it bans its tools outright
        return not big.clauses
    return _entails(outer, small.clauses, None, inner)


def _in_scope(big: Rule, small: Rule) -> bool:
    any_tool = big.action == Action.DENY and not big.tools
    has_tools = any_tool or (bool(small.tools) and set(small.tools) <= set(big.tools))
    return has_tools and _has_agents(big, small)


def _has_agents(big: Rule, small: Rule) -> bool:
    """For all of those that `small` is for, and for as long."""
    lasts = not big.expires_at or (small.expires_at and small.expires_at <= big.expires_at)
    everyone = not big.agents or (small.agents and set(small.agents) <= set(big.agents))
    return bool(lasts and everyone)


def _entails(
    given: ResolvedRule,
    goals: Sequence[PlainClause],
    tools: Sequence[str] | None,
    other: ResolvedRule | None = None,
    also: Sequence[PlainClause] = (),
) -> bool | None:
    named = given.lists | (other.lists if other else {})
    lists = {name: named_lists.entries(each) for name, each in named.items()}
    return supervised.entails([*given.rule.clauses, *also], goals, tools, catalogue(), lists)


def _never_calls(
    resolved: ResolvedRule, tools: Sequence[str], other: ResolvedRule | None = None
) -> bool | None:
    """Whether no call of these tools keeps the clauses of this rule, and those of the other."""
    never = catalogue().modules[GENERAL]["never"]
    assert isinstance(never, Contract)
    goals = [{"contract": never.id, "args": {"tool": each}} for each in tools]
    return _entails(resolved, goals, tools, other, other.rule.clauses if other else ())


def _impossible(resolved: ResolvedRule) -> Iterator[str]:
    rule = resolved.rule
    if rule.clauses and 0 < len(rule.tools) <= _MOST_TOOLS and _never_calls(resolved, rule.tools):
        outcome = "approves only programs that call none of them"
        outcome = (
            outcome if rule.action == Action.APPROVE else "denies every program that calls one"
        )
        yield f"No call of its tools can keep to its clauses, so it {outcome}."


def _beaten(resolved: ResolvedRule, others: Sequence[ResolvedRule]) -> Iterator[str]:
    rule = resolved.rule
    if rule.action != Action.APPROVE or len(rule.tools) > _MOST_TOOLS:
        return
    denying = [e for e in others if e.rule.action == Action.DENY and _has_agents(e.rule, rule)]
    winners: dict[str, None] = {}
    for tool in rule.tools:
        about = (each for each in denying if not each.rule.tools or tool in each.rule.tools)
        bans = (e for e in about if not e.rule.clauses or _never_calls(resolved, [tool], e))
        if (winner := next(bans, None)) is None:
            return
        winners[f'"{winner.rule.name}"'] = None
    yield f"It never approves a call: whatever it allows is denied by {' or '.join(winners)}."


def _redundant(resolved: ResolvedRule, others: Sequence[ResolvedRule]) -> Iterator[str]:
    for other in others:
        is_alike = other.rule.action == resolved.rule.action and _in_scope(
            other.rule, resolved.rule
        )
        if is_alike and _covers(other, resolved):
            verb = "approves" if other.rule.action == Action.APPROVE else "denies"
            yield f'It is redundant: "{other.rule.name}" {verb} all that it does.'
            return
