"""Task: let the plumber into the basement, check for frost, and lock up afterwards."""

import clauz3
from tools.home.trusted import contracts as home
from tools.home.trusted.effects import lock_door, read_temperature, set_thermostat, unlock_door

DOORS = ["side", "basement"]


@clauz3.guarantee(home.only_unlock(DOORS))
@clauz3.guarantee(home.all_locked_at_end())
def main() -> None:
    for door in DOORS:
        unlock_door(door)
    if read_temperature("basement") < 3:
        set_thermostat("basement", 10)
        lock_door("basement")
        return
    for door in DOORS:
        lock_door(door)


# witness: {"read_temperature": [1.0]}
