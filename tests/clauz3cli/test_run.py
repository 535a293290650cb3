import pytest

from clauz3cli.main import main
from tests.harness import sources
from tests.harness.service import HELLO, Service


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("run") / "data") as running:
        yield running


@pytest.fixture
def clauz3(service, monkeypatch, capsys):
    """Run the command in this process, as the agent. Returns its exit code and all it printed."""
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
