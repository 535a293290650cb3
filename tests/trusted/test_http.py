import gzip
import inspect
import json
import socket

import pytest

from clauz3 import ToolError
from clauz3._loading import LayerError, load
from tests.harness.answers import GZIP, READABLE, UNREADABLE

TOKEN = "tok_0123456789"


@pytest.fixture
def api(listener, monkeypatch):
    def start(*answers):
        server = listener(*answers)
        server.origin = f"http://{server.host}"
        monkeypatch.setenv("CLAUZ3_HTTP_HOSTS", f"api.example.com, {server.origin}")
        headers = {server.origin: {"Authorization": f"Bearer {TOKEN}"}, "a.example": {"Key": "k"}}
        monkeypatch.setenv("CLAUZ3_HTTP_HEADERS", json.dumps(headers))
        return server

    return start


def test_a_get_and_a_post_carry_the_hosts_own_credentials(perform, api):
    server = api("Grüße".encode(), b"made")
    assert perform("http.http_get", f"{server.origin}/a b?q=é/..") == "Grüße"
    assert perform("http.http_post", server.origin, "é", "text/plain") == "made"
    assert server.targets == [("GET", "/a%20b?q=%C3%A9/.."), ("POST", "/")]
    headers, body = server.received[1]
    assert (headers["Authorization"], "Key" in headers) == (f"Bearer {TOKEN}", False)
    assert (headers["Idempotency-Key"], body.decode()) == ("rcp_test-2", "é")


@pytest.mark.parametrize(
    "url",
    [
        "https://other.example.com/",
        "http://api.example.com/",
        "https://api.example.com:8443/",
        "https://api.example.com.other.example/",
        "https://api.example.com@other.example/",
        "https://api.example.com:x@other.example/",
        "https://ann@api.example.com/",
        "https://api.example.com\\@other.example/",
        "https://api.example.com#@other.example/",
        "https://api.example.com/v1/../admin",
        "https://api.example.com/v1/%2e%2E/admin",
        "https://api.example.com/v1/%252e%252e%2fadmin",
        "https://api.example.com/v1/..;/admin",
        "https://api.example.com/v1/%2e%2e%00/admin",
        "https://api.example.com/a\r\nHost: other.example",
        "file:///etc/hostname",
        "//api.example.com/",
    ],
)
def test_a_refused_url_connects_nowhere(perform, monkeypatch, url):
    monkeypatch.setenv("CLAUZ3_HTTP_HOSTS", "api.example.com")
    for owner, name in (socket, "getaddrinfo"), (socket.socket, "connect"):
        monkeypatch.setattr(owner, name, lambda *_, **__: pytest.fail("it tried to connect"))
    with pytest.raises(ToolError, match=r"not a plain URL|not allowed|in its path"):
        perform("http.http_get", url)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (302, "redirects are not followed"),
        (404, "HTTP 404"),
        ("mislabelled", "repeats a credential"),
        ((422, {}, f"{TOKEN} is wrong"), "HTTP 422$"),
        ((200, GZIP, gzip.compress(TOKEN.encode())), "repeats a credential"),
        ("flood", "larger than"),
        ("hang", "may have acted"),
        ("drip", "may have acted"),
        (f'{{"echo": "{TOKEN}"}}'.encode(), "repeats a credential"),
    ],
)
def test_a_bad_answer_raises_and_is_not_retried(perform, shipped, api, monkeypatch, answer, cause):
    client = inspect.unwrap(shipped.tools["http.http_post"].body).__globals__["client"]
    monkeypatch.setattr(client, "TIMEOUT", 1 if "acted" in cause else 20)
    server = api(answer)
    with pytest.raises(Exception, match=cause) as raised:
        perform("http.http_post", f"{server.origin}/a", "{}")
    assert (len(server.received), TOKEN in str(raised.value)) == (1, False)


@pytest.mark.parametrize(
    ("answer", "status", "post_is_known"),
    [
        (404, 404, True),
        (307, 307, True),
        (303, 303, False),
        (503, 503, False),
        ("flood", 200, False),
    ],
)
def test_a_post_that_may_have_acted_is_no_tool_error(perform, api, answer, status, post_is_known):
    server = api(answer)
    with pytest.raises(ToolError) as get:
        perform("http.http_get", server.origin)
    with pytest.raises(Exception, match=f"HTTP {status}") as post:
        perform("http.http_post", server.origin, "{}")
    assert (get.value.status, post.type is ToolError) == (status, post_is_known)


def test_a_server_that_is_down_is_a_tool_error(perform, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv(
            "CLAUZ3_HTTP_HOSTS", origin := f"http://127.0.0.1:{deaf.getsockname()[1]}"
        )
        with pytest.raises(ToolError, match="cannot reach"):
            perform("http.http_post", origin, "{}")


@pytest.mark.parametrize("value", [TOKEN, {"api.example.com": {"Key": f"{TOKEN}\n"}}])
def test_broken_credentials_are_not_quoted(perform, api, monkeypatch, value):
    server = api()
    text = json.dumps(value).replace("api.example.com", server.origin)
    monkeypatch.setenv("CLAUZ3_HTTP_HEADERS", text)
    with pytest.raises(ValueError, match="must be JSON like") as raised:
        perform("http.http_get", server.origin)
    assert TOKEN not in str(raised.getrepr(style="native"))


@pytest.mark.parametrize("hosts", ["*", "ftp://a.example", "a.example/v1", "u:p@a.example"])
def test_a_bad_host_fails_at_start_up(monkeypatch, hosts):
    monkeypatch.setenv("CLAUZ3_HTTP_HOSTS", hosts)
    with pytest.raises(LayerError, match="CLAUZ3_HTTP_HOSTS"):
        load()


@pytest.mark.parametrize(("headers", "body", "text"), READABLE.values(), ids=READABLE)
def test_an_answer_is_the_text_that_was_meant(perform, api, headers, body, text):
    assert perform("http.http_get", api((200, headers, body)).origin) == text


@pytest.mark.parametrize(("headers", "body", "cause"), UNREADABLE.values(), ids=UNREADABLE)
def test_no_character_is_replaced(perform, api, headers, body, cause):
    with pytest.raises(ToolError, match=cause):
        perform("http.http_get", api((200, headers, body)).origin)


def test_an_error_gives_the_start_of_its_explanation(perform, api):
    server = api((422, {}, "due_date is\nmissing" + "." * 9000))
    with pytest.raises(ToolError, match=r"HTTP 422: due_date is missing\.{481}$"):
        perform("http.http_post", server.origin, "{}")


def test_only_a_secret_may_not_be_repeated(perform, api, monkeypatch):
    said = "application/json 2022-11-28 Negotiate"
    server = api(said.encode(), TOKEN.encode())
    headers = {"Accept": "application/json", "X-Api-Version": "2022-11-28", "X-Client": TOKEN}
    headers["Authorization"] = "Negotiate 0123456789"
    monkeypatch.setenv("CLAUZ3_HTTP_HEADERS", json.dumps({server.origin: headers}))
    assert perform("http.http_get", server.origin) == said
    with pytest.raises(ToolError, match="repeats a credential"):
        perform("http.http_get", server.origin)
