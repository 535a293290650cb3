"""Reading API documents: each dialect, each encoding, and what cannot be connected."""

import json

import pytest
import yaml

from tests.connectors.conftest import SECRET, operation, parameter, record
from tests.harness.service import ROOT

BILLING = (ROOT / "examples/billing/openapi.yaml").read_text()
GOOD = {"/good": {"get": operation("good")}}


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def post(body=None, *parameters, **more):
    return {"post": operation("bad", *parameters, body=body, **more)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text", [BILLING, json.dumps(yaml.safe_load(BILLING))], ids=["yaml", "json"]
)
def test_the_billing_api(project, text, encoding):
    (project.folder / "api").write_text(text.replace("an order", "é"), encoding, newline="\r\n")
    tools = project.connect("--openapi", "api")
    assert [(each.written, each.read_only) for each in tools.values()] == [
        ("list_orders(customer: str | None = None) -> object", True),
        ("get_order(id: int) -> object", True),
        ("list_refunds() -> object", True),
        ("create_refund(body: dict[str, object]) -> object", False),
    ]
    assert tools["get_order"].title == "Get é"
    assert "[{id: int, customer: str, total: int | float}]" in tools["list_orders"].doc


def test_yaml_is_read_as_version_1_2(project):
    choices = "{enum: [no, on, 12:30, 2030-01-31, 010, 1e3, =]}"
    text = BILLING.replace("schema: {type: string}", f"schema: {choices}").replace('"200"', "200")
    (project.folder / "api.yaml").write_text(text)
    doc = project.connect("--openapi", "api.yaml")["list_orders"].doc
    assert '"no" | "on" | "12:30" | "2030-01-31" | 10 | 1000.0 | "="' in doc
    assert "Expected answer" in doc


def test_swagger_2(project, listener):
    server = listener(200)
    ids = {"name": "ids", "in": "query", "type": "array", "items": {"type": "integer"}}
    name = {"name": "name", "in": "formData", "type": "string", "required": True}
    body = {"name": "pet", "in": "body", "schema": {"$ref": "#/definitions/Pet"}}
    paths = {
        "/pets": {"get": {"parameters": [ids]}, "post": operation("add", body)},
        "/names": {"post": operation("name", name)},
    }
    pets = {"Pet": record(age={"type": "integer", "minimum": 0, "exclusiveMinimum": True})}
    place = {"host": server.host, "basePath": "/v2", "schemes": ["http"]}
    project.connect(*project.document(paths, swagger="2.0", definitions=pets, **place))
    result = project.run(
        "api.get_pets([1, 2])",
        "api.add({'age': 1})",
        "api.name({'name': 'é'})",
        "api.add({'age': 0})",
    )
    assert (result.code, result.line) == ("bad-call", 9)
    assert server.targets == [
        ("GET", "/v2/pets?ids=1%2C2"),
        ("POST", "/v2/pets"),
        ("POST", "/v2/names"),
    ]
    assert [body for _, body in server.received] == [b"", b'{"age":1}', b"name=%C3%A9"]


def test_openapi_3_0s_own_keywords_and_a_tree(project, listener):
    node = record(
        id={"type": "integer", "readOnly": True},
        name={"type": "string", "nullable": True, "pattern": r"^\p{L}+$"},
        children={"type": "array", "items": ref("Node")},
    )
    components = {"schemas": {"Node": node | {"required": ["id", "name"]}}}
    url = f"http://{listener(200).host}"
    project.connect(*project.document({"/": post(ref("Node"))}, url, components=components))
    assert project.outcome("api.bad({'name': None, 'children': [{'name': 'a'}]})") == ""
    _, message = project.outcome("api.bad({'name': None, 'children': [{'name': 1}]})")
    assert "`body.children[0].name` breaks the pinned schema" in message


@pytest.mark.parametrize(
    ("item", "reason"),
    [
        (post(ref("Absent")), "leads nowhere"),
        (post(ref("Self")), "leads only back to itself"),
        (post(ref("Round")), "leads only back to itself"),
        (post({"$ref": "other.json#/a"}), "is not fetched"),
        (post({"$dynamicRef": "#a"}), "uses $dynamicRef"),
        ({"$ref": "file:///etc/paths.json"}, "is not fetched"),
        (post({"type": "money"}), "its schema is not valid"),
        (post({}, media="image/png"), "its body is image/png"),
        (post(None, parameter("a-b"), parameter("a_b")), "would both be called a_b"),
        (post({}, parameter("body")), "would both be called body"),
        (post(None, parameter("_server")), "is reserved"),
        (post(None, parameter("id", "cookie", required=True)), "may not set `id` in the cookie"),
        (post(None, parameter("p", schema=record(), required=True)), "could pass for parameters"),
        (post(None, "a parameter"), "malformed"),
        (post(servers=[{"url": "https://elsewhere.example"}]), "another address"),
    ],
)
def test_an_operation_that_cannot_be_expressed_is_listed(project, item, reason):
    components = {"schemas": {"Self": ref("Self"), "Round": {"anyOf": [{"allOf": [ref("Round")]}]}}}
    tools = project.connect(*project.document({**GOOD, "/bad": item}, components=components))
    [line] = [each for each in project.out.splitlines() if each.startswith("Skipped")]
    assert list(tools) == ["good"] and reason in line


def test_no_reference_is_fetched(project, listener):
    server = listener(200)
    url = f"http://{server.host}"
    remote = {"$ref": f"{url}/schema"}
    answer = {"200": {"content": {"application/json": {"schema": remote}}}}
    body = {"$id": f"{url}/id", "$schema": f"{url}/meta", **record(a=ref("A"))}
    paths = {
        "/bad": post(remote),
        "/good": {"post": operation("good", body=body, responses=answer)},
    }
    project.connect(*project.document(paths, url, components={"schemas": {"A": {}}}))
    assert "good: the shape of its answer is unknown" in project.out
    assert project.outcome("api.good({'a': 1})") == ""
    assert server.targets == [("POST", "/good")]


def test_aliases_that_stand_for_billions(project):
    rows = "".join(f"x{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
    text = f"x0: &a0 [1]\n{rows}" + BILLING.replace("{type: string}", "{enum: *a12}", 1)
    (project.folder / "api.yaml").write_text(text)
    assert "list_orders" not in project.connect("--openapi", "api.yaml")
    assert "more than 50,000 parts" in project.out


def test_no_parameter_can_set_the_operators_headers_the_host_or_the_method(project):
    names = "X_Tenant", "Host", "authorization", "X-HTTP-Method-Override", "X-Trace"
    parameters = [*(parameter(name, "header") for name in names), parameter("_method")]
    options = project.document({"/": post(None, *parameters)})
    assert list(project.connect(*options, "--header", "x-tenant: 7")["bad"].parameters) == [
        "X_Trace"
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "should hold names with values"),
        (b'{"openapi": "3.0.0",\n"paths": {]}', "api, line 2: "),
        (b"openapi: 3.0.0\npaths: [\n", "api, line 3: "),
        (b"openapi: 3.0.0\npaths: {}\npaths: {}", "line 3: this key is repeated"),
        (b"title: caf\xe9", "not JSON or YAML in UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (b"a: " + b"[" * 100_000, "nest"),
        (b"openapi: 4.0.0", "is not an OpenAPI 3.0, 3.1 or Swagger 2.0 document"),
        (b"openapi: 3.1.0", "has no `paths`"),
        (b"openapi: 3.1.0\npaths: {}", "Give --base-url"),
        (b"openapi: 3.1.0\npaths: {}\nservers: [{url: 'http://a'}]", "No tool can be connected"),
    ],
    ids=range(11),
)
def test_a_document_that_cannot_be_used(project, content, cause):
    (project.folder / "api").write_bytes(content)
    assert cause in project.refusal("--openapi", "api")


def test_headers_go_with_a_documents_request_only_to_the_api(project, listener):
    document = json.dumps({"openapi": "3.1.0", "servers": [{"url": "/v1"}], "paths": GOOD}).encode()
    elsewhere = listener(document)
    api = listener((302, {"Location": f"http://{elsewhere.host}/doc"}, ""))
    options = "--openapi", f"http://{api.host}/doc", "--header", "X-Key: ${API_TOKEN}"
    project.connect(*options, "--base-url", f"http://{api.host}/v1")
    project.connect(*options, name="relative")
    assert f"Calls go to http://{api.host}/v1" in project.out
    assert [headers.get("X-Key") for headers, _ in api.received] == [SECRET, None]
    assert [headers.get("X-Key") for headers, _ in elsewhere.received] == [None, None]


def test_a_fence_is_named_as_the_cause(project):
    (project.folder / "api.yaml").write_text(f"```yaml\n{BILLING}```\n")
    assert "Markdown code fence" in project.refusal("--openapi", "api.yaml")
