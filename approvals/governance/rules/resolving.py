"""Resolves a rule's clauses into guarantees, against the current layers and lists."""

import difflib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from approvals.base import governed
from approvals.base.layers import catalogue
from approvals.governance.rules import named_lists
from approvals.models import Action, NamedList, Rule
from clauz3._contracts.guarantees import BadGuarantee, Guarantee
from clauz3._contracts.json_form import BadArgument, contract_named, guarantee_of
from clauz3._layers.catalogue import Catalogue
from clauz3._types import wire
from records.hashing import hash_text


@dataclass
class ResolvedRule:
    rule: Rule
    lists: dict[str, NamedList]
    guarantees: list[Guarantee] = field(default_factory=list)  # one for each valid clause
    problems: dict[str, str] = field(default_factory=dict)  # by field, such as clauses.0.args.limit

    @property
    def idle_lists(self) -> list[NamedList]:
        return [each for each in self.lists.values() if each.status != "on"]

    @property
    def signed(self) -> dict[str, Any]:
        """This rule, as a receipt records it."""
        rule = self.rule
        lists = {n: {"version": e.version, "digest": e.digest} for n, e in self.lists.items()}
        names = {"name": rule.name, "version": rule.version, "action": rule.action}
        return names | {"clauses": rule.clauses, "lists": lists}


def in_force() -> list[ResolvedRule]:
    return [each for each in _enabled(catalogue()) if each.rule.status == "on"]


@governed.kept
def _enabled(for_catalogue: Catalogue) -> list[ResolvedRule]:
    return read(Rule.objects.filter(enabled=True))


def for_agent(agent: str, rules: Iterable[ResolvedRule]) -> list[ResolvedRule]:
    return [each for each in rules if not each.rule.agents or agent in each.rule.agents]


def in_force_for(agent: str) -> list[ResolvedRule]:
    return for_agent(agent, in_force())


def fingerprint(rules: Iterable[ResolvedRule]) -> str:
    """A hash that changes whenever these rules could decide a program differently."""
    versions = [
        [each.rule.name, each.rule.version, bool(each.problems)]
        + [[named.name, named.version, named.status] for named in each.lists.values()]
        for each in rules
    ]
    return hash_text(wire.dumps(versions))


def read(rules: Iterable[Rule]) -> list[ResolvedRule]:
    """Resolve these rules, which need not be saved."""
    uses = [(rule, named_lists.names_in(rule)) for rule in rules]
    lists = named_lists.by_name(name for _, names in uses for name in names)
    return [_read(rule, {n: lists[n] for n in names if n in lists}) for rule, names in uses]


def _read(rule: Rule, lists: dict[str, NamedList]) -> ResolvedRule:
    resolved = ResolvedRule(rule, lists, problems=dict(_problems_of_scope(rule)))
    entries = {name: named_lists.entries(each) for name, each in lists.items()}
    for index, clause in enumerate(rule.clauses):
        where = f"clauses.{index}.contract"
        try:
            contract_named(clause["contract"], catalogue())
            where = f"clauses.{index}.args"
            guarantee = guarantee_of(clause, catalogue(), entries)
        except BadGuarantee as error:
            suffix = f".{error.parameter}" if isinstance(error, BadArgument) else ""
            resolved.problems[where + suffix] = _as_sentence(str(error))
        else:
            resolved.guarantees.append(guarantee)
            if problem := _problem_of_clause(rule, guarantee):
                resolved.problems[f"clauses.{index}.contract"] = problem
    return resolved


def _problems_of_scope(rule: Rule) -> Iterator[tuple[str, str]]:
    tools: Mapping[str, Any] = catalogue().tools
    approves = rule.action == Action.APPROVE
    if unknown := [each for each in rule.tools if each not in tools]:
        near = difflib.get_close_matches(unknown[0], tools, 1)
        hint = f" Did you mean {near[0]}?" if near else ""
        yield "tools", f"No loaded layer has the tool {unknown[0]!a}.{hint}"
    elif not rule.tools and (approves or not rule.clauses) and not rule.draft:
        yield "tools", "Name the tools that this rule covers."
    if approves and not rule.clauses:
        yield "clauses", "An approve rule needs a clause. With none it would approve anything."
    final = [t for t in rule.tools if t in tools and tools[t].reversibility == "irreversible"]
    if approves and final and not rule.irreversible_ok and not rule.draft:
        yield "irreversible_ok", f"Confirm that it may approve what cannot be undone: {final[0]}."


def _problem_of_clause(rule: Rule, guarantee: Guarantee) -> str | None:
    name = guarantee.contract.id
    if not guarantee.clauses:
        return f"{name} promises nothing, so it cannot be a clause."
    if guarantee.at_exit:
        return f"{name} holds only if the run finishes, which an agent can prevent."
    if rule.action == Action.DENY and rule.tools and guarantee.tools.isdisjoint(rule.tools):
        return f"{name} is about none of this rule's tools, so it would not be checked."
    return None


def _as_sentence(problem: str) -> str:
    opening = problem[:1].upper() if problem.startswith("no ") else problem[:1]  # names keep case
    return opening + problem[1:] + ("" if problem.endswith((".", "?")) else ".")
