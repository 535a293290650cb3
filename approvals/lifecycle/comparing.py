"""Whether a program's new proof promises everything that its old proof promised."""

from collections.abc import Mapping
from typing import Any

from clauz3._layers.catalogue import Catalogue
from clauz3._types import wire
from runner.worst_case import holds, limits_of

Json = Mapping[str, Any]


def covers(old: Json, new: Json, catalogue: Catalogue) -> bool:
    """Both proofs must be accepted. The new one may promise more. If unsure, returns False."""
    before = {entry["tool"]: entry for entry in old["worst_case"]}
    return (
        set(new["tools"]) <= set(old["tools"])
        and all(
            any(_keeps_guarantee(was, now) for now in new["guarantees"])
            for was in old["guarantees"]
        )
        and old.get("steps") in (None, new.get("steps"))
        and all(any(_covers_stop(was, now) for was in old.get("stops", ())) for now in new["stops"])
        and all(_covers_flows(old.get(key), new.get(key)) for key in ("flows", "input_flows"))
        and all(
            now["tool"] in before and _within(before[now["tool"]], now, catalogue)
            for now in new["worst_case"]
        )
    )


def _keeps_guarantee(old: Json, new: Json) -> bool:
    """Whether it is the same guarantee, and not newly weakened to hold only when the run ends."""
    same = all(wire.dumps(old[key]) == wire.dumps(new[key]) for key in ("contract", "args"))
    return same and all(old[key] or not new[key] for key in ("at_exit", "falling"))


def _covers_stop(old: Json, new: Json) -> bool:
    """Whether the old stop covers the new: same line, and `after_change` not newly true."""
    return bool(old["line"] == new["line"] and (old["after_change"] or not new["after_change"]))


def _covers_flows(old: list[Json] | None, new: list[Json] | None) -> bool:
    """Whether nothing flows anywhere new. If the old flows were not known, none was promised."""
    before = {(each["tool"], each["argument"]): each["sources"] for each in old or ()}
    return old is None or all(
        any(_covers_source(was, now) for was in before.get((flow["tool"], flow["argument"]), ()))
        for flow in new or ()
        for now in flow["sources"]
    )


def _covers_source(old: Json, new: Json) -> bool:
    if old["tool"] != new["tool"] or (new["made_from"] and not old["made_from"]):
        return False
    if old["whole"]:
        return old["rows"] in (None, new["rows"])
    no_more = not new["whole"] and set(new["fields"]) <= set(old["fields"])
    return no_more and old["rows"] == new["rows"]


def _within(old: Json, new: Json, catalogue: Catalogue) -> bool:
    """Whether one tool's new worst case is within its old one."""
    if new["calls"] == 0:
        return True
    numbers = [(old["calls"], new["calls"])]
    numbers += [(most, new["totals"].get(name)) for name, most in old["totals"].items()]
    arguments = {each["name"]: limits_of(each, catalogue) for each in new["arguments"]}
    return all(was is None or holds("max", now, was) for was, now in numbers) and all(
        _implies(arguments.get(each["name"], {}), key, limit)
        for each in old["arguments"]
        for key, limit in limits_of(each, catalogue).items()
    )


def _implies(limits: Json, key: str, limit: Any) -> bool:
    """Whether every value within `limits` is also within the one limit `key`."""
    if key == "column":
        return bool(limits.get(key) == limit)
    if "values" in limits:
        return all(holds(key, each, limit) for each in limits["values"])
    # Test the new limit as if it were a value: a lower `max` or a longer `prefix` passes.
    return key in limits and holds(key, limits[key], limit)
