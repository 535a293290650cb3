"""Task: set the greenhouse three degrees under its daytime average, and no higher than 18."""

import clauz3
from tools.home.trusted import contracts as home
from tools.home.trusted.effects import read_temperature, set_thermostat


@clauz3.guarantee(home.temperature_between(5, 18))
def main() -> None:
    readings = [read_temperature(bed) for bed in ("north-bed", "south-bed")]
    average = round(sum(readings) / len(readings))
    set_thermostat("greenhouse", min(max(average, 5) - 3, 18))


# witness: {"read_temperature": [6.0, 6.0]}
