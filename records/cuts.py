"""What stands in for a value that is too long to give: the start of its JSON, and its size.

No real argument or answer looks like one, since `wire` wraps a dict that has a key with a `$`.
"""

from typing import Any

from clauz3._types import wire


def cut(start: str, size: int) -> dict[str, Any]:
    return {"$cut": {"start": start, "bytes": size}}


def is_cut(data: Any) -> bool:
    return isinstance(data, dict) and "$cut" in data


def within(data: Any, most: int) -> Any:
    """The data, or a cut if its JSON is longer than that."""
    if is_cut(data):
        return cut(data["$cut"]["start"][:most], data["$cut"]["bytes"])
    text = wire.dumps(data)
    return data if len(text) <= most else cut(text[:most], len(text))


def has_cut(call: dict[str, Any]) -> bool:
    return is_cut(call["arguments"]) or is_cut(call["answer"])


def left_out(run: dict[str, Any]) -> int:
    """How many of a run's calls its JSON lacks. An earlier release gave them all, and no counts."""
    counts = run.get("call_counts")
    return int(counts["total"]) - len(run["calls"]) if counts else 0


def is_shortened(run: dict[str, Any]) -> bool:
    return left_out(run) > 0 or any(map(has_cut, run["calls"]))
