"""How a revision differs from the request that a reviewer read before."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar

from django.db.models import QuerySet
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

from approvals.models import Choice, Decision, Message, Request
from approvals.web.pages.calls import table, values
from approvals.web.pages.calls.naming import naming
from approvals.web.pages.request import flows
from approvals.web.pages.request.comparing import Allowance, Comparison
from approvals.web.pages.request.marking import marked
from approvals.web.pages.request.plan import plan_of
from approvals.web.pages.request.source import lines_of
from clauz3._types import wire
from records import readable

T = TypeVar("T")
Line = tuple[SafeString, str]  # a label, and a value as text
_MOST_ANCESTORS = 20


def ancestors(request: Request, visible: QuerySet[Request]) -> list[Request]:
    """Its earlier proved revisions, nearest first, up to the first that the viewer may not see."""
    found = [request]
    while found[-1].baseline_id and len(found) <= _MOST_ANCESTORS:
        if not (older := visible.filter(pk=found[-1].baseline_id).first()):
            break
        found.append(older)
    return found[1:]


def latest(request: Request, visible: QuerySet[Request]) -> Request | None:
    """Its newest revision that the viewer may see, past any that they may not."""
    later = [request.pk]
    while len(later) <= _MOST_ANCESTORS and (
        found := Request.objects.filter(parent=later[-1]).values_list("pk", flat=True).first()
    ):
        later.append(found)
    return visible.filter(pk__in=later[1:]).order_by("created_at").last()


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
    allowance = Allowance()
    promises = list(_paired(_only_in(old, new), _only_in(new, old), _kind_of_promise))
    as_steps = old.steps is not None and new.steps is not None
    return {
        "old": old,
        "dropped": [was for was, now in promises if now is None],
        "added": [now for was, now in promises if was is None],
        "reworded": [
            marked(readable.unescaped(was["text"]), readable.unescaped(now["text"]), allowance)
            for was, now in promises
            if was and now
        ],
        "new_tools": [naming(each).title for each in new.tools if each not in old.tools],
        "old_tools": [naming(each).title for each in old.tools if each not in new.tools],
        "calls": _counted(_differences(_calls(old, as_steps), _calls(new, as_steps), allowance)),
        "now_leaves": flows.leaves(new.flows) and not flows.leaves(old.flows),
        "now_partway": bool(new.partway_lines) and not old.partway_lines,
        "no_longer_partway": bool(old.partway_lines) and not new.partway_lines,
        "inputs": list(_differences(_inputs(old), _inputs(new), allowance)),
        "source": list(_diff(lines_of(old.program), lines_of(new.program))),
    }


def _counted(lines: Iterator[tuple[SafeString, SafeString]]) -> list[tuple[str, str, int]]:
    """One edit to the text of 60 mails is one difference."""
    return [(label, text, count) for (label, text), count in Counter(lines).items()]


def _only_in(one: Request, other: Request) -> list[dict[str, Any]]:
    shared = {(each["call"], each["at_exit"]) for each in other.guarantees}
    return [each for each in one.guarantees if (each["call"], each["at_exit"]) not in shared]


def _kind_of_promise(guarantee: dict[str, Any]) -> Hashable:
    return guarantee["contract"], guarantee["at_exit"]


def _paired(
    gone: list[T], came: list[T], key: Callable[[T], Hashable]
) -> Iterator[tuple[T | None, T | None]]:
    """Each that came, with the first that went and has its key. Then the rest of what went."""
    places: dict[Hashable, deque[int]] = defaultdict(deque)
    for at, each in enumerate(gone):
        places[key(each)].append(at)
    left = dict(enumerate(gone))
    for each in came:
        alike = places[key(each)]
        yield left.pop(alike.popleft()) if alike else None, each
    yield from ((each, None) for each in left.values())


def _inputs(request: Request) -> list[Line]:
    named = sorted(request.inputs.items())
    return [(values.marked(name), _written(wire.encode(value))) for name, value in named]


def _calls(request: Request, as_steps: bool) -> list[Line]:
    """What it gives to each tool, and the limits on that."""
    plan = plan_of(request, with_steps=as_steps)
    lines = [(escape("In all"), use.headline) for use in plan.changes]
    for step in request.steps or () if as_steps else ():
        named = naming(step["tool"])
        for name, data in step["arguments"].items():
            lines.append((format_html("{}: {}", named.title, named.label(name)), _written(data)))
    for use in (each for each in [*plan.changes, *plan.reads] if not each.is_known):
        for each in use.worst["arguments"]:
            given = table.found_at([step["arguments"] for step in use.steps or ()], each["name"])
            if use.steps is None or values.has_gap(given):
                said = readable.unescaped(
                    "".join(text for p in each["sentence"] for text in p.values())
                )
                label = format_html("Limits on “{}”: {}", use.naming.title, use.label(each["name"]))
                lines.append((label, _written(each["values"]) if "values" in each else said))
    return lines


def _written(data: Any) -> str:
    match data:
        case str():
            return data
        case {"$pieces": pieces}:
            return "".join(map(_written, pieces))
        case {"$either": options}:
            return " or ".join(map(_written, options))
        case {"$answer": place}:
            return f"[{place.get('field', '…')}]"
        case {"$gap": _}:
            return "[…]"
    return readable.unescaped(readable.value(data))


def _differences(
    old: list[Line], new: list[Line], allowance: Allowance
) -> Iterator[tuple[SafeString, SafeString]]:
    """The lines that differ, each with its label. A line that was edited is given once."""
    for tag, old_start, old_end, start, end in Comparison(old, new, allowance).get_opcodes():
        if tag == "equal":
            continue
        for was, now in _paired(old[old_start:old_end], new[start:end], lambda each: each[0]):
            if either := now or was:
                yield either[0], marked(was[1] if was else "", now[1] if now else "", allowance)


def _diff(old: list[str], new: list[str]) -> Iterator[tuple[str, str]]:
    """Lines, each `same`, `removed` or `added`, with a `gap` for unchanged ones left out."""
    for index, group in enumerate(Comparison(old, new, Allowance()).get_grouped_opcodes(2)):
        if index:
            yield "gap", ""
        for tag, old_start, old_end, new_start, new_end in group:
            kind = "same" if tag == "equal" else "removed"
            yield from ((kind, line) for line in old[old_start:old_end])
            if tag != "equal":
                yield from (("added", line) for line in new[new_start:new_end])
