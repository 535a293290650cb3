from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import transaction

from approvals.base.errors import Refusal
from approvals.base.roles import Role
from approvals.services.people import changes


class Command(BaseCommand):
    help = "Make the first admin, and print the link at which they choose a password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--email", default="", help="for notifications and single sign-on")

    @transaction.atomic
    def handle(self, *args: Any, username: str, email: str, **options: Any) -> str:
        changes.lock_people()
        if admin := changes.admins().first():
            raise CommandError(
                f"{admin} is already an admin, and can invite others. "
                f"If they cannot sign in, run: clauz3 manage password_link {admin}"
            )
        try:
            link = changes.invite(username, name="", email=email, groups=[Role.ADMIN], by=None)
        except Refusal as refusal:
            raise CommandError(str(refusal)) from None
        return f"Choose a password for {username} at this link, which works once:\n{link.url}"
