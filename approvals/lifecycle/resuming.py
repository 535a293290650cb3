"""Whether a run may be resumed, and by which program.

A run, its resume, that one's resume and so on are a *chain*. All belong to one agent, so the
agent's row is the lock for whatever adds to a chain, erases from it or changes what it has done.
"""

from approvals.base import earlier_runs
from approvals.base.errors import Conflict, Invalid
from approvals.models import Agent, AuditEvent, Request, State
from approvals.models.requests import ENDED_EARLY, OPEN
from clauz3._types import wire
from records.audit import timestamp


def lock_chain(request_id: str) -> None:
    agent = Request.objects.filter(pk=request_id).values("agent")
    Agent.objects.select_for_update(no_key=True).values("pk").get(pk__in=agent)


def check(request: Request) -> None:
    """Raises unless a new request may resume the run that it names. Hold the agent's lock."""
    run = request.agent.requests.filter(pk=request.resumes_id or "").first()
    if run is None:
        raise Invalid({"resumes": "There is no such request, or it is not yours."})
    request.resumes = run
    if why := _why_not(run):
        raise Conflict("not-resumable", f"{run.id} cannot be resumed: {why}.")
    if (latest := _end_of_chain(run)) != run:
        advice = "Wait for that one, revise it or cancel it."
        if latest.state not in OPEN:
            advice = "Resume that one." if latest.state in ENDED_EARLY else "That one finished."
        raise Conflict("already-resumed", f"{run.id} is resumed by {latest.id}. {advice}")
    if doubts := earlier_runs.changes_in_doubt(request.earlier_runs):
        raise Conflict(
            "call-in-doubt",
            f"{run.id} cannot be resumed yet: a call is in doubt. A person must first record "
            f"whether it happened, at {doubts[0].run.request.url}",
        )


def _why_not(run: Request) -> str | None:
    if run.state == State.SUCCEEDED:
        return "it ran to its end"
    if run.state in OPEN:
        return "it has not ended"
    if not hasattr(run, "run"):
        return "it never ran" + (f", so resume {run.resumes_id} instead" if run.resumes_id else "")
    if run.route:
        return "it is a gateway action"
    if erased := next((each for each in [run, *run.earlier_runs] if each.erased_at), None):
        return f"the calls of {erased.id} have been erased"
    restores = AuditEvent.objects.filter(subject="service", kind="service.restored")
    if restores.filter(at__gte=timestamp(run.run.started_at)).exists():
        return "the service has been restored from a backup, which may lack some of what was done"
    return None


def open_resume(run: Request) -> Request | None:
    """The request further along its chain that has not ended yet, if there is one."""
    latest = _end_of_chain(run)
    return latest if latest != run and latest.state in OPEN else None


def _end_of_chain(request: Request) -> Request:
    while later := earlier_runs.resumes_of(request).first():
        request = later
    return request


def needed_runs() -> set[str]:
    """The ids of the runs whose calls an open resume may skip."""
    open_resumes = Request.objects.filter(state__in=OPEN, resumes__isnull=False).only("resumes")
    return {run.id for each in open_resumes for run in each.earlier_runs}


def leak(request: Request) -> str | None:
    """How its program could find out what an earlier run promised, by `never_flows`, to keep back.

    A recorded answer can hold it. So can the mere fact that a call is skipped, which confirms a
    guess at its arguments, and which any later answer may reveal. This looks only at the proofs:
    the agent reads the refusal, so that must not depend on which calls were really made.
    """
    runs = request.earlier_runs
    promises = sorted({pair for run in runs for pair in run.barred_flows})
    if not promises or all(_job(run) == _job(request) for run in runs):
        return None
    skippable = set(filter(earlier_runs.changes_things, request.tools))
    for source, sink in promises:
        if (telling := _affected_by(source, runs) & skippable) and _sources(request, sink):
            where = "the output" if sink == "output" else sink
            return (
                f"an earlier run promised that nothing {source} answers affects {where}, and "
                f"skipping {min(telling)} could break that. Resume with the same program and "
                f"inputs, or let no tool's answer affect {where}"
            )
    return None


def _job(request: Request) -> str:
    """Unlike the digest, this stays the same when a layer is repaired."""
    return wire.dumps([request.program, sorted(request.inputs.items())])


def _affected_by(source: str, runs: list[Request]) -> set[str]:
    """The tool, and those whose calls in these runs may have depended on it, however remotely."""
    sources = [(tool, _sources(run, tool)) for run in runs for tool in run.tools]
    found = {source}
    while more := {tool for tool, its in sources if its & found} - found:
        found |= more
    return found


def _sources(request: Request, sink: str) -> set[str]:
    """The tools whose answers may affect the sink. If its flows are not known, that is all."""
    if request.flows is None:
        return set(request.tools)
    flows = (each for each in request.flows if each["tool"] == sink)
    return {source["tool"] for each in flows for source in each["sources"]}
