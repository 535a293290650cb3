import json
import os
import pty
import subprocess

import httpx
import pytest

from clauz3cli import client
from clauz3cli.main import main
from tests.harness import sources
from tests.harness.service import CLAUZ3, HELLO


@pytest.fixture
def clauz3(service, monkeypatch, capsys):
    """Run the command in this process, as the agent. Returns its exit code and all it printed."""
    monkeypatch.setattr("clauz3cli.api.FIRST_CONTACT_SECONDS", 0)
    for name, value in service.agent_env.items():
        monkeypatch.setenv(name, value)
    return lambda *arguments: (main(list(map(str, arguments))), "".join(capsys.readouterr()))


def test_an_unproved_program_is_explained_with_its_line(service, tmp_path):
    (source := tmp_path / "pay.py").write_text(sources.PAYS_THE_CARD)
    with source.open() as stdin:
        agent = service.cli("run", "-", stdin=stdin)
    assert agent.wait() == 1
    for expected in "Not proved (refuted)", "  line ", "It happens if balance answers":
        assert expected in agent.output


def test_inputs_and_intent_arrive_and_output_comes_back_harmless(service, tmp_path):
    source, inputs = tmp_path / "echo.py", tmp_path / "inputs.json"
    source.write_text(sources.program("print(text)", parameters="text: str"), encoding="utf-16")
    inputs.write_text(r'{"text": "hi\u001b[2J"}')
    agent, request_id = service.run(source, "--inputs", f"@{inputs}", "--intent", "An echo")
    assert service.decide(request_id).json()["intent"] == "An echo"
    assert agent.wait() == 0
    assert "Output:\n  hi\\x1b[2J\n" in agent.output


def test_a_failed_run_says_where_and_why(service, tmp_path):
    (source := tmp_path / "pay.py").write_text(sources.program('withdraw("nowhere", 5)'))
    agent, request_id = service.run(source)
    service.decide(request_id)
    assert agent.wait() == 1
    assert "gap in bank" in agent.output
    assert 'bank.withdraw(account="nowhere", amount=5) -> failed' in agent.output
    assert "failed on line 7: bank.withdraw failed" in agent.output


def test_a_revision_ends_the_wait_for_its_parent(service):
    first, parent = service.run(HELLO)
    _, revision = service.run(HELLO, "--parent", parent)
    assert first.wait() == 1
    assert f"The agent revised it as {revision}" in first.output


def test_an_agent_that_cannot_block_gets_by_on_exit_codes(clauz3, service, tmp_path):
    assert "from tools.email.trusted import contracts as email" in clauz3("tools")[1]
    (source := tmp_path / "answer.md").write_text(
        f"Here you are:\n```python\n{sources.TWO_EMAILS}```\n"
    )
    code, printed = clauz3("check", source)
    assert code == 0 and "@clauz3.guarantee(emails.unique_recipients())" in printed

    code, printed = clauz3("run", source, "--wait", 0, "--json")
    request_id = json.loads(printed.splitlines()[0])["id"]
    service.decide(request_id, "request_info", "Why two?")
    again, printed = clauz3("status", request_id, "--wait", 60)
    assert (code, again) == (3, 3) and f"reply {request_id}" in printed
    assert json.loads(clauz3("reply", request_id, "Both asked.", "--json")[1])["state"] == "pending"
    assert [clauz3(each, request_id)[0] for each in ("cancel", "status", "cancel")] == [0, 1, 2]

    source.write_text(sources.OVERSPENDS)
    assert clauz3("check", source, "--json")[0] == 1


def test_a_terminal_gets_a_status_line(service):
    ours, theirs = pty.openpty()
    environment = os.environ | service.agent_env
    subprocess.run([*CLAUZ3, "run", HELLO, "--wait", "2"], stderr=theirs, env=environment)
    assert b"\r\x1b[Kpending, 0:0" in os.read(ours, 4096)
    os.close(ours), os.close(theirs)


def test_a_change_whose_answer_is_lost_is_made_once(service, monkeypatch):
    real, lost = httpx.Client.request, set()

    def losing_each_first_answer(self, method, path, **options):
        response = real(self, method, path, **options)
        if method == "POST" and path not in lost:
            lost.add(path)
            raise httpx.ReadError("the service restarted")
        return response

    agent = client.Client(*service.agent_env.values())
    with monkeypatch.context() as patch:
        patch.setattr(agent._http, "request", losing_each_first_answer.__get__(agent._http))
        request = agent.submit(sources.HELLO, intent="just once")
        service.decide(request["id"], "request_info", "Why?")
        assert agent.wait(request["id"])["state"] == "needs_info"
        assert len(agent.reply(request["id"], "So.")["messages"]) == 2
        assert agent.cancel(request["id"])["state"] == "cancelled"
    intents = [each["intent"] for each in service.agent.get("requests").json()["results"]]
    assert (intents.count("just once"), len(lost)) == (1, 3)


@pytest.mark.parametrize(
    "wrapped",
    ["```\n{}```", "\ufeff```Python\r\n{}```\r\n", "~~~~py\n{}~~~~\nHope it helps!", "{}"],
)
def test_a_fence_comes_off(wrapped):
    assert client.unfenced(wrapped.format(sources.HELLO)) == sources.HELLO
    quoting = 'import json\nNOTE = """\n' + wrapped.format("x\n") + '\n"""\n'
    assert client.unfenced(quoting) == quoting


@pytest.mark.parametrize(
    "answer", [b"<html>", b'{"id": "clr_1", "state": "succeeded"}', b"[]", 302]
)
@pytest.mark.parametrize("command", ["tools", "status clr_1", "cancel clr_1"])
def test_a_reply_that_is_not_ours(clauz3, listener, monkeypatch, answer, command):
    monkeypatch.setenv("CLAUZ3_APPROVAL_SERVICE", f"http://{listener(answer).host}")
    code, printed = clauz3(*command.split())
    assert (code, printed.count("\n")) == (2, 1) and "not a clauz3 service" in printed


@pytest.mark.parametrize(
    ("environment", "arguments", "cause"),
    [
        ({"CLAUZ3_TOKEN": ""}, [HELLO], "Set CLAUZ3_TOKEN"),
        ({"CLAUZ3_TOKEN": "clz_0"}, [HELLO], "not one of ours"),
        ({"CLAUZ3_TOKEN": "é"}, [HELLO], "characters that no token has"),
        ({"CLAUZ3_APPROVAL_SERVICE": "http://127.0.0.1:{closed}"}, [HELLO], "Cannot reach"),
        ({"CLAUZ3_APPROVAL_SERVICE": "{url}/elsewhere"}, [HELLO], "not a clauz3 service"),
        ({"CLAUZ3_APPROVAL_SERVICE": "127.0.0.1"}, [HELLO], "http://"),
        ({}, ["missing.py"], "Cannot read missing.py"),
        ({}, [HELLO, "--inputs", "{"], "not valid JSON"),
        ({}, [HELLO, "--inputs", '{"to": 1, "to": 2}'], "'to' is repeated"),
        ({}, [HELLO, "--inputs", "[]"], "JSON object"),
        ({}, [HELLO, "--intent", "\udc80"], "lone surrogate"),
    ],
)
def test_a_mistake_is_one_line(
    clauz3, service, free_port, monkeypatch, environment, arguments, cause
):
    for name, value in environment.items():
        monkeypatch.setenv(name, value.format(url=service.url, closed=free_port))
    code, printed = clauz3("run", *arguments)
    assert (code, printed.count("\n")) == (2, 1)
    assert cause in printed


def test_a_file_that_is_not_text_names_the_line(clauz3, tmp_path):
    (source := tmp_path / "latin.py").write_bytes(b"# one\n# caf\xe9\n")
    assert clauz3("run", source) == (2, f"clauz3: {source} is not UTF-8 text, on line 2.\n")


def test_check_passes_a_bounded_program(clauz3, tmp_path):
    (source := tmp_path / "mail.py").write_text(sources.STOPS_PARTWAY)
    code, printed = clauz3("check", source)
    assert code == 0 and printed.startswith("Bounded") and "\n  line 9: " in printed


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--runs-per-day", 1], "must end. Add --standing DAYS"),
        (["--standing", 3], "must limit its runs. Add --runs-per-day N"),
        (["--standing", 9999, "--runs-per-day", 1], "from 1 to 366"),
        (["--standing", 3, "--runs-per-day", 1, "--inputs", '{"a": 1}'], "is for all inputs"),
    ],
)
def test_a_standing_approval_that_is_asked_for_wrongly_is_refused(clauz3, flags, cause):
    code, said = clauz3("run", HELLO, *flags)
    assert code == 2 and cause in said
