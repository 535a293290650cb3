from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError

from approvals.base import signing


class Command(BaseCommand):
    help = "Sign with a new key from now on. What the old keys signed still verifies."

    def handle(self, *args: Any, **options: Any) -> str:
        try:
            return (
                f"The signing key is now {signing.rotate().kid}. Back it up, with its .jwks file."
            )
        except (ImproperlyConfigured, OSError) as error:
            raise CommandError(error) from error
