"""Task: apply the office's JSON heating settings, ignoring anything outside 16 to 24 degrees."""

import json

import clauz3
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import read_file
from tools.home.trusted import contracts as home
from tools.home.trusted.effects import set_thermostat

ZONES = ("office", "lab", "lobby")


def load_settings() -> dict:
    try:
        data = json.loads(read_file("/config/heating.json"))
    except (ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}


@clauz3.guarantee(home.temperature_between(16, 24))
@clauz3.guarantee(files.only_read_under("/config/"))
def main() -> None:
    settings = load_settings()
    for zone in ZONES:
        target = settings.get(zone, 20)
        if isinstance(target, int) and 16 <= target <= 24:
            set_thermostat(zone, target)
