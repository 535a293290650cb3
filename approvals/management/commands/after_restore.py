from typing import Any

from django.core.management import BaseCommand

from approvals.lifecycle.recovery import end_open_requests


class Command(BaseCommand):
    help = "End the requests that a restored backup shows as open, since they may have run since."

    def handle(self, *args: Any, **options: Any) -> str:
        return f"Open requests ended: {end_open_requests()}."
