import json

import pytest

from clauz3cli.main import main


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLAUZ3_TOKEN", "clz_secret")
    return tmp_path


def contents(project):
    return {path.name: path.read_bytes() for path in project.iterdir()}


def test_a_new_project_gets_both_files_and_no_token(project):
    assert main(["agent-setup"]) == 0
    assert contents(project).keys() == {"AGENTS.md", ".mcp.json"}
    assert json.loads(contents(project)[".mcp.json"])["mcpServers"]["clauz3"]["args"] == ["mcp"]
    assert b"clz_secret" not in b"".join(contents(project).values())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_what_is_there_stays_and_a_second_run_changes_nothing(project, encoding, end):
    notes, servers = f"# Zoë{end}{end}Be brief.", {"mcpServers": {"zoë": {"command": "x"}}, "k": 1}
    (project / "AGENTS.md").write_bytes(notes.encode(encoding))
    (project / ".mcp.json").write_bytes(json.dumps(servers, ensure_ascii=False).encode(encoding))
    assert main(["agent-setup"]) == 0
    first = contents(project)
    assert (
        first["AGENTS.md"]
        .decode(encoding)
        .startswith(f"{notes}{end}{end}<!-- clauz3: begin -->{end}")
    )
    config = json.loads(first[".mcp.json"].decode(encoding))
    assert config["mcpServers"].pop("clauz3") and config == servers
    assert (main(["agent-setup"]), contents(project)) == (0, first)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".mcp.json", "// mine\n{}"),
        (".mcp.json", "[]"),
        ("AGENTS.md", "<!-- clauz3: begin -->\nMine"),
    ],
)
def test_a_file_that_cannot_be_merged_stops_it_before_any_change(project, capsys, name, text):
    (project / name).write_text(text)
    assert (main(["agent-setup"]), contents(project)) == (2, {name: text.encode()})
    assert name in capsys.readouterr().err


PLAIN = {name: f"${{{name}}}" for name in ("CLAUZ3_APPROVAL_SERVICE", "CLAUZ3_TOKEN")}


@pytest.mark.parametrize(
    ("name", "before", "key", "token"),
    [
        (".mcp.json", None, "mcpServers", "${CLAUZ3_TOKEN}"),
        (".vscode/mcp.json", None, "servers", "${env:CLAUZ3_TOKEN}"),
        (".cursor/mcp.json", None, "mcpServers", "${env:CLAUZ3_TOKEN}"),
        ("mcp.json", {"servers": {}}, "servers", "${env:CLAUZ3_TOKEN}"),
        ("mcp.json", {"servers": {"clauz3": {"env": PLAIN}}}, "servers", "${env:CLAUZ3_TOKEN}"),
        ("mcp.json", {"servers": {"clauz3": {"env": {"CLAUZ3_TOKEN": "x"}}}}, "servers", "x"),
    ],
)
def test_each_editor_gets_variables_in_its_own_syntax(project, name, before, key, token):
    if before:
        (project / name).write_text(json.dumps(before))
    assert main(["agent-setup", "--mcp-file", name]) == 0
    [(found, servers)] = json.loads((project / name).read_text()).items()
    assert (found, servers["clauz3"]["env"]["CLAUZ3_TOKEN"]) == (key, token)
