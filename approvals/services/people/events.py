"""Writes audit events about people."""

from django.contrib.auth.models import User

from approvals.base.audit import log


def subject(person: User) -> str:
    return f"person:{person.username}"


def record(what: str, by: User | None, person: User, /, **content: object) -> None:
    log.record(f"person.{what}", by, subject(person), **content)
