import json
import shlex
import sys
from pathlib import Path

import pytest

from clauz3._loading import load
from clauz3cli.main import main
from tests.runner.conftest import Approval

SERVERS = Path(__file__).with_name("servers")
SECRET = "s3cret/to+ken"


class Project:
    """A working folder, in which a test connects a layer called `api` and runs programs."""

    def __init__(self, folder, capfd):
        self.folder, self.capfd = folder, capfd
        self.layer = folder / "tools" / "api"

    def command(self, *options, name="api"):
        """The exit code. What was printed is in `out` and `err`."""
        self.capfd.readouterr()
        code = main(["layer", "connect", name, *map(str, options)])
        self.out, self.err = self.capfd.readouterr()
        return code

    def connect(self, *options, name="api"):
        assert self.command(*options, name=name) == 0, self.err
        assert self.err == ""
        return self.tools(name)

    def refusal(self, *options):
        """The one line with which connecting fails, having changed nothing."""
        before = self.files()
        assert self.command(*options) == 2, self.out
        [line] = self.err.splitlines()
        assert self.files() == before
        return line

    def document(self, paths, url="http://127.0.0.1:9", **more):
        head = {} if "swagger" in more else {"openapi": "3.0.3", "servers": [{"url": url}]}
        (self.folder / "api.json").write_text(json.dumps({**head, "paths": paths, **more}))
        return "--openapi", "api.json"

    def scripted(self, *tools, **behaviour):
        """The options for servers/scripted.py, which then lists these tools."""
        (self.folder / "script.json").write_text(json.dumps({"tools": tools, **behaviour}))
        return "--mcp", shlex.join([sys.executable, "-S", str(SERVERS / "scripted.py")])

    def files(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

    def edit(self, name, old, new):
        path = self.layer / "trusted" / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new, 1))

    def catalogue(self):
        return load([self.folder / "tools"], shipped=False)

    def tools(self, layer="api"):
        return {each.name: each for each in self.catalogue().tools.values() if each.layer == layer}

    def program(self, *lines):
        body = "".join(f"    {line}\n" for line in lines)
        return (
            "import clauz3\nfrom datetime import date, datetime\nfrom decimal import Decimal\n"
            f"from tools.api.trusted import effects as api\ndef main():\n{body}"
        )

    def run(self, *lines, limits=None):
        """Run these lines through the gate. The journal is then in `calls`."""
        approval = Approval(self.program(*lines), self.catalogue())
        self.calls = approval.calls
        return approval.run(limits=limits)

    def outcome(self, call):
        """What a program that handles a ToolError makes of this call."""
        handler = "except clauz3.ToolError as e: return ['ToolError', e.status, e.message]"
        result = self.run(f"try: return {call}", handler)
        return result.result if result.code == "finished" else [result.code, result.message]


@pytest.fixture
def project(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("API_TOKEN", SECRET)
    return Project(tmp_path, capfd)


def operation(name, *parameters, body=None, media="application/json", **more):
    made = {"operationId": name, "parameters": list(parameters), **more}
    if body is not None:
        made["requestBody"] = {"required": True, "content": {media: {"schema": body}}}
    return made


def parameter(name, place="query", schema=None, **more):
    return {"name": name, "in": place, "schema": schema or {"type": "string"}, **more}


def record(**fields):
    return {"type": "object", "properties": fields}


def tool(name, description="Does it.", hints=None, **fields):
    made = {"name": name, "description": description, "inputSchema": record(**fields)}
    return made | ({"annotations": hints} if hints else {})
