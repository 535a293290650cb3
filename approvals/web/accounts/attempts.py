"""Where allauth counts attempts: in the database, so that a lock-out holds in every process."""

from typing import Any

from django.core.management import call_command


def create_table(using: str, **_: Any) -> None:
    call_command("createcachetable", database=using, verbosity=0)
