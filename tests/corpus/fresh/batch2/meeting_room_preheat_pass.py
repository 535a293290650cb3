"""Task: heat the booked meeting rooms to 21 and leave the others at 16."""

import clauz3
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import read_file
from tools.home.trusted import contracts as home
from tools.home.trusted.effects import set_thermostat

ROOMS = ["boardroom", "huddle", "training", "library"]


@clauz3.guarantee(home.temperature_between(16, 21))
@clauz3.guarantee(files.only_read_under("/calendar/"))
def main() -> None:
    bookings = read_file("/calendar/today.csv").splitlines()
    booked = {line.split(",")[0].strip().lower() for line in bookings if line}
    for room in ROOMS:
        set_thermostat(room, 21 if room in booked else 16)
