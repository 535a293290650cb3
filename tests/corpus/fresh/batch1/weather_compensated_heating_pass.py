"""Task: set the radiators from the outdoor temperature, between 17 and 23 degrees."""

import math

import clauz3
from tools.home.trusted import contracts as home
from tools.home.trusted.effects import read_temperature, set_thermostat


def clamp(value: int, low: int, high: int) -> int:
    return max(low, min(high, value))


@clauz3.guarantee(home.temperature_between(17, 23))
def main() -> None:
    outside = read_temperature("outside")
    base = math.ceil(21 - 0.15 * outside)
    for zone, offset in {"living": 1, "kitchen": 0, "bedroom": -2}.items():
        set_thermostat(zone, clamp(base + offset, 17, 23))
