"""Checking a list against its limits and against the rules that use it."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from approvals.base.errors import Invalid
from approvals.base.layers import catalogue
from approvals.base.sql import locks
from approvals.governance import dependents, uploads
from approvals.governance.definitions import Definition
from approvals.governance.rules import named_lists, resolving
from approvals.models import NamedList, Rule
from clauz3._contracts.guarantees import BadGuarantee
from clauz3._contracts.json_form import Entries, guarantee_of

MOST_ENTRIES = 50_000


def check(common: Mapping[str, Any], entries: list[str]) -> NamedList:
    """Validate a list, and return it unsaved. Raises a `Refusal`."""
    named = NamedList(**Definition.checked(common), entries=entries)
    if len(entries) > MOST_ENTRIES:
        problem = f"These are {len(entries):,} entries, and the limit is {MOST_ENTRIES:,}."
        raise Invalid({"text": problem})
    uploads.checked("\n".join(entries))  # it must fit in the editor's text box
    if broken := list(_breakages(named)):
        raise Invalid({"text": " ".join(broken)})
    return named


@transaction.atomic
def save(
    common: Mapping[str, Any], entries: list[str], by: User, *, replacing: int | None
) -> NamedList:
    locks.change_governance()  # so that no rule starts to use the list after the check
    return named_lists.save(check(common, entries), by, replacing=replacing)


def _breakages(named: NamedList) -> Iterator[str]:
    """A message for each rule that this change would break. Rules already broken are skipped."""
    changed = {named.name: Entries.of(named.entries)}
    for each in resolving.read(rule for rule in dependents.of(named) if isinstance(rule, Rule)):
        lists = {name: named_lists.entries(used) for name, used in each.lists.items()} | changed
        try:
            for clause in () if each.problems else each.rule.clauses:
                if not guarantee_of(clause, catalogue(), lists).clauses:
                    raise BadGuarantee(f"{clause['contract']} would promise nothing")
        except BadGuarantee as error:
            yield f'This would break the rule "{each.rule.name}": {error}.'
