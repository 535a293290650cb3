"""MCP servers: the SDK's own, over stdio and HTTP, and a scripted one that misbehaves."""

import json
import os
import shlex
import sys
import threading

import pytest
import uvicorn
from starlette.responses import PlainTextResponse

from connectors.calling import replies
from runner.endings import Limits
from tests.connectors.conftest import SECRET, SERVERS, tool
from tests.connectors.servers import desk
from tests.harness.processes import Process, alive, unused_port, wait_until
from tests.harness.service import ROOT

READS = {"readOnlyHint": True}
ADD_UP = "api.add_up([{'item': 'ink', 'price': Decimal('19.90'), 'parts': []}])"
JSON = {"Content-Type": "application/json"}
BEARER = "--header", "Authorization: Bearer ${API_TOKEN}"


@pytest.fixture(scope="module")
def _served():
    """The SDK's server over HTTP. It wants the token, and answers calls with `errors` first."""
    inner, errors = desk.server.streamable_http_app(), []

    async def app(scope, receive, send):
        headers, chosen = dict(scope.get("headers", ())), inner
        if scope["type"] == "http" and headers.get(b"authorization") != f"Bearer {SECRET}".encode():
            chosen = PlainTextResponse("who are you?", 401)
        elif errors and headers.get(b"mcp-method") == b"tools/call":
            chosen = PlainTextResponse(f"slow down, {SECRET}", errors.pop(), {"Retry-After": "0"})
        await chosen(scope, receive, send)

    port = unused_port()
    server = uvicorn.Server(uvicorn.Config(app, port=port, log_config=None, ws="none"))
    thread = threading.Thread(target=server.run)
    thread.start()
    wait_until(lambda: server.started)
    yield f"http://127.0.0.1:{port}/mcp", errors
    server.should_exit = True
    thread.join()


@pytest.fixture
def url(_served):
    _served[1].clear()
    return _served[0]


def test_the_sdks_server_over_stdio(project):
    tools = project.connect("--mcp", shlex.join([sys.executable, str(SERVERS / "desk.py")]))
    assert tools["add_up"].written == (
        "add_up(lines: list[dict[str, object]], note: str | None = None) -> object"
    )
    assert "Expected answer, which is not checked: {total: int | float," in tools["add_up"].doc
    assert (tools["add_up"].read_only, tools["shred"].reversibility) == (True, "irreversible")
    assert project.outcome(ADD_UP) == {"total": 19.9, "note": None}


def test_the_sdks_server_over_http(project, url):
    assert project.refusal("--mcp", url).endswith("HTTP 401: who are you?.")
    project.connect("--mcp", url, *BEARER)
    assert project.outcome(f"[{ADD_UP}, api.shred()]") == [
        {"total": 19.9, "note": None},
        {"result": "shredded"},
    ]
    assert all(SECRET.encode() not in (each or b"") for each in project.files().values())


def test_over_http_only_a_read_is_tried_again(project, url, _served):
    project.connect("--mcp", url, *BEARER)
    errors = _served[1]
    errors += [429, 429]
    assert project.outcome(ADD_UP)["total"] == 19.9
    errors += [429, 429]
    assert project.outcome("api.shred()") == ["ToolError", 429, "HTTP 429: slow down, [API_TOKEN]"]
    assert errors == [429]


def test_a_change_is_in_doubt_if_its_answer_cannot_be_resumed(project, listener):
    def result(number, data):
        return 200, JSON, json.dumps({"jsonrpc": "2.0", "id": number, "result": data})

    about = {"name": "old", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": about}
    start = 404, result(2, hello), 202, result(3, {"tools": [tool("shred")]})
    broken = 200, {"Content-Type": "text/event-stream"}, "id: 1\nretry: 300\ndata:\n\n"
    server = listener(*start, *start, broken)
    project.connect("--mcp", f"http://{server.host}")
    stopping = threading.Thread(
        target=lambda: wait_until(lambda: len(server.received) == 9) and server.stop()
    )
    stopping.start()
    code, message = project.outcome("api.shred()")
    stopping.join()
    assert code == "tool-failed" and "may have acted" in message, message


def test_a_redirect_takes_no_secret_elsewhere(project, listener):
    other = listener()
    moved = listener((307, {"Location": f"http://{other.host}/mcp"}, ""))
    assert "redirects are not followed" in project.refusal("--mcp", f"http://{moved.host}", *BEARER)
    assert other.received == []


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((200, JSON, "z" * 9 * 2**20), "larger than 8 MB"),
        ((200, {"Content-Type": "text/html"}, "<p>"), "Unexpected content type: text/html"),
        ("hang", "did not answer in time"),
        (404, "HTTP 404"),
    ],
    ids=["huge", "page", "hang", "404"],
)
def test_a_url_that_is_no_mcp_server(project, listener, monkeypatch, answer, cause):
    monkeypatch.setattr(replies, "START_SECONDS", 0.3 if answer == "hang" else 30)
    assert cause in project.refusal("--mcp", f"http://{listener(answer).host}")


def test_a_url_where_nothing_listens(project, free_port):
    assert "cannot reach http://127.0.0.1" in project.refusal(
        "--mcp", f"http://127.0.0.1:{free_port}"
    )


def test_arguments_arrive_under_the_servers_names_and_no_default_is_filled_in(project):
    fields = {"from": {"type": "string"}, "page-size": {"default": 5}, "data": {"type": "object"}}
    project.connect(*project.scripted(tool("copy.it", **fields)))
    data = "{'on': date(2030, 1, 31), 'sum': Decimal('0.10'), 'none': None}"
    assert project.outcome(f"api.copy_it(from_='é', data={data})") == [
        "copy.it",
        {"from": "é", "data": {"on": "2030-01-31", "sum": 0.1, "none": None}},
    ]
    code, message = project.outcome("api.copy_it(page_size=Decimal('0.12345678901234567'))")
    assert (code, project.calls) == ("bad-call", []) and "round it first" in message


@pytest.mark.parametrize(
    ("name", "outcome"),
    [
        ("fail", ["ToolError", None, "no such thing"]),
        ("refuse", ["ToolError", -32000, "not today"]),
        ("picture", [{"type": "image", "data": "", "mimeType": "a"}]),
    ],
)
def test_answers(project, name, outcome):
    project.connect(*project.scripted(tool(name)))
    assert project.outcome(f"api.{name}()") == outcome


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("hang", "no answer came in time"),
        ("crash", "the server ended with code 3"),
        ("huge", "printed over 8 MB"),
        ("garble", "not valid MCP"),
    ],
)
def test_a_change_without_an_answer_ends_the_run(project, monkeypatch, name, cause):
    monkeypatch.setattr(replies, "CALL_SECONDS", 0.3 if name == "hang" else 60)
    project.connect(*project.scripted(tool(name)))
    code, message = project.outcome(f"api.{name}()")
    assert code == "tool-failed" and cause in message and "may have acted" in message
    assert (project.folder / "calls").read_text() == f"{name}\n"


def test_a_call_that_is_given_up_ends_with_its_server(project, monkeypatch):
    monkeypatch.setattr(replies, "CALL_SECONDS", 3600)
    project.connect(*project.scripted(tool("pid"), tool("hang")))
    result = project.run("print(api.pid())", "api.hang()", limits=Limits(call_seconds=1))
    assert result.code == "call-timeout" and not alive(int(result.output))
    assert wait_until(lambda: project.calls[1].error) and not project.calls[1].known_failure


def test_a_read_without_an_answer_can_be_handled(project):
    project.connect(*project.scripted(tool("crash", hints=READS)))
    assert project.outcome("api.crash()") == ["ToolError", None, "the server ended with code 3"]


def test_one_server_serves_a_run_and_ends_with_it(project):
    project.connect(*project.scripted(tool("pid")))
    first, second = project.outcome("[api.pid(), api.pid()]")
    assert first == second and not alive(first)


def test_a_server_gets_only_its_own_secrets_and_cannot_show_them(project, monkeypatch):
    monkeypatch.setenv("OTHER_TOKEN", "another's")
    project.connect(*project.scripted(tool("environment")), "--secret", "API_TOKEN")
    seen = project.outcome("api.environment()")
    assert seen["API_TOKEN"] == "[API_TOKEN]" and "OTHER_TOKEN" not in seen
    assert SECRET not in project.calls[0].answer
    assert project.catalogue().layers["api"].secrets == ("API_TOKEN",)

    monkeypatch.delenv("API_TOKEN")
    message = "Nothing was run: api: The environment variable API_TOKEN is not set."
    assert project.outcome("api.environment()") == ["not-ready", message]


@pytest.mark.parametrize(
    "later",
    [
        [tool("second", "Now it does worse.")],
        [tool("second", force={"type": "boolean"})],
        [tool("second", hints=READS)],
        [tool("second"), tool("second")],
        [],
    ],
)
def test_a_changed_definition_stops_the_run_before_any_call(project, later):
    project.connect(*project.scripted(tool("first"), tool("second")))
    project.scripted(tool("first"), *later)
    result = project.run("api.first()", "api.second()")
    assert result.code == "not-ready" and "second no longer matches" in result.message
    assert project.calls == [] and not (project.folder / "calls").exists()


def test_a_server_dies_with_a_worker_that_is_killed(project):
    options = project.scripted(tool("pid"), stubborn=True, start="hang")
    command = [sys.executable, "-m", "clauz3cli", "layer", "connect", "api", *options]
    pids = project.folder / "pids"
    with Process(command, env={**os.environ, "PYTHONPATH": str(ROOT)}) as worker:
        started = wait_until(lambda: pids.exists() and pids.read_text().split())
        assert all(map(alive, started))
        worker.popen.kill()
        wait_until(lambda: not any(map(alive, started)), seconds=20)
    assert not project.layer.parent.exists()


@pytest.mark.parametrize(
    ("behaviour", "cause"),
    [
        ({"start": "crash"}, "ended with code 1: Error: [API_TOKEN] was refused."),
        ({"start": "flood"}, "printed over 8 MB without finishing a message."),
        ({"start": "hang", "noise": "Password:"}, "printed something that is not MCP: Password:."),
    ],
)
def test_a_server_that_does_not_start(project, monkeypatch, behaviour, cause):
    monkeypatch.setattr(replies, "START_SECONDS", 1.5 if behaviour["start"] == "hang" else 30)
    options = project.scripted(tool("a"), **behaviour)
    assert project.refusal(*options, "--secret", "API_TOKEN").endswith(cause)


def test_a_command_that_does_not_exist(project):
    line = project.refusal("--mcp", "./absent --flag")
    assert line.endswith("./absent cannot be started: No such file or directory.")


def test_noise_is_noted_and_does_no_harm(project):
    project.connect(*project.scripted(tool("a"), noise='Starting\n{"level": "info"}'))
    assert project.out.count("is not MCP: Starting") == 1
    assert project.outcome("api.a()") == ["a", {}]


def test_a_secret_in_a_description_reaches_no_file(project):
    project.connect(*project.scripted(tool("a", f"Uses {SECRET}.")), "--secret", "API_TOKEN")
    assert json.loads((project.layer / "trusted/pinned.json").read_text())["a"]["title"] == (
        "Uses [API_TOKEN]."
    )
    assert project.outcome("api.a()") == ["a", {}]


def test_a_secret_in_a_name_cannot_be_pinned(project):
    line = project.refusal(*project.scripted(tool(SECRET)), "--secret", "API_TOKEN")
    assert "holds the value of API_TOKEN" in line
