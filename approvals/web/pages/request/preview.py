"""The preview's section of the request page."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.core.paginator import Page, Paginator
from django.http import QueryDict
from django.utils.html import escape
from django.utils.safestring import SafeString

from approvals.base.roles import is_admin
from approvals.lifecycle import previews
from approvals.models import Preview, Request
from approvals.web.pages.calls import table, values
from approvals.web.pages.calls.naming import naming
from approvals.web.pages.paging import number_in
from approvals.web.pages.request import marking
from records import readable

CALLS_A_PAGE = 25
_LONG_AT_FIRST = 2  # of each tool, so that on a phone the rest of the page stays within reach
_SHORT_AT_FIRST = 10
_MOST_REFUSED = 5
_WHY_INCOMPLETE = {
    "needs-answer": "The program next needs the answer to a change, and a preview makes none.",
    "reads-outside": "The program next asks an outside service, and could tell it what it has "
    "read. A preview does not allow that.",
    "reads-change": "The program next reads something that it has just changed, and a preview "
    "changes nothing.",
}
T = TypeVar("T")
Numbered = tuple[int, dict[str, Any]]


def with_preview(card: dict[str, Any], viewer: User, query: QueryDict) -> dict[str, Any]:
    """Add the preview to a request's card, with what the viewer can do about it."""
    request, now = card["approval"], card["quorum"]
    preview = _shown_for(request)
    pinnable = preview.id if preview and preview.state == "done" else None
    fit = request.in_review and not card["obstacle"]

    def helps(pinning: str | None) -> bool:
        """Whether their approval would add anything, with this preview or with none."""
        repeats = now.counts(viewer) and now.preview_id == pinning
        overrides = card.get("exceeded") and is_admin(viewer)
        if card.get("exceeded") and not overrides and now.is_met_with(viewer):
            return False
        return fit and not now.why_not(viewer) and bool(now.met or not repeats or overrides)

    # Otherwise the page lists its changes already.
    telling = fit and (request.resumes_id is not None or not card["plan"].is_known)
    previewable = fit and card["can_decide"] and not request.standing
    return card | {
        "previewed": preview and Section(request, preview, query),
        "can_preview": previewable and (telling or bool(now.needs_preview)),
        "can_pin": pinnable is not None and helps(pinnable),
        "can_approve": not now.needs_preview and helps(None),
        "other_votes": [each for each in now.approvals.values() if each.preview_id != pinnable],
    }


def page_in(calls: list[T], number: int) -> Page[T]:
    """The last page, if there are fewer than that."""
    return Paginator(calls, CALLS_A_PAGE).get_page(number)


def _shown_for(request: Request) -> Preview | None:
    """The one that was approved or, failing that, the latest."""
    if hasattr(request, "receipt"):
        pinned = request.receipt.preview_id
        return request.previews.defer("calls").get(pk=pinned) if pinned else None
    found = previews.latest(request)
    return found if found and (found.prover == request.prover or not request.in_review) else None


class Section:
    """Lazy, since a page that polls is seldom rendered, and the calls can be many."""

    def __init__(self, request: Request, preview: Preview, query: QueryDict) -> None:
        self.request, self.preview = request, preview
        self.search = query.get("find", "").strip()[:200]
        self.browsing = bool(self.search) or "changes" in query
        self._asked_page = number_in(query.get("changes"))

    @property
    def stamp(self) -> object:
        """Changes whenever the section would."""
        preview = self.preview
        return preview.id, preview.state, preview.attempts, preview.count

    @cached_property
    def summary(self) -> list[str]:
        return table.summary(each for each in self.preview.calls if "error" not in each)

    @cached_property
    def domains(self) -> list[tuple[int, SafeString]]:
        return table.domains(self.preview.calls)

    @property
    def skipped(self) -> list[str]:
        return table.summary(self.preview.skipped)

    @property
    def why_incomplete(self) -> str | None:
        return _WHY_INCOMPLETE.get(self.preview.code)

    @property
    def may_follow(self) -> list[str]:
        """What the worst case allows beyond the changes shown."""
        counted = [*self.preview.calls, *self.preview.skipped]
        shown, lines = Counter(each["tool"] for each in counted), []
        for entry in self.request.worst_case:
            if (named := naming(entry["tool"])).only_reads:
                continue
            if entry["calls"] is None:
                lines.append(named.any_number())
            elif left := entry["calls"] - shown[entry["tool"]]:
                lines.append(named.count(left, "up to "))
        return lines

    @cached_property
    def refused(self) -> dict[str, Any]:
        found = [(number, each["error"]) for number, each in self._all if "error" in each]
        return {"count": len(found), "first": found[:_MOST_REFUSED]}

    @cached_property
    def found(self) -> list[Numbered]:
        words = self.search.casefold().split()
        return [each for each in self._all if not words or _matches(each[1], words)]

    @cached_property
    def page(self) -> dict[str, Any]:
        page = page_in(self.found, self._asked_page)
        if self.browsing:
            rows = list(page)
        elif self.request.in_review:
            rows = _sample(self._all)
        else:
            rows = []
        return {
            "groups": list(_groups(rows)),
            "shown": len(rows),
            "partial": len(rows) < len(self._all),
            "number": page.number,
            "last": page.paginator.num_pages,
            "previous": page.number - 1,
            "next": page.number + 1 if page.has_next() else None,
        }

    @property
    def difference(self) -> dict[str, Any] | None:
        """The first change at which the run differed: as it was approved, and as it was then."""
        if not (found := self.preview.difference):
            return None
        number, instead = found["number"], [found["call"]] if found["call"] else []
        approved = self.preview.calls[number - 1 : number]
        return {
            **found,
            "approved": table.groups(approved, number),
            "instead": table.groups(instead, number),
            "edits": _edits(*approved, *instead) if approved and instead else [],
        }

    @cached_property
    def _all(self) -> list[Numbered]:
        return list(enumerate(self.preview.calls, start=1))


def _edits(old: dict[str, Any], new: dict[str, Any]) -> list[table.Field]:
    """Each text that differs between two calls of one tool, with the difference marked."""
    if old["tool"] != new["tool"]:
        return []
    named, edits = naming(old["tool"]), []
    for name, was in old["arguments"].items():
        now = new["arguments"][name]
        if isinstance(was, str) and isinstance(now, str) and was != now:
            marked = values.letter(marking.marked(was, now))
            edits.append(table.Field(escape(named.label(name)), marked, True))
    return edits


def _sample(calls: list[Numbered]) -> list[Numbered]:
    """The first few of each tool, so that one odd change cannot hide behind many ordinary ones."""
    seen, rows = Counter[str](), []
    for number, call in calls:
        seen[call["tool"]] += 1
        place = seen[call["tool"]]
        if place <= _LONG_AT_FIRST or (place <= _SHORT_AT_FIRST and not _is_long(call)):
            rows.append((number, call))
    return rows


def _is_long(call: dict[str, Any]) -> bool:
    return any(each.is_long for each in table.fields(naming(call["tool"]), call["arguments"]))


def _matches(call: dict[str, Any], words: list[str]) -> bool:
    """An amount is found as it is shown, such as $2,120, although it is kept as 2120."""
    text = " ".join([naming(call["tool"]).title, *map(readable.value, call["arguments"].values())])
    text = text.casefold()
    return all(
        word in text or (word.lstrip("$€£¥").replace(",", "") or word) in text for word in words
    )


def _groups(rows: list[Numbered]) -> Iterator[table.Group]:
    """Each call keeps its number, so a search's results are grouped only where they adjoin."""
    start = 0
    for end in range(1, len(rows) + 1):
        if end == len(rows) or rows[end][0] != rows[end - 1][0] + 1:
            calls = [call for _, call in rows[start:end]]
            yield from table.groups(calls, rows[start][0], together=not any(map(_is_long, calls)))
            start = end
