"""Saving and deleting rules, lists and budgets. Each change is a numbered, audited revision."""

from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from approvals.base.audit import log
from approvals.base.errors import Conflict
from approvals.base.sql import locks
from approvals.governance import dependents
from approvals.models import Revision, Versioned
from clauz3._types import wire
from records.hashing import hash_text

V = TypeVar("V", bound=Versioned)


@transaction.atomic
def save(new: V, by: User, *, replacing: int | None) -> V:
    """Save a validated object. `replacing` is the version that was edited, or None if new."""
    old = _current(type(new), new.name, replacing)
    if old is not None and wire.dumps(old.definition) == wire.dumps(new.definition):
        return old
    new.pk, new.updated_at = old and old.pk, timezone.now()
    new._state.adding = old is None
    new.version = _revise(new, new.definition, by, "changed" if old else "created")
    new.save()
    return new


@transaction.atomic
def delete(doomed: Versioned, by: User) -> None:
    _current(type(doomed), doomed.name, doomed.version)
    dependents.require_none(doomed)
    _revise(doomed, None, by, "deleted")
    doomed.delete()


@transaction.atomic
def switch(thing: V, by: User, *, on: bool) -> V:
    """This checks nothing, so that even a broken rule can be switched off."""
    thing.enabled = on
    return save(thing, by, replacing=thing.version)


def history(kind: type[Versioned], name: str) -> QuerySet[Revision]:
    """Its revisions, newest first."""
    return Revision.objects.filter(kind=kind.KIND, name=name)


def stale(kind: type[Versioned], name: str, what: str = "changed") -> Conflict:
    return Conflict("stale", f'Someone {what} the {kind.KIND} "{name}" meanwhile. Reload it.')


def _current(kind: type[V], name: str, expected: int | None) -> V | None:
    locks.change_governance()  # serialises changes, even for a new name, which has no row to lock
    found = kind._default_manager.filter(name=name).first()
    if found is not None and expected is None:
        raise Conflict("name-taken", f'There is already a {kind.KIND} called "{name}".')
    if (found and found.version) != expected:
        raise stale(kind, name, "changed" if found else "deleted")
    return found


def _revise(thing: Versioned, definition: dict[str, Any] | None, by: User, verb: str) -> int:
    versions = history(type(thing), thing.name).values_list("version", flat=True)
    version = (versions.first() or 0) + 1
    Revision.objects.create(
        kind=thing.KIND, name=thing.name, version=version, definition=definition, author=by
    )
    content = {"version": version, "definition_hash": hash_text(wire.dumps(definition))}
    if definition and "entries" not in definition:  # lists are long, and hold personal data
        content["definition"] = definition
    log.record(f"{thing.KIND}.{verb}", by, f"{thing.KIND}:{thing.name}", **content)
    return version
