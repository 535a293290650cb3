"""Three programs that show what the service is for, and submitting them as the demo's agent."""

from dataclasses import dataclass
from importlib.resources import files

from approvals.base.errors import Conflict
from approvals.lifecycle import submission
from approvals.models import Agent, Request, State
from approvals.services.demo.accounts import AGENT
from clauz3._programs import normalise


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    lesson: str
    intent: str

    @property
    def program(self) -> str:
        return normalise(files(__package__).joinpath(f"programs/{self.name}.txt").read_text())

    def latest(self) -> Request | None:
        """Its latest request. The text must match too, as the page shows it even if unproved."""
        ours = Request.objects.filter(agent__name=AGENT, program=self.program)
        return ours.filter(idempotency_key__startswith=f"example {self.name} ").first()


EXAMPLES = (
    Example(
        "plain",
        "A plain one",
        "Its guarantees say who gets mail and how much, so you need not read the code.",
        "Remind Ann and Bo that their timesheets are due.",
    ),
    Example(
        "gap",
        "One with a gap",
        "The agent speaks only of a receipt, and all that it promises is true. "
        "But the program also takes money, and promises nothing about that.",
        "Email Ann her receipt.",
    ),
    Example(
        "refuted",
        "One that breaks its promise",
        "It promises to spend at most $500, and then pays whatever the card owes. "
        "Such a program goes back to the agent, and no reviewer is asked.",
        "Pay off the company card. It will be under $500.",
    ),
)


def submit_all() -> None:
    """Submit each example that is not already waiting, so a second click makes no duplicate."""
    agent = Agent.objects.filter(name=AGENT).first()
    if agent is None:
        raise Conflict("no-agent", f"There is no {AGENT}. `clauz3 setup --demo` creates it.")
    if agent.suspended_at:
        raise Conflict("suspended", f"{AGENT} is suspended. An admin can reinstate it.")
    for example in EXAMPLES:
        last = example.latest()
        if last and (last.state == State.PROVING or (last.in_review and not last.overdue)):
            continue
        key = f"example {example.name} after {last}"
        submission.submit(
            agent, program=example.program, inputs={}, intent=example.intent, idempotency_key=key
        )
