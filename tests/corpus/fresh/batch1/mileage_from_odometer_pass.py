"""Task: reimburse the driver $2 a mile from the odometer log, up to $400."""

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import pay
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import read_file

RATE = 2
CAP = 400


@clauz3.guarantee(bank.only_payees(["driver"]))
@clauz3.guarantee(bank.max_spend(CAP))
@clauz3.guarantee(files.only_read_under("/fleet/"))
def main() -> None:
    readings = {}
    for line in read_file("/fleet/odometer.txt").splitlines():
        key, _, value = line.partition("=")
        try:
            readings[key.strip()] = int(value)
        except ValueError:
            continue
    if "start" not in readings or "end" not in readings:
        return
    miles = readings["end"] - readings["start"]
    if miles > 0:
        pay("operations", "driver", min(miles * RATE, CAP))
