"""What the runs that a request resumes have done, and whether a run is there to be resumed."""

import re

from django.db.models import Q, QuerySet

from approvals.base.layers import catalogue
from approvals.models import Call, Request
from approvals.models.requests import ENDED_EARLY, MAY_YET_RUN, OPEN
from records.receipts import Done, Resumed

_SUBMIT_AGAIN = re.compile(r" Submit (it|the program) again\.$")


def changes_things(tool_id: str) -> bool:
    """A tool that is gone counts as one that does."""
    tool = catalogue().tools.get(tool_id)
    return tool is None or not tool.read_only


def changes_done(request: Request) -> list[Call]:
    """Oldest first. Each is listed once, under the run that really made it."""
    made = Q(finished_at__isnull=False, error__isnull=True) | Q(happened=True)
    calls = Call.objects.filter(made, run__request__in=request.earlier_runs, done_in="")
    return _changes_among(calls)


def to_skip(request: Request) -> Resumed | None:
    """What its receipts sign, and the gate is given. None unless the request is a resume."""
    if request.resumes is None:
        return None
    done = [
        Done(each.run.request_id, each.tool, each.arguments, each.answer or None)
        for each in changes_done(request)
        if each.tool in request.tools
    ]
    return Resumed(id=request.resumes.id, outcome=request.resumes.run.outcome, done=done)


def changes_in_doubt(runs: list[Request]) -> list[Call]:
    """Those that block a resume. A `ToolError` does not, since its tool knew the outcome."""
    unanswered = Call.objects.filter(run__request__in=runs, answer="", known_failure=False)
    return [each for each in _changes_among(unanswered) if each.in_doubt]


def _changes_among(calls: QuerySet[Call]) -> list[Call]:
    changes = calls.filter(tool__in=_changing_tools(calls))
    return list(changes.select_related("run").order_by("run", "number"))


def _changing_tools(calls: QuerySet[Call]) -> list[str]:
    """Asked apart, so that what was only read, which can be much, is never loaded."""
    return [*filter(changes_things, calls.order_by().values_list("tool", flat=True).distinct())]


def resumes_of(request: Request) -> QuerySet[Request]:
    """The one that has run or may yet run, if any. One that ended without running is left out."""
    return request.resumptions.filter(Q(state__in=MAY_YET_RUN) | Q(run__isnull=False))


def to_resume(request: Request) -> str | None:
    """The run that another try at this request should resume, so as to repeat nothing."""
    if request.state in OPEN or request.route or request.erased_at:
        return None
    if not hasattr(request, "run"):
        return request.resumes_id
    if request.state not in ENDED_EARLY or request.run.code == "restored":
        return None
    # An agent that may not see the calls must not learn from this whether there were any.
    if request.resumes_id or request.keeps_answers_from_agent:
        return request.id
    return request.id if _changing_tools(request.run.calls.all()) else None


def with_offer(request: Request, reason: str) -> str:
    """The reason for a failure. Where submitting again would repeat changes, it says to resume."""
    if (run := to_resume(request)) is None:
        return reason
    offer = f"To go on without repeating what is done, submit a request that resumes {run}."
    return f"{_SUBMIT_AGAIN.sub('', reason)}\n{offer}"
