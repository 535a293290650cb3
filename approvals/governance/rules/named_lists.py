"""Reads and saves named lists."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from django.contrib.auth.models import User

from approvals.governance import versions
from approvals.models import NamedList, Rule
from clauz3._contracts.json_form import Entries, lists_in


def save(named: NamedList, by: User, *, replacing: int | None) -> NamedList:
    named.size, named.digest = len(named.entries), Entries.of(named.entries).digest
    return versions.save(named, by, replacing=replacing)


def names_in(rule: Rule) -> list[str]:
    return sorted({name for clause in rule.clauses for name in lists_in(clause)})


def by_name(names: Iterable[str]) -> dict[str, NamedList]:
    """Load lists by name, without their entries. `entries` loads and caches those."""
    return NamedList.objects.defer("entries").in_bulk(set(names), field_name="name")


def entries(named: NamedList) -> Entries:
    return _entries(named.name, named.version, named.digest)


def signed_for(rules: list[dict[str, Any]]) -> list[tuple[str, ...]]:
    """The entries of each list that a receipt's rules name, at the version that was signed."""
    named = {
        (name, each["version"], each["digest"])
        for rule in rules
        for name, each in rule["lists"].items()
    }
    return [_entries(*each).items for each in named]


@lru_cache(maxsize=64)
def _entries(name: str, version: int, digest: str) -> Entries:
    return Entries.of(versions.history(NamedList, name).get(version=version).definition["entries"])
