import pytest

from approvals.base import layers
from approvals.lifecycle import review, submission
from approvals.models import Request
from approvals.workers import tasks
from tests.approvals.resuming.office import LAYER, LETTERS, Killed, give_up_on, refuse, world


@pytest.fixture(scope="module", autouse=True)
def office(tmp_path_factory):
    """Tests share the layer, since loading it is slow."""
    folder = tmp_path_factory.mktemp("layers") / "tools/office/trusted"
    folder.mkdir(parents=True)
    (folder / "layer.py").write_text(LAYER)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLAUZ3_LAYERS", str(folder))
        layers.loaded.cache_clear()
        yield
    layers.loaded.cache_clear()


@pytest.fixture(autouse=True)
def new_world():
    world.__init__()


@pytest.fixture
def resume(agent):
    """Submits a resume, by default of the same program, and proves it."""

    def make(run, source=None):
        made = submission.submit(
            agent, program=source or run.program, inputs={}, intent="", resumes=run.id
        )
        tasks.prove(made.id)
        return Request.objects.get(pk=made.id)

    return make


@pytest.fixture
def run(reviewer):
    """Approves a request if it is pending, and runs it. If its worker is killed, gives up on it."""

    def to_its_end(request, **decision):
        if request.state != "approved":
            assert request.state == "pending", (request.reason, request.proof["diagnostics"])
            review.decide(request.id, reviewer, "approve", digest=request.digest, **decision)
        try:
            tasks.run(request.id)
        except Killed:
            give_up_on(request)
        return Request.objects.get(pk=request.id)

    return to_its_end


@pytest.fixture
def stopped(proved, run):
    """A run that a `ToolError` has ended. By default it has written to Ann and Bo, of four."""

    def make(source=LETTERS, at="cy"):
        world.before[at] = refuse
        ended = run(proved(source))
        assert ended.run.code == "tool-failed"
        return ended

    return make


@pytest.fixture
def refusal(api):
    """The API's status, code and detail for a resume of this run."""

    def ask(run_id, caller=api):
        answer = caller.send("requests", {"program": LETTERS, "resumes": run_id})
        return answer.status_code, answer.json().get("code"), answer.json().get("detail")

    return ask
