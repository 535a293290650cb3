"""The Python in docs/frameworks.md, run as it stands. `make test-frameworks` installs for it."""

import json
import os
import re
import time
from contextlib import ExitStack

import pytest

from tests.harness.processes import Process, wait_until
from tests.harness.service import HELLO, ROOT

pytestmark = pytest.mark.frameworks

HEADINGS = {
    "openai_agents": "OpenAI Agents SDK",
    "langgraph": "LangGraph",
    "pydantic_ai": "Pydantic AI",
}
NO_TELEMETRY = {
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "LANGSMITH_TRACING": "false",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "OTEL_SDK_DISABLED": "true",
}
REVIEWER_SECONDS = 60


def start_agent(name, service, folder):
    """Its environment is bare, so it has no model's key and no proxy."""
    page = (ROOT / "docs/frameworks.md").read_text()
    section = page.split(f"\n## {HEADINGS[name]}\n")[1].split("\n## ")[0]
    [lines] = re.findall(r"```python\n(.*?)```", section, re.S)
    (manual := folder / f"manual_{name}.py").write_text(lines)
    python = ROOT / ".venv/frameworks" / name / "bin/python"
    script = ROOT / f"tests/harness/frameworks/with_{name}.py"
    task = json.dumps({"program": HELLO.read_text(), "intent": name})
    environment = {"PATH": os.defpath, "HOME": str(folder), **NO_TELEMETRY, **service.agent_env}
    return Process([python, script, manual, task, folder / f"{name}.json"], env=environment)


@pytest.fixture(scope="module")
def reports(stack, tmp_path_factory):
    """What each agent saw, and its request. They wait side by side, through the same minute."""
    stack.reset()
    folder = tmp_path_factory.mktemp("frameworks")

    def requests():
        return stack.agent.get("requests").raise_for_status().json()["results"]

    with ExitStack() as running:
        agents = [running.enter_context(start_agent(name, stack, folder)) for name in HEADINGS]

        def outputs():
            return "\n".join(agent.output for agent in agents)

        wait_until(lambda: len(requests()) >= len(agents), explain=outputs)
        for request in requests():
            stack.until(request["id"], "pending")
        time.sleep(REVIEWER_SECONDS)
        for request in requests():
            stack.decide(request["id"])
        assert [agent.wait() for agent in agents] == [0] * len(agents), outputs()
    ids = {request["intent"]: request["id"] for request in requests()}
    assert len(requests()) == len(HEADINGS)
    return {
        name: json.loads((folder / f"{name}.json").read_text())
        | {"request": stack.until(ids[name], "succeeded")}
        for name in HEADINGS
    }


@pytest.mark.parametrize("name", HEADINGS)
def test_it_reaches_the_outcome(reports, name):
    request, answer = reports[name]["request"], reports[name]["answer"]
    assert "succeeded" in answer
    assert request["run"]["outcome"] in answer


def test_each_mail_is_sent_once(reports, stack):
    assert len(stack.smtp.received) == len(reports)


@pytest.mark.parametrize("name", HEADINGS)
def test_until_then_its_model_is_told_to_wait_and_sees_no_error(reports, name):
    _task, *waits, _outcome = reports[name]["shown"]
    assert len(waits) > 1
    for shown in waits:
        assert "Call wait_for_request. Do not submit it again." in shown


@pytest.mark.parametrize(
    ("name", "protocol", "form"),
    [
        ("openai_agents", "2026-07-28", "text"),
        ("langgraph", "2026-07-28", "text"),
        ("pydantic_ai", "2026-07-28", "structured"),
    ],
)
def test_what_it_speaks_and_shows_its_model(reports, name, protocol, form):
    report = reports[name]
    marks = {"text": f"Request {report['request']['id']}: ", "structured": '"settled"'}
    assert set(report["protocols"]) == {protocol}
    assert [each for each, mark in marks.items() if mark in report["answer"]] == [form]


@pytest.mark.parametrize("name", HEADINGS)
def test_it_reaches_only_the_service(reports, name):
    assert set(reports[name]["hosts"]) == {"127.0.0.1"}
