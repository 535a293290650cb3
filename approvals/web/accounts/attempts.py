"""Creates the cache table where allauth counts failed sign-ins, so that all processes share it."""

from typing import Any

from django.core.management import call_command


def create_table(using: str, **_: Any) -> None:
    call_command("createcachetable", database=using, verbosity=0)
