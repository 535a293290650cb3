from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import transaction

from approvals.models import Agent
from approvals.services.agents import tokens


class Command(BaseCommand):
    help = "Create an agent, and print its token. The token cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--owner", required=True, help="the user who answers for it")
        parser.add_argument("--scope", action="append", default=[], help="one for the gateway")

    @transaction.atomic
    def handle(self, *args: Any, name: str, owner: str, scope: list[str], **options: Any) -> str:
        try:
            agent = Agent(
                name=name, owner=User.objects.get(username=owner), scopes=sorted(set(scope))
            )
            agent.full_clean(exclude=["scopes"])
        except User.DoesNotExist:
            raise CommandError(f"There is no user named {owner!r}.") from None
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        tokens.save_agent(agent, by=None)
        return tokens.issue(agent, by=None)[1]
