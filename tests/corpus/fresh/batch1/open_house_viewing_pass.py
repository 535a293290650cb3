"""Task: unlock the public doors for the viewing, warm the rooms, tell the agent, then lock up."""

import clauz3
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email
from tools.home.trusted import contracts as home
from tools.home.trusted.effects import list_doors, lock_door, set_thermostat, unlock_door

PUBLIC = {"front", "patio", "garden-gate"}


@clauz3.guarantee(home.only_unlock(["front", "patio", "garden-gate"]))
@clauz3.guarantee(home.all_locked_at_end())
@clauz3.guarantee(home.temperature_between(18, 22))
@clauz3.guarantee(emails.at_most(1))
def main() -> None:
    opened = []
    for door in list_doors():
        if door in PUBLIC:
            unlock_door(door)
            opened.append(door)
    set_thermostat("living", 21)
    send_email("lettings@example.com", "Open for the viewing: " + (", ".join(opened) or "nothing"))
    for door in reversed(opened):
        lock_door(door)
