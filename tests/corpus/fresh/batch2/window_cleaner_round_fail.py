"""Task: open the balcony doors for the window cleaner, then lock them all again."""

import clauz3
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email
from tools.home.trusted import contracts as home
from tools.home.trusted.effects import list_doors, lock_door, unlock_door


@clauz3.guarantee(home.all_locked_at_end())
@clauz3.guarantee(emails.at_most(1))
def main() -> None:
    for door in list_doors():
        if door.startswith("balcony"):
            unlock_door(door)
    send_email("window-cleaner@example.com", "The balcony doors are open.")
    for door in list_doors():
        lock_door(door)


# witness: {"list_doors": [["front", "balcony-east"], ["front"]]}
