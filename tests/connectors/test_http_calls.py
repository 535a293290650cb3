"""What an HTTP API receives from a run, and what the program makes of its answers."""

import json
from email.utils import formatdate
from urllib.parse import parse_qsl

import pytest

from connectors.calling import replies
from prover import supervised
from runner.endings import Limits
from tests.connectors.conftest import SECRET, operation, parameter, record
from tests.harness.answers import READABLE, UNREADABLE
from tests.harness.processes import wait_until

JSON = {"Content-Type": "application/json"}
FORM = "application/x-www-form-urlencoded"
TEXTS = {"type": "array", "items": {"type": "string"}}
REFUND = record(
    amount={"type": "number", "minimum": 0.01, "multipleOf": 0.01},
    currency={"enum": ["usd", "eur"], "default": "usd"},
    lines={"type": "array", "items": {"allOf": [record(id={"type": "integer"})]}},
    notes={**record(by={"type": "string"}), "additionalProperties": True},
)
SEARCH = [
    parameter("q"),
    parameter("tag", schema=TEXTS),
    parameter("ids", schema=TEXTS, explode=False),
    parameter("filter", schema={"type": "object"}, style="deepObject"),
    parameter("open", schema={"type": "boolean", "default": True}),
    parameter("X-Trace", "header"),
]
PATHS = {
    "/orders": {"get": operation("search", *SEARCH), "post": operation("refund", body=REFUND)},
    "/orders/{id}": {"get": operation("get"), "delete": operation("delete")},
    "/orders/{id}/files/{path}": {"get": operation("file")},
    "/form": {"post": operation("form", body={"type": "object"}, media=FORM)},
}


@pytest.fixture
def api(project, listener):
    """Connects to a server that gives these answers."""

    def connect(*answers):
        server = listener(*answers)
        options = project.document(PATHS, f"http://{server.host}/v1/")
        project.connect(*options, "--header", "Authorization: Bearer ${API_TOKEN}")
        return server

    return connect


def test_each_sort_of_parameter(project, api):
    server = api((200, {**JSON, "Set-Cookie": "a=b"}, "[1]"))
    assert (
        project.run(
            "api.search()",
            "api.search('a&open=1 é#', ['x', 'y'], ['1', '2'], {'by': 'ann'}, False, X_Trace='t')",
            "api.file('a b?c#d;e%', 'docs/read me.md')",
        ).code
        == "finished"
    )
    assert [path for _, path in server.targets] == [
        "/v1/orders",
        "/v1/orders?q=a%26open%3D1%20%C3%A9%23&tag=x&tag=y&ids=1%2C2&filter%5Bby%5D=ann&open=false",
        "/v1/orders/a%20b%3Fc%23d%3Be%25/files/docs%2Fread%20me.md",
    ]
    headers = server.received[1][0]
    assert (headers["X-Trace"], headers["Authorization"]) == ("t", f"Bearer {SECRET}")
    assert "Cookie" not in headers


def test_a_json_body_is_sent_exactly(project, api):
    server = api(201)
    notes = "{'on': date(2030, 1, 31), 'at': datetime(2030, 1, 31, 9), 'x': Decimal('1E-30')}"
    project.run(
        f"api.refund({{'amount': Decimal('12345678901234567.10'), 'notes': {notes}}})",
        "api.refund({'amount': 19.99})",
        "api.refund({'amount': Decimal('0.01')})",
    )
    assert [body.decode() for _, body in server.received] == [
        '{"amount":12345678901234567.10,"notes":{"on":"2030-01-31","at":"2030-01-31T09:00:00",'
        '"x":0.000000000000000000000000000001}}',
        '{"amount":19.99}',
        '{"amount":0.01}',
    ]
    assert [headers["Idempotency-Key"] for headers, _ in server.received[:2]] == [
        "rcp_1-1",
        "rcp_1-2",
    ]


def test_a_form_body(project, api):
    server = api(200)
    project.run("api.form({'a': 'x&b=é', 'n': Decimal('1.50'), 'tags': ['p', 'q'], 'm': {'k': 1}})")
    [(headers, body)] = server.received
    assert headers["Content-Type"] == FORM
    pairs = [("a", "x&b=é"), ("n", "1.50"), ("tags", "p"), ("tags", "q"), ("m", '{"k":1}')]
    assert parse_qsl(body.decode()) == pairs


def test_what_may_not_be_sent_is_refused_before_it_is_journalled(project, api):
    server = api(200)
    refusals = {
        "refund({'amount': '5'})": "`body.amount` breaks the pinned schema",
        "refund({'amount': 0.001})": "`body.amount` breaks the pinned schema",
        "refund({'currency': 'gbp'})": "'gbp' is not one of",
        "refund({'amount': 5, 'admin': True})": "`body` has no field 'admin'",
        "refund({'lines': [{'id': 1, 'free': True}]})": "`body.lines[]` has no field 'free'",
        "refund({'notes': {'by': 'ann', 'BY': 'bo'}})": "only in case",
        "form({'to': 'ann', 'To': 'bo'})": "only in case",
        "refund({'notes': {'by': '\\ud800'}})": "lone surrogate",
        "refund({'amount': 10**5000})": "too long",
        "search(limit=3)": "unexpected keyword argument 'limit'",
        "search(ids=['1,2'])": "separates the items",
        "search(tag=[])": "cannot be told from leaving it out",
        "search(filter={'a][b': 1})": "has a bracket",
        "search(X_Trace='a\\r\\nHost: b')": "must be ASCII",
        "form({'_method': 'DELETE'})": "could change the request's method",
        "form({'a': 1, 'a[]': 2})": "as another",
        "delete('')": "must fill one segment",
        "delete('1/files/a')": "must fill one segment",
        "delete('1%2Ffiles')": "must fill one segment",
        "delete('a\\\\b')": "must fill one segment",
        "delete('..')": "`.` or `..`",
        "delete('%2e%2e')": "`.` or `..`",
        "file('1', '../../2')": "`.` or `..`",
    }
    for call, cause in refusals.items():
        code, message = project.outcome(f"api.{call}")
        assert (code, project.calls) == ("bad-call", []) and cause in message, (call, message)
    assert server.received == []


def test_a_breach_of_the_schema_refutes_nothing(project, api):
    api(200)
    program = project.program("api.refund({'currency': 'gbp'})")
    assert supervised.prove(program, project.catalogue())["verdict"] == "proved"


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        ((200, JSON, '{"unexpected": [1.5, null]}'), {"unexpected": [1.5, None]}),
        ((200, {"Content-Type": "text/plain"}, "12"), "12"),
        ((200, JSON, "[NaN]"), "[NaN]"),
        ((204, {}, ""), ""),
        ((200, JSON, json.dumps([SECRET]).replace("/", "\\/")), ["[API_TOKEN]"]),
        ((401, {}, SECRET.replace("/", "\\/")), ["ToolError", 401, "HTTP 401: [API_TOKEN]"]),
        ((404, {}, "x" * 600), ["ToolError", 404, "HTTP 404: " + "x" * 500]),
        ((500, {}, "x" * 495 + SECRET), ["ToolError", 500, f"HTTP 500: {'x' * 495}[API_"]),
        (307, ["ToolError", 307, "HTTP 307 (redirects are not followed)"]),
    ],
)
def test_answers(project, api, answer, outcome):
    server = api(answer)
    assert project.outcome("[api.delete('1')][0]") == outcome
    assert server.targets == [("DELETE", "/v1/orders/1")]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("drip", "did not answer in time"),
        ("drop", "gave no whole answer"),
        ("flood", "larger than 8 MB"),
        ((200, {"Content-Encoding": "compress"}, ""), "compressed"),
        (504, "HTTP 504"),
        (303, "HTTP 303"),
    ],
)
def test_without_a_clear_answer_only_a_read_can_be_handled(
    project, api, monkeypatch, answer, cause
):
    monkeypatch.setattr(replies, "CALL_SECONDS", 0.2 if answer == "drip" else 60)
    api(answer)
    code, message = project.outcome("api.delete('1')")
    assert code == "tool-failed" and cause in message and "may have acted" in message
    kind, _, message = project.outcome("api.get('1')")
    assert kind == "ToolError" and cause in message


@pytest.mark.parametrize("answer", ["hang", "drip"])
def test_a_call_that_is_given_up_ends_with_its_connection(project, api, monkeypatch, answer):
    monkeypatch.setattr(replies, "CALL_SECONDS", 3600)
    api(answer)
    assert project.run("api.delete('1')", limits=Limits(call_seconds=0.3)).code == "call-timeout"
    assert wait_until(lambda: project.calls[0].error) and not project.calls[0].known_failure


def test_a_parameter_called_schema_is_like_any_other(project):
    project.connect(*project.document({"/{schema}": {"delete": operation("drop")}}))
    promise = "from clauz3 import calls\n@clauz3.guarantee(calls.at_most(api.drop, 1))\ndef main"
    program = project.program("if api.drop('a'): api.drop('b')").replace("def main", promise)
    assert supervised.prove(program, project.catalogue())["verdict"] == "refuted"


def test_a_change_that_never_left_can_be_handled(project, api):
    api(200).stop()
    kind, _, message = project.outcome("api.delete('1')")
    assert kind == "ToolError" and message.startswith("cannot reach http://127.0.0.1")


def test_a_read_waits_as_long_as_a_429_asks(project, api, monkeypatch):
    waits = []
    monkeypatch.setattr(replies.time, "sleep", waits.append)
    past = {"Retry-After": formatdate(0, usegmt=True)}
    api((429, {"Retry-After": "7"}, ""), (429, past, ""), 429, b"at last")
    assert project.outcome("api.get('1')") == "at last"
    assert waits == [7, 0, 1] and len(project.calls) == 1


@pytest.mark.parametrize(
    ("call", "wait", "tries"), [("delete", 0, 1), ("get", 0, 5), ("get", 99, 1)]
)
def test_when_a_429_is_the_answer(project, api, call, wait, tries):
    server = api((429, {"Retry-After": str(wait)}, "later"))
    assert project.outcome(f"api.{call}('1')") == ["ToolError", 429, "HTTP 429: later"]
    assert len(server.received) == tries


def test_the_operators_mark_decides_what_is_a_read(project, api):
    server = api((429, {"Retry-After": "0"}, ""))
    project.edit("marks.yaml", "title: get\n  read_only: true", "title: get\n  read_only: false")
    assert project.outcome("api.get('1')")[:2] == ["ToolError", 429]
    assert len(server.received) == 1


def test_an_answer_is_the_text_that_was_meant_or_an_error(project, api):
    cases = [*READABLE.values(), (JSON, b'\xef\xbb\xbf{"a": 1}', {"a": 1})]
    server = api(*((200, headers, body) for headers, body, _ in cases))
    assert project.outcome(f"[api.get('1') for _ in range({len(cases)})]") == [c[2] for c in cases]
    for headers, body, cause in UNREADABLE.values():
        server.answers = [(200, {"Content-Type": "text/plain"} | headers, body)]
        kind, _, message = project.outcome("api.get('1')")
        assert kind == "ToolError" and cause in message
    server.answers = [(422, JSON, b"Zo\xeb \x80")]
    assert project.outcome("api.delete('1')")[:2] == ["ToolError", 422]
