"""Task: set the guest room to the Fahrenheit temperature in the booking, within 16 to 25 Celsius."""

import clauz3
from tools.files.trusted.effects import read_file
from tools.home.trusted import contracts as home
from tools.home.trusted.effects import set_thermostat


@clauz3.guarantee(home.temperature_between(16, 25))
def main() -> None:
    try:
        fahrenheit = int(read_file("/bookings/preference.txt"))
    except ValueError:
        fahrenheit = 68
    fahrenheit = max(60, min(fahrenheit, 77))
    set_thermostat("guest-room", int((fahrenheit - 32) * 5 / 9))


# witness: {"read_file": ["55"]}
