"""Rules to and from a JSON file, for review in git. An import is all or nothing."""

import json
from dataclasses import dataclass, field
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from approvals.base import strict_json
from approvals.base.errors import Conflict, Invalid
from approvals.base.sql import locks
from approvals.governance import versions
from approvals.governance.rules import editing, policy_file
from approvals.models import Rule
from records.fences import unfenced
from records.hashing import hash_text

FORMAT, VERSION = "clauz3-rules", 1
_ADDED_FIELDS = {"partway_ok": False}  # defaults for fields that older exports lack


@dataclass(frozen=True)
class Change:
    rule: Rule
    saved: Rule | None

    @property
    def differences(self) -> list[tuple[str, str | None, str]]:
        """Each field that the import would change, as it reads before and after."""
        before, after = self.saved.definition if self.saved else {}, self.rule.definition
        return [
            (key, _in_words(key, before[key]) if before else None, _in_words(key, new))
            for key, new in after.items()
            if key != "name" and (not before or _json(new) != _json(before[key]))
        ]


@dataclass
class Plan:
    from_policy: bool
    changes: list[Change] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)  # saved but not in the file; these are kept

    @property
    def digest(self) -> str:
        steps = [[each.rule.definition, each.saved and each.saved.version] for each in self.changes]
        return hash_text(json.dumps(steps))


def export() -> str:
    rules = sorted(Rule.objects.all(), key=lambda rule: rule.name)  # databases differ in sort order
    document = {"format": FORMAT, "version": VERSION, "rules": [rule.definition for rule in rules]}
    return json.dumps(document, indent=2) + "\n"  # ASCII, so that a diff hides no character


def plan(text: str) -> Plan:
    """What importing would do. Raises a `Refusal`; an `Invalid` names every wrong field."""
    document = strict_json.read_object(unfenced(text, "json").encode(), "The file")
    made = Plan(from_policy=policy_file.recognises(document))
    problems = policy_file.problems_of(document) if made.from_policy else _problems_of(document)
    if not isinstance(document.get("rules"), list):
        problems["rules"] = "The file must have a list of rules."
    if problems:
        raise Invalid(problems)

    saved = {rule.name: rule for rule in Rule.objects.all()}
    seen = set()
    for index, given in enumerate(document["rules"]):
        if not isinstance(given, dict):
            problems[f"rules.{index}"] = "A rule must be a JSON object."
            continue
        try:
            same = saved.get(str(given.get("name")).strip())
            if made.from_policy:
                rule = policy_file.draft(given, document.get("imports", {}), same)
            elif same and _json(same.definition) == _json(_ADDED_FIELDS | given):
                rule = same  # not validated, so that an unchanged broken rule blocks no import
            else:
                rule = editing.check(given)
        except Invalid as error:
            named = f" ({given['name'][:100]})" if isinstance(given.get("name"), str) else ""
            problems |= {f"rules.{index}.{at}{named}": why for at, why in error.problems.items()}
            continue
        if rule.name in seen:
            problems[f"rules.{index}.name"] = f'The file has two rules called "{rule.name}".'
        seen.add(rule.name)
        if (change := Change(rule, saved.get(rule.name))).differences:
            made.changes.append(change)
        else:
            made.unchanged.append(rule.name)
    if problems:
        raise Invalid(problems)
    made.absent = sorted(saved.keys() - seen)
    return made


@transaction.atomic
def apply(text: str, by: User, *, previewed: str) -> Plan:
    """`previewed` is the digest of the plan that the admin saw."""
    locks.change_governance()
    made = plan(text)
    if made.digest != previewed:
        raise Conflict("stale", "The text or the saved rules changed since the preview.")
    for each in made.changes:
        versions.save(each.rule, by, replacing=each.saved.version if each.saved else None)
    return made


def _problems_of(document: dict[str, Any]) -> dict[str, str]:
    if document.get("format") != FORMAT:
        return {"format": f'This must be "{FORMAT}", unless the file is a ClauZ3 policy.'}
    if _json(document.get("version")) != _json(VERSION):
        return {"version": f"This service reads version {VERSION} of the format."}
    unknown = sorted(document.keys() - {"format", "version", "rules"})
    return dict.fromkeys(unknown, "Unknown field. Known: format, version, rules.")


def _in_words(field: str, value: Any) -> str:
    """An empty list of agents or tools is the widest, which `[]` does not suggest."""
    widest = {"agents": "every agent", "tools": "every tool"}
    return widest[field] if field in widest and not value else _json(value)


def _json(value: Any) -> str:
    """Values are compared as JSON text, because in Python 1 == 1.0 == True."""
    return json.dumps(value, sort_keys=True, ensure_ascii=False)
