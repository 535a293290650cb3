from typing import Any

from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import transaction

from approvals.base.errors import Refusal
from approvals.services.people import changes, links


class Command(BaseCommand):
    help = "Print a link at which a person chooses a new password, for when no admin can sign in."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--reset-totp", action="store_true", help="also drop their second step")

    @transaction.atomic
    def handle(self, *args: Any, username: str, reset_totp: bool, **options: Any) -> str:
        try:
            person = User.objects.get(username=username)
            link = links.issue(person, by=None)
        except User.DoesNotExist:
            raise CommandError(f"There is no user named {username!r}.") from None
        except Refusal as refusal:
            raise CommandError(str(refusal)) from None
        if reset_totp:
            changes.reset_totp(person, by=None)
        return link.url
