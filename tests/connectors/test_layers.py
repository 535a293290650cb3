"""The layer that connecting writes: its names, its marks, its digest, and updates to it."""

import ast
from pathlib import Path

import pytest

from clauz3._loading import LayerError, load
from clauz3cli.main import main
from prover import supervised
from tests.connectors.conftest import SECRET, operation, parameter, record, tool
from tests.runner.conftest import Approval

READS = {"readOnlyHint": True}
PATHS = {
    "/orders": {
        "get": operation("orders/list", summary="List orders"),
        "post": operation("orders/refund", body=record(amount={"type": "number"})),
    }
}


def test_names(project):
    names = "get-sum", "import", "2fa", "ﬁnd é", "list", "str", "a-b", "a.b", "__builtins__"
    words = {"type": "array", "items": {"type": "string"}}
    tools = project.connect(*project.scripted(*(tool(name, tool=words) for name in names)))
    assert list(tools) == ["get_sum", "import_", "_2fa", "find_é", "list", "str"]
    assert {str(each.parameters["tool"]) for each in tools.values()} == {"list[str] | None"}
    assert project.out.count("clashes with another tool's: both would be a_b") == 2
    assert "Skipped __builtins__: the name __builtins__ is reserved" in project.out
    assert project.outcome("api.find_é(['x'])") == ["ﬁnd é", {"tool": ["x"]}]
    assert (
        supervised.prove(project.program("api._2fa()"), project.catalogue())["verdict"] == "proved"
    )


def test_a_description_is_only_text(project):
    words = '"""\nimport os\n""" \\N{x} \\" \0\x1b[2J\u202e<b>{0} """" \\'
    described = {"enum": [words], "description": words}
    tools = project.connect(*project.scripted(tool("a", words, x=described)))
    shown = '""" import os """ \\N{x} \\" [2J<b>{0} """" \\'
    assert tools["a"].title == shown and tools["a"].doc.startswith(shown)
    function = ast.parse((project.layer / "trusted/effects.py").read_text()).body[-1]
    assert [type(each) for each in function.body] == [ast.Expr, ast.Return]


def test_a_title_that_looks_like_another_value_stays_text(project):
    titles = ["1e3", "08", "true", "no", "null", "a: b"]
    tools = project.connect(*project.scripted(*(tool(f"t{n}", t) for n, t in enumerate(titles))))
    assert [each.title for each in tools.values()] == titles


def test_a_docstring_is_bounded(project):
    wide = record(**{f"field_{n}": {"type": "string"} for n in range(80)})
    big = tool("a", "word\n\n" * 5000, **{f"p{n}": wide for n in range(6)}) | {"outputSchema": wide}
    assert len(project.connect(*project.scripted(big))["a"].doc) < 5000


def test_a_namesake_leaves_the_shipped_layer_on(project):
    project.connect(*project.scripted(tool("send_email"), tool("read_file")))
    assert {"api.send_email", "email.send_email"} <= load([project.layer]).tools.keys()


def test_only(project):
    options = project.document(PATHS)
    assert "--only x* matches none of the 2 tools" in project.refusal(*options, "--only", "x*")
    assert list(project.connect(*options, "--only", "orders/l*")) == ["orders_list"]
    assert list(project.connect("--update")) == ["orders_list"]
    assert len(project.connect("--update", "--only", "orders_*")) == 2


def test_an_edit_of_the_marks_needs_no_command(project):
    project.connect(*project.document(PATHS))
    assert "orders_list    read-only     List orders" in project.out
    project.edit("marks.yaml", "title: orders/refund", "title: Refund an order")
    arguments = "\n  arguments:\n    body.amount: {label: Refund, unit: USD}"
    project.edit("marks.yaml", ": irreversible", f": compensatable{arguments}")
    refund = project.tools()["orders_refund"]
    assert (refund.title, refund.reversibility) == ("Refund an order", "compensatable")
    assert (refund.labels, refund.units) == ({"body.amount": "Refund"}, {"body.amount": "USD"})
    assert main(["layer", "check", str(project.layer)]) == 0


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("marks.yaml", "read_only: false", "read_only: true"),
        ("pinned.json", '"POST"', '"DELETE"'),
        ("connection.yaml", "127.0.0.1:9", "127.0.0.1:10"),
        ("connection.yaml", "API_TOKEN", "OTHER_TOKEN"),
    ],
)
def test_an_approval_is_tied_to_each_file(project, name, old, new):
    project.connect(*project.document(PATHS), "--header", "X-Key: ${API_TOKEN}")
    approval = Approval(project.program("pass"), project.catalogue())
    project.edit(name, old, new)
    assert approval.run().code == "finished"  # a worker goes by the bytes that it loaded
    approval.catalogue = project.catalogue()
    assert approval.run().code == "digest-changed"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("read_only: false", "read_only: 'false'", "orders_refund: `read_only` must be true or"),
        ("read_only: false", "readonly: true", "`readonly` is not one of"),
        ("  read_only: false\n", "", "`read_only` is missing"),
        (": irreversible", ": maybe", "`reversibility` must be one of"),
        (": irreversible", ": reversible\n  arguments: {sum: {unit: USD}}", "no argument `sum`"),
        ("orders_refund:", "order_refund:", "orders_refund: it needs an entry"),
        ("orders_refund:", "orders_list:", "marks.yaml, line 12: this key is repeated"),
    ],
)
def test_a_mistake_in_the_marks_stops_the_load(project, old, new, cause):
    project.connect(*project.document(PATHS))
    project.edit("marks.yaml", old, new)
    with pytest.raises(LayerError, match=cause):
        project.catalogue()


def test_an_update_shows_what_changed_and_keeps_the_operators_work(project):
    kept, same = tool("kept", hints=READS), tool("same", hints=READS)
    project.connect(
        *project.scripted(kept, same, tool("gone"), tool("turns", hints=READS), tool("b"))
    )
    project.edit("marks.yaml", "kept:\n  title: Does it.", "kept:  # checked by Ann\n  title: Mine")
    (project.layer / "trusted" / "notes.py").write_text("OURS = 1\n")
    (project.layer / "clauz3.yaml").write_text("title: Ours  # and a comment\n")
    before = project.files()
    project.connect("--update")
    assert project.out.startswith("No definition has changed.") and project.files() == before

    changed = tool("kept", "Does more.", READS, force={"type": "boolean"})
    project.scripted(changed, same, tool("turns"), tool("b", hints=READS), tool("new", hints=READS))
    tools = project.connect("--update")
    for line in (
        "Removed gone",
        "Added new",
        '  description was "Does it.", and is "Does more."',
        '  inputSchema.properties.force is new: {"type": "boolean"}',
        "Check the mark of turns: it no longer looks read-only",
    ):
        assert line in project.out.splitlines()
    assert "same" not in project.out
    assert [name for name, each in tools.items() if each.read_only] == ["kept", "same", "new"]
    marks = (project.layer / "trusted/marks.yaml").read_text()
    assert "kept:  # checked by Ann\n  title: Mine" in marks and "gone" not in marks
    assert all(
        project.files()[path] == before[path] for path in before if path.stem in ("notes", "clauz3")
    )


def test_an_update_keeps_the_address_and_fails_whole(project):
    project.connect(*project.document(PATHS))
    project.document(PATHS, "http://127.0.0.1:10")
    project.connect("--update")
    assert "Calls go to http://127.0.0.1:9" in project.out

    project.document({**PATHS, "/more": {"get": operation("more", parameter("a"))}})
    project.edit("marks.yaml", ": irreversible", ": maybe")
    assert "marks.yaml, orders_refund: `reversibility` must be" in project.refusal("--update")


def test_a_hand_written_tool_can_call_a_connected_one(project):
    project.connect(*project.scripted(tool("ping")))
    own = Path("tools/own/trusted")
    own.mkdir(parents=True)
    (own / "effects.py").write_text(
        "import clauz3\nfrom tools.api.trusted import effects\n"
        "@clauz3.trusted\ndef wrapped() -> object:\n    return effects.ping()\n"
    )
    source = "from tools.own.trusted.effects import wrapped\ndef main():\n    return wrapped()\n"
    assert Approval(source, project.catalogue()).run(tools=["own.wrapped"]).result == ["ping", {}]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "Give either --mcp or --openapi"),
        (["--mcp", "a", "--openapi", "api.json"], "Give either --mcp or --openapi"),
        (["--mcp", "a 'b"], "cannot be split into words"),
        (["--mcp", "a", "--secret", "UNSET_TOKEN"], "UNSET_TOKEN is not set"),
        (["--mcp", "a", "--secret", f"API_TOKEN={SECRET}"], "not its value"),
        (["--mcp", f"a --key {SECRET}", "--secret", "API_TOKEN"], "holds the value of API_TOKEN"),
        (["--mcp", "a", "--header", "A: b"], "A command has no headers"),
        (["--mcp", f"http://ann:{SECRET[:6]}@127.0.0.1:9"], "A secret in a URL"),
        (["--mcp", f"http://127.0.0.1:9/?api_key={SECRET}"], "A secret in a URL"),
        (["--openapi", "absent.json"], "absent.json: No such file"),
        (["--openapi", "api.json", "--base-url", "example.com"], "is like https://example.com/v1"),
        (["--openapi", "api.json", "--secret", "API_TOKEN"], "gets a secret in a header"),
        (["--openapi", "api.json", "--header", f"Authorization: {SECRET}"], "a secret in a file"),
        (["--openapi", "api.json", "--header", "X-Key: $API_TOKEN"], "write a variable as"),
        (["--openapi", "api.json", "--header", SECRET], "Write a header as"),
        (["--openapi", "api.json", "--update"], "is not a connected layer"),
    ],
)
def test_options_that_cannot_be_used(project, options, cause):
    project.document(PATHS)
    line = project.refusal(*options)
    assert cause in line and SECRET[:6] not in line


def test_an_existing_layer_is_left_alone(project):
    project.connect(*project.document(PATHS))
    assert "Give --update" in project.refusal("--openapi", "api.json")
