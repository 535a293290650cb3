"""Describes a budget in words."""

from collections.abc import Mapping
from typing import Any

from approvals.models.budgets import BOUNDLESS
from approvals.web.pages.calls import naming
from approvals.web.pages.tool_names import tools_in_words
from clauz3._contracts.sentences import Part, in_words

UNITS = {86400: "day", 3600: "hour", 60: "minute", 1: "second"}


def sentence(definition: Mapping[str, Any]) -> list[Part]:
    agents, cap = definition["agents"], definition["cap"]
    who: list[Part]
    if not agents:
        who = [{"text": "All agents together" if definition["shared"] else "Each agent"}]
    else:
        how = "" if len(agents) == 1 else " together" if definition["shared"] else " each"
        who = [*in_words(agents, "and"), {"text": how}]
    what: list[Part]
    if definition["sum"]:
        what = [{"text": " may use a total "}, {"value": definition["sum"]}]
        what += [{"text": f" of at most {amount(cap, unit_of(definition))} in calls to "}]
    else:
        what = [{"text": f" may make at most {cap:,} call{'s' * (cap != 1)} to "}]
    window = duration(definition["window_seconds"]).removeprefix("1 ")
    return [
        *who,
        *what,
        *tools_in_words(definition["tools"], "and"),
        {"text": f" in any {window}."},
    ]


def in_units(seconds: int) -> tuple[int, int]:
    """(count, unit in seconds), for the largest unit that divides `seconds` exactly."""
    unit = next(each for each in UNITS if seconds % each == 0)
    return seconds // unit, unit


def duration(seconds: int) -> str:
    if seconds == 86400:
        return "24 hours"  # "any day" would suggest a calendar day
    count, unit = in_units(seconds)
    return f"{count:,} {UNITS[unit]}{'s' * (count != 1)}"


def unit_of(definition: Mapping[str, Any]) -> str:
    """That of what it adds up, if its tools agree on one."""
    units = {naming.naming(tool).unit(definition["sum"]) for tool in definition["tools"]}
    return units.pop() if len(units) == 1 else ""


def amount(number: int | None, unit: str = "") -> str:
    if number is None or number >= BOUNDLESS:
        return "no limit"
    return naming.amount(number, unit) if unit else f"{number:,}"
