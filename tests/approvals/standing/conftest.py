import pytest

from approvals.lifecycle import review, submission
from approvals.models import Request
from approvals.workers import tasks
from tests.harness.sources import REMIND


@pytest.fixture
def asked(agent):
    """A request for a standing approval, which the prover has seen."""

    def make(program=REMIND, days=30, runs_per_day=2, **more):
        terms = {"days": days, "runs_per_day": runs_per_day}
        made = submission.submit(
            agent, program=program, inputs={}, standing=terms, **{"intent": "", **more}
        )
        tasks.prove(made.id)
        return Request.objects.get(pk=made.id)

    return make


@pytest.fixture
def decide():
    def act(request, person, choice="approve", **more):
        review.decide(request.id, person, choice, digest=request.digest, **more)
        return Request.objects.get(pk=request.id)

    return act


@pytest.fixture
def granted(asked, decide, reviewer):
    return lambda *args, **kwargs: decide(asked(*args, **kwargs), reviewer)


@pytest.fixture
def night(proved):
    """An ordinary request for REMIND."""
    return lambda task="lock up": proved(REMIND, {"people": ["ann@example.com"], "task": task})
