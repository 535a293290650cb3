"""How a revision differs from the request that a reviewer read before."""

import difflib
import json
from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from approvals.models import Choice, Decision, Message, Request
from approvals.web.pages.request.source import lines_of

_MOST_ANCESTORS = 20


def ancestors(request: Request, visible: QuerySet[Request]) -> list[Request]:
    """Its earlier proved revisions, nearest first, up to the first that the viewer may not see."""
    found = [request]
    while found[-1].baseline_id and len(found) <= _MOST_ANCESTORS:
        if not (older := visible.filter(pk=found[-1].baseline_id).first()):
            break
        found.append(older)
    return found[1:]


def said_of(earlier: list[Request]) -> list[Decision | Message]:
    """Questions, answers and rejections. Approvals are left out, since they no longer count."""
    said: list[Decision | Message] = [
        *Message.objects.filter(request__in=earlier).select_related("reviewer"),
        *Decision.objects.filter(request__in=earlier, choice=Choice.REJECT).select_related(
            "reviewer"
        ),
    ]
    return sorted(said, key=lambda each: each.created_at)


def changes(old: Request, new: Request) -> dict[str, Any]:
    return {
        "old": old,
        "dropped": _only_in(old, new),
        "added": _only_in(new, old),
        "new_tools": [each for each in new.tools if each not in old.tools],
        "old_tools": [each for each in old.tools if each not in new.tools],
        "worst_case": old.worst_case != new.worst_case,
        "now_partway": bool(new.partway_lines) and not old.partway_lines,
        "no_longer_partway": bool(old.partway_lines) and not new.partway_lines,
        "inputs": list(_diff(_inputs(old), _inputs(new))),
        "source": list(_diff(lines_of(old.program), lines_of(new.program))),
    }


def _only_in(one: Request, other: Request) -> list[dict[str, Any]]:
    shared = {(each["call"], each["at_exit"]) for each in other.guarantees}
    return [each for each in one.guarantees if (each["call"], each["at_exit"]) not in shared]


def _inputs(request: Request) -> list[str]:
    return [f"{n} = {json.dumps(v, ensure_ascii=False)}" for n, v in sorted(request.inputs.items())]


def _diff(old: list[str], new: list[str]) -> Iterator[tuple[str, str]]:
    """Lines, each `same`, `removed` or `added`, with a `gap` for unchanged ones left out."""
    for index, group in enumerate(difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(2)):
        if index:
            yield "gap", ""
        for tag, old_start, old_end, new_start, new_end in group:
            kind = "same" if tag == "equal" else "removed"
            yield from ((kind, line) for line in old[old_start:old_end])
            if tag != "equal":
                yield from (("added", line) for line in new[new_start:new_end])
