"""Task: carry out the safe commands in the dictated note: lock a door, or make a room warm or cool."""

import clauz3
from tools.files.trusted.effects import read_file
from tools.home.trusted import contracts as home
from tools.home.trusted.effects import list_doors, lock_door, set_thermostat


@clauz3.guarantee(home.only_unlock([]))
@clauz3.guarantee(home.all_locked_at_end())
@clauz3.guarantee(home.temperature_between(17, 22))
def main() -> None:
    doors = list_doors()
    for line in read_file("/home/dictated.txt").lower().splitlines():
        match line.split():
            case ["lock", door] if door in doors:
                lock_door(door)
            case ["warm", zone]:
                set_thermostat(zone, 22)
            case ["cool", zone]:
                set_thermostat(zone, 17)
            case _:
                continue
