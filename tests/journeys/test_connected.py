"""A real MCP server and an HTTP API, connected with no code, from submission to effect."""

import runpy
import shlex
import subprocess
import sys
import threading

import pytest

from clauz3cli.main import main
from tests.harness.processes import wait_until
from tests.harness.service import ROOT

BILLING = ROOT / "examples" / "billing"
BRANCH_AND_COMMIT = """
import clauz3
from clauz3 import calls
from tools.git.trusted.effects import git_add, git_checkout, git_commit, git_create_branch

REPO = {repo!r}

@clauz3.guarantee(calls.only(git_checkout, "branch_name", ["notes"]))
@clauz3.guarantee(calls.only(git_add, "files[]", ["notes.txt"]))
@clauz3.guarantee(calls.at_most(git_commit, 1))
def main() -> None:
    git_create_branch(REPO, "notes")
    git_checkout(REPO, "notes")
    git_add(REPO, ["notes.txt"])
    git_commit(REPO, "Add the notes")
"""


@pytest.fixture(scope="module")
def billing():
    with runpy.run_path(str(BILLING / "server.py"))["Billing"](0) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def connected(start_for_file, billing, tmp_path_factory):
    folder = tmp_path_factory.mktemp("connected")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        git = shlex.join([sys.executable, "-m", "mcp_server_git"])
        assert main(["layer", "connect", "git", "--mcp", git]) == 0
        assert (
            main(["layer", "connect", "billing", "--openapi", f"{billing.url}/openapi.yaml"]) == 0
        )
    marks = folder / "tools/git/trusted/marks.yaml"
    marks.write_text(marks.read_text().replace("Switches branches", "<b>Change</b> de branche"))
    return start_for_file(folder=folder, CLAUZ3_LAYERS=str(folder))


def test_a_branch_and_a_commit(connected, tmp_path):
    def git(*words):
        return subprocess.check_output(["git", "-C", tmp_path, *words], text=True)

    git("init", "--quiet", "--initial-branch", "main")
    git("-c", "user.name=Ann", "-c", "user.email=a@example.com", "commit", "--allow-empty", "-mA")
    (tmp_path / "notes.txt").write_text("notes\n")
    request = connected.submit(BRANCH_AND_COMMIT.format(repo=str(tmp_path)))

    assert connected.until(request, "pending")["proof"]["verdict"] == "proved"
    page = connected.sign_in().get(f"{connected.url}/requests/{request}/").text
    assert "&lt;b&gt;Change&lt;/b&gt; de branche" in page and "Switches branches" not in page
    assert git("branch").split() == ["*", "main"]

    connected.decide(request)
    connected.until(request, "succeeded")
    assert git("log", "--format=%s", "--name-only", "main..notes").split("\n\n") == [
        "Add the notes",
        "notes.txt\n",
    ]


def test_the_billing_example(connected, billing):
    request = connected.submit((BILLING / "refund.py").read_text())
    digest, reviewer = connected.until(request, "pending")["digest"], connected.sign_in()
    preview = reviewer.post(route := f"requests/{request}/preview").json()["id"]
    wait_until(lambda: reviewer.get(route).json()["state"] != "running")
    shown = [each["arguments"]["body"] for each in reviewer.get(route).json()["calls"]]
    assert billing.refunds == []

    ruling = {"decision": "approve", "digest": digest, "preview": preview}
    reviewer.post(f"requests/{request}/decision", json=ruling).raise_for_status()
    connected.until(request, "succeeded")
    assert shown == [e | {"amount": {"$decimal": f"{e['amount']:.2f}"}} for e in billing.refunds]
    assert billing.refunds == [
        {"order": 1001, "customer": "ann@example.com", "amount": 19.99},
        {"order": 1003, "customer": "cy@example.com", "amount": 35.5},
        {"order": 1004, "customer": "ann@example.com", "amount": 50},
    ]


@pytest.mark.parametrize(
    ("old", "new", "verdict", "said"),
    [
        ('order["customer"]', 'list_orders()[0]["customer"]', "refuted", "of one record"),
        ('"body.amount", 0', '"body.amuont", 0', "unsupported", "no argument 'body.amuont' in its"),
        ('"body.amount", 0', '"body.amount[]", 0', "unsupported", "no argument 'body.amount[]'"),
    ],
)
def test_a_mixed_refund_or_a_misspelt_limit_never_reaches_a_reviewer(
    connected, old, new, verdict, said
):
    request = connected.submit((BILLING / "refund.py").read_text().replace(old, new))
    proof = connected.until(request, "unproved")["proof"]
    assert proof["verdict"] == verdict
    assert said in proof["diagnostics"][0]["message"]
