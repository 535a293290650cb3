"""Task: raise the new floor's heating two degrees at a time, up to 24, stopping once the room is warm."""

import clauz3
from tools.home.trusted import contracts as home
from tools.home.trusted.effects import read_temperature, set_thermostat


@clauz3.guarantee(home.temperature_between(12, 24))
def main() -> None:
    target = max(12, int(read_temperature("floor")))
    while target <= 24:
        set_thermostat("floor", target)
        if read_temperature("extension") >= 20.5:
            break
        target += 2
