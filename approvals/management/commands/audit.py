import json
from typing import Any

from django.core.management import BaseCommand, CommandParser

from approvals.base.audit import log
from approvals.base.signing import public_keys, signing_key
from approvals.services.audit.exporting import signed_export
from records.export import Checkpoint
from records.keys import to_jwks


class Command(BaseCommand):
    help = "Print the audit log's export, a signed checkpoint of its end, or the public keys."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("what", choices=["export", "checkpoint", "keys"])

    def handle(self, *args: Any, what: str, **options: Any) -> None:
        if what == "export":
            for lines in signed_export():
                self.stdout.write(lines)
        elif what == "checkpoint":
            self.stdout.write(Checkpoint.at(log.head()).sign(signing_key()))
        else:
            self.stdout.write(json.dumps(to_jwks(public_keys())))
