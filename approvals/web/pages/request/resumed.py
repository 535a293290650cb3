"""What a request's page says of the runs that it resumes."""

from functools import cached_property
from typing import Any

from django.contrib.auth.models import User
from django.http import QueryDict

from approvals.base import earlier_runs
from approvals.base.layers import catalogue
from approvals.governance.policies.visibility import visible_requests
from approvals.lifecycle.moves import MOVES
from approvals.models import Call, Request
from approvals.web.pages.calls import table
from approvals.web.pages.paging import number_in
from approvals.web.pages.request.preview import page_in
from clauz3._types import wire


class AlreadyDone:
    """Lazy, since a page that polls is seldom rendered, and the calls can be many."""

    def __init__(self, request: Request, viewer: User, query: QueryDict) -> None:
        self._request, self._viewer = request, viewer
        self.browsing = "done" in query
        self._asked_page = number_in(query.get("done"))

    @cached_property
    def runs(self) -> list[Request]:
        """Those that the viewer may open, oldest first."""
        ids = [each.id for each in self._request.earlier_runs]
        return list(visible_requests(self._viewer).filter(pk__in=ids).order_by("created_at"))

    @property
    def erased(self) -> bool:
        return any(each.erased_at for each in [self._request, *self._request.earlier_runs])

    @cached_property
    def shown(self) -> list[Call]:
        """The others are only counted. They can hold what a tool that is not the viewer's read."""
        visible = {each.id for each in self.runs}
        return [each for each in self._all if each.run.request_id in visible]

    @property
    def hidden(self) -> int:
        return len(self._all) - len(self.shown)

    @property
    def will_skip(self) -> bool:
        return self._request.state in MOVES and bool(self._all)

    @property
    def unanswered(self) -> int:
        """How many lost an answer that a program could need."""
        tools = (catalogue().tools.get(each.tool) for each in self._all if not each.answer)
        return sum(tool is not None and tool.returns.name != "None" for tool in tools)

    @property
    def summary(self) -> list[str]:
        return table.summary(map(_for_table, self.shown))

    @cached_property
    def page(self) -> dict[str, Any]:
        page = page_in(self.shown, self._asked_page)
        return {
            "groups": table.groups(map(_for_table, page), page.start_index()),
            "previous": page.number - 1,
            "next": page.number + 1 if page.has_next() else None,
        }

    @cached_property
    def _all(self) -> list[Call]:
        return earlier_runs.changes_done(self._request)


def _for_table(call: Call) -> table.Call:
    return {"tool": call.tool, "arguments": wire.loads(call.arguments)}
