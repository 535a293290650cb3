"""Where a bounded program may stop, for people to read."""

from itertools import groupby
from typing import Any

from approvals.models import Request
from approvals.web.pages.request.source import lines_of

_MOST_NAMED = 12  # lines in one sentence


def places(request: Request) -> list[dict[str, Any]]:
    """One for each line that may stop it, with that line's source and the prover's reasons."""
    source = dict(enumerate(lines_of(request.program), 1))
    found = []
    for line, group in groupby(request.stops, lambda each: each["line"]):
        stops = list(group)
        found.append(
            {
                "line": line,
                "source": source.get(line, "").strip(),
                "after_change": any(each["after_change"] for each in stops),
                "messages": [*dict.fromkeys(each["message"] for each in stops if each["message"])],
            }
        )
    return found


def lines_in_words(lines: list[int]) -> str:
    """Such as "line 4", or "lines 4, 7 and 9"."""
    names = [str(each) for each in lines]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} more"]
    *first, last = names
    return f"lines {', '.join(first)} and {last}" if first else f"line {last}"
