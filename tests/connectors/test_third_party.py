"""Gitea, MCP servers from npm and GitHub's document. `make test-connected` installs them."""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import httpx
import pytest

from tests.harness.processes import Process, unused_port, wait_until
from tests.harness.service import ROOT, Service

pytestmark = pytest.mark.third_party

NPM = ROOT / ".venv/npm/node_modules"
GITEA_SETTINGS = """
WORK_PATH = {folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
"""
CLOSE_STALE = """
import clauz3
from clauz3 import calls
from tools.gitea.trusted.effects import issueEditIssue, issueListIssues

@clauz3.guarantee(calls.at_most(issueEditIssue, 20))
@clauz3.guarantee(calls.only(issueEditIssue, "owner", ["ann"]))
@clauz3.guarantee(calls.only(issueEditIssue, "repo", ["shop"]))
@clauz3.guarantee(calls.only(issueEditIssue, "body", [{"state": "closed"}]))
def main(reported: list[int]) -> dict:
    stale = list(reported)
    for page in range(1, 11):
        issues = issueListIssues("ann", "shop", state="open", page=page, limit=10)
        if not issues:
            break
        for issue in issues:
            if issue["title"].startswith("Stale"):
                stale.append(issue["number"])
    missing = []
    for number in stale[:20]:
        try:
            issueEditIssue("ann", "shop", number, {"state": "closed"})
        except clauz3.ToolError as error:
            if error.status != 404:
                raise
            missing.append(number)
    return {"found": len(stale), "missing": missing}
"""
REMEMBER = """
import clauz3
from clauz3 import calls
from tools.memory.trusted.effects import create_entities, create_relations, read_graph

@clauz3.guarantee(calls.only(create_entities, "entities[].entityType", ["person"]))
@clauz3.guarantee(calls.only(create_relations, "relations[].from", ["Zoë"]))
def main() -> object:
    create_entities([
        {"name": "Zoë", "entityType": "person", "observations": ["likes tea", "is new"]},
        {"name": "Bo", "entityType": "person", "observations": []},
    ])
    create_relations([{"from": "Zoë", "to": "Bo", "relationType": "knows"}])
    return read_graph()
"""


def npm_server(name, *arguments):
    return "--mcp", shlex.join([str(NPM / ".bin" / f"mcp-server-{name}"), *map(str, arguments)])


@pytest.fixture
def gitea():
    """A client of a new Gitea, signed in as ann with a token."""
    port, user = unused_port(), "nobody" if os.geteuid() == 0 else None  # it refuses to be root
    with tempfile.TemporaryDirectory() as folder:
        settings = Path(folder, "app.ini")
        settings.write_text(GITEA_SETTINGS.format(folder=folder, port=port))
        for path in (folder, settings) if user else ():
            shutil.chown(path, user)
        command = [shutil.copy(ROOT / ".venv/gitea/bin/gitea", folder), "--config", settings]
        options = {"user": user, "cwd": folder, "env": {"HOME": folder, "PATH": os.defpath}}
        subprocess.run([*command, "migrate"], check=True, capture_output=True, **options)
        account = "--username ann --random-password --email ann@example.com --admin --access-token"
        create = [*command, "admin", "user", "create", *account.split()]
        said = subprocess.check_output(create, text=True, **options)
        token = next(line for line in said.splitlines() if "ccess token" in line).split()[-1]
        base, headers = f"http://127.0.0.1:{port}/api/v1/", {"Authorization": f"token {token}"}
        with (
            Process([*command, "web"], **options) as server,
            httpx.Client(base_url=base, headers=headers, trust_env=False, timeout=30) as client,
        ):
            server.wait_for("Starting new Web server")
            wait_until(lambda: _answers(client), explain=lambda: server.output)
            client.token = token
            yield client


def _answers(client):
    try:
        return client.get("version").is_success
    except httpx.TransportError:
        return False


def approved(project, program, environment, **fields):
    """The request, once a reviewer has approved it and it has succeeded."""
    environment = {"CLAUZ3_LAYERS": str(project.folder), **environment}
    with Service(project.folder / "data", environment) as service:
        request = service.submit(program, **fields)
        service.decide(request)
        return service.until(request, "succeeded")


def test_closing_stale_issues_on_gitea(project, gitea):
    def issues(repo):
        found = gitea.get(f"repos/ann/{repo}/issues", params={"state": "all", "limit": 50}).json()
        return {each["number"]: (each["title"], each["state"]) for each in found}

    for repo, count in ("shop", 33), ("blog", 2):
        gitea.post("user/repos", json={"name": repo, "private": True}).raise_for_status()
        for number in range(1, count + 1):
            title = "Stale" if number % 3 else "Fresh"
            gitea.post(f"repos/ann/{repo}/issues", json={"title": title}).raise_for_status()
    shop, blog = issues("shop"), issues("blog")

    document = gitea.base_url.join("/swagger.v1.json")
    header = "Authorization: token ${GITEA_TOKEN}"
    assert len(project.connect("--openapi", document, "--header", header, name="gitea")) > 450
    done = approved(project, CLOSE_STALE, {"GITEA_TOKEN": gitea.token}, inputs={"reported": [999]})

    assert done["run"]["result"] == {"found": 23, "missing": [999]}
    assert sorted(done["proof"]["tools"]) == ["gitea.issueEditIssue", "gitea.issueListIssues"]
    changed = [now for number, now in issues("shop").items() if now != shop[number]]
    assert changed == [("Stale", "closed")] * 19 and issues("blog") == blog
    assert all(gitea.token.encode() not in (each or b"") for each in project.files().values())


def test_nested_writes_through_the_memory_server(project, monkeypatch):
    store = project.folder / "memory.jsonl"
    monkeypatch.setenv("MEMORY_FILE_PATH", str(store))
    project.connect(*npm_server("memory"), "--secret", "MEMORY_FILE_PATH", name="memory")
    done = approved(project, REMEMBER, {})

    assert done["proof"]["verdict"] == "proved"
    relation = {"from": "Zoë", "to": "Bo", "relationType": "knows"}
    assert done["run"]["result"]["relations"] == [relation]
    stored = [json.loads(line) for line in store.read_text().splitlines()]
    assert stored[0]["observations"] == ["likes tea", "is new"]
    assert stored[2] == {"type": "relation", **relation}


def test_the_everything_server(project):
    project.connect(*npm_server("everything"))
    total, picture, weather = project.outcome(
        "[api.get_sum(1, 2.5), api.get_tiny_image(), api.get_structured_content('Chicago')]"
    )
    assert "3.5" in total and "temperature" in weather
    assert "image" in [each["type"] for each in picture]
    assert project.outcome("api.get_structured_content('Atlantis')")[0] == "bad-call"


def test_the_filesystem_server(project):
    project.connect(*npm_server("filesystem", project.folder))
    path = project.folder / "a.txt"
    edit = f"api.edit_file({str(path)!r}, [{{'oldText': 'tea', 'newText': 'thé'}}])"
    assert project.run(f"api.write_file({str(path)!r}, 'tea')", edit).code == "finished"
    assert path.read_text() == "thé"
    kind, _, message = project.outcome(f"api.read_text_file({str(path.with_name('b'))!r})")
    assert kind == "ToolError" and "ENOENT" in message


def test_each_of_githubs_operations_connects_or_is_listed(project):
    tools = project.connect("--openapi", NPM / "@octokit/openapi/generated/api.github.com.json")
    skipped = [line for line in project.out.splitlines() if line.startswith("Skipped ")]
    assert len(tools) + len(skipped) == 1234 and len(tools) >= 0.98 * 1234
    assert all(line.partition(": ")[2] for line in skipped)
    assert list(tools["issues_update"].parameters) == ["owner", "repo", "issue_number", "body"]
