"""Task: open the garage for the grocery delivery if nobody is in, log it, and lock up again."""

import clauz3
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email
from tools.home.trusted import contracts as home
from tools.home.trusted.effects import lock_door, read_temperature, someone_home, unlock_door


@clauz3.guarantee(home.only_unlock(["garage"]))
@clauz3.guarantee(home.all_locked_at_end())
@clauz3.guarantee(emails.only(["household@example.com"]))
def main() -> None:
    if someone_home():
        send_email("household@example.com", "Groceries are at the front door.")
        return
    unlock_door("garage")
    try:
        temperature = read_temperature("garage")
        note = " Put the milk away soon." if temperature > 8 else ""
        send_email("household@example.com", f"Groceries are in the garage ({temperature:.1f} C).{note}")
    finally:
        lock_door("garage")
