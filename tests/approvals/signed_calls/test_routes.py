"""Signed calls through the gateway, to the example service and its independent verifier."""

import json
import time
from dataclasses import replace

import pytest

from approvals.base import layers, signing
from approvals.base.errors import Invalid
from approvals.models import Agent, Request, Route
from approvals.services.gateway import actions
from approvals.workers import runs, tasks
from clauz3._declarations.signatures import HEADERS
from tests.harness.notes_api import EXAMPLE, resend

STATED = {"intent-id": "i", "causal-parent": "p", "scope": "notes", "reversibility": "reversible"}
EMPTY = "sha-256=:47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU=:"  # as in RFC 9530
# The digest of the `route` fixture's default route, from the code before routes could be signed.
BEFORE_SIGNING = "sha256:1cefb60dbc05ac826feed85a9dedd175fe5bf48263b9a2c9f2e5a0ea87cb25ec"


@pytest.fixture
def point_at(route):
    def save(upstream, **more):
        more = {"reversibility": "reversible", "signed": True, "headers": ["X-Tenant"], **more}
        return route("notes", upstream, **more)

    return save


@pytest.fixture
def act(notes, point_at, api, monkeypatch):
    def after(request_id, states, seconds, real=actions.after):
        tasks.prove(request_id), tasks.run(request_id)
        return real(request_id, states, 0)

    def send(target="/notes?a=1", body=b"hello", method="POST", headers=()):
        headers = {f"x-proofpath-{name}": each for name, each in STATED.items()} | dict(headers)
        url = f"/gateway/notes{target}"
        return api.generic(method, url, body, "text/plain", headers=headers).json()

    monkeypatch.setattr(actions, "after", after)
    Agent.objects.update(scopes=["notes"])
    point_at(notes.url)
    return send


def test_a_call_is_taken_once_and_names_its_receipt(act, notes):
    said = act(headers={"X-Tenant": "t", "traceparent": f"00-{'a' * 32}-{'b' * 16}-01"})
    receipt = Request.objects.get(pk=said["request_id"]).receipt.id
    [call] = notes.received
    assert call.covered == [
        *("@method", "@authority", "@path", "@query", "content-digest", "clauz3-receipt"),
        *("content-type", "idempotency-key"),
        *(f"x-proofpath-{name}" for name in sorted(STATED)),
        "x-tenant",
    ]
    signed = call.parameters
    assert (signed["expires"] - signed["created"], signed["alg"]) == (60, "ed25519")
    assert signed["keyid"] == signing.signing_key().kid
    assert resend(notes, call) == (401, '{"error": "This call is a replay."}')
    assert notes.notes == [{"text": "hello", "receipt": receipt}]


def test_an_unsigned_or_altered_call_is_refused(act, notes):
    act(headers={"X-Tenant": "t"})
    [call] = notes.received
    notes.verifier.seen.clear()  # so that none of these is refused merely as a replay

    def with_header(name, value):
        return replace(call, headers=call.headers | {name: value})

    longer = call.headers["signature-input"].replace("expires=", "expires=1")
    for altered in [
        replace(call, headers={n: v for n, v in call.headers.items() if n not in HEADERS}),
        replace(call, method="GET"),
        replace(call, target="/other?a=1"),
        replace(call, target="/notes?a=2"),
        replace(call, body=b"HELLO"),
        replace(call, body=b"", headers=call.headers | {"content-length": "0"}),
        with_header("content-digest", EMPTY),
        with_header("clauz3-receipt", "rcp_other"),
        with_header("content-type", "application/json"),
        with_header("x-tenant", "other"),
        with_header("host", "notes.example.com"),
        with_header("signature-input", longer),
        with_header(
            "signature-input", call.headers["signature-input"].replace('keyid="', 'keyid="x')
        ),
        with_header("signature-input", "clauz3=(é"),
    ]:
        assert resend(notes, altered)[0] == 401, altered
    assert resend(notes, call)[0] == 200


def test_a_call_is_no_good_later_or_at_another_service(act, notes, monkeypatch):
    act()
    call = vars(notes.received[0]).values()
    with pytest.raises(EXAMPLE["Refused"], match="does not serve"):
        EXAMPLE["Verifier"](notes.verifier.keys.uri, "other.example.com").check(*call)
    notes.verifier.seen.clear()
    monkeypatch.setattr(time, "time", lambda now=time.time: now() + 70)
    with pytest.raises(EXAMPLE["Refused"], match="too old"):
        notes.verifier.check(*call)


@pytest.mark.parametrize(
    ("method", "target", "body", "arrives_as"),
    [
        ("GET", "", b"", "/"),
        ("POST", "/caf%C3%A9//a/", b"", "/caf%C3%A9//a/"),
        ("POST", "/n?a[]=1&b=%7e+%2F?&c=100%", b"\xff\0", "/n?a[]=1&b=%7e+%2F?&c=100%"),
    ],
)
def test_what_is_signed_is_what_arrives(act, notes, method, target, body, arrives_as):
    assert act(target, body, method)["upstream_status"] == 200
    [call] = notes.received
    assert (call.target, call.body) == (arrives_as, body)
    assert (call.headers["content-digest"] == EMPTY) == (body == b"")


def test_the_operators_headers_are_signed_as_they_are_sent(act, notes, monkeypatch):
    theirs = {"Host": "notes.example.com", "X-Tenant": "ours", "Authorization": "Bearer 12345678"}
    monkeypatch.setenv("CLAUZ3_HTTP_HEADERS", json.dumps({notes.url: theirs}))
    notes.verifier.host = "notes.example.com"
    assert act(headers={"X-Tenant": "t"})["upstream_status"] == 200
    [call] = notes.received
    assert call.headers["x-tenant"] == "ours" and "authorization" not in call.covered


def test_a_redirect_is_not_followed(act, notes, listener, point_at):
    moved = listener((307, {"Location": f"{notes.url}/notes"}, ""))
    point_at(f"http://{moved.host}")
    assert act()["upstream_status"] == 307
    assert (len(moved.received), notes.received) == (1, [])


def test_an_agent_cannot_supply_the_signatures_headers(act, notes, point_at):
    assert act(headers=dict.fromkeys(HEADERS, "forged"))["upstream_status"] == 200
    assert "forged" not in str(notes.received)
    for name in HEADERS:
        with pytest.raises(Invalid) as refusal:
            point_at(notes.url, headers=[name.title()])
        assert f"sets '{name}' itself" in refusal.value.problems["headers"]


def test_a_call_that_is_blocked_is_not_signed(act, notes, monkeypatch):
    monkeypatch.setattr(runs, "signing_key", lambda: pytest.fail("the key was asked for"))
    said = act(headers={"x-proofpath-reversibility": "irreversible"})
    assert (said["proofpath"]["decision"], notes.received) == ("BLOCK", [])


def test_calls_verify_across_a_rotation(act, notes):
    act()
    new = signing.rotate()
    notes.publish()
    assert act()["upstream_status"] == 200
    before, after = notes.received
    assert before.parameters["keyid"] != after.parameters["keyid"] == new.kid
    notes.verifier.seen.clear()
    assert resend(notes, before)[0] == 200


def test_a_call_that_cannot_be_signed_is_not_sent(act, notes, monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setenv("CLAUZ3_HTTP_HEADERS", json.dumps({notes.url: {"Signature": "theirs"}}))
        assert "it already has the header signature" in act()["upstream_error"]
    monkeypatch.setattr(runs, "signing_key", (tmp_path / "lost-key.pem").read_bytes)
    said = act()
    assert "nothing was sent, because the call cannot be signed" in said["upstream_error"]
    assert "key.pem" not in said["upstream_error"]
    assert (said["forwarded"], notes.received) == (False, [])


def test_a_route_that_has_not_opted_in_is_as_it_was(act, notes, point_at, route):
    point_at(notes.url, signed=False, headers=["Signature"])
    assert act(headers={"Signature": "the agent's own"})["upstream_status"] == 401
    assert notes.received[0].headers.keys() & set(HEADERS) == {"signature"}
    route()
    assert layers.catalogue().layers["gateway.accounts"].digest == BEFORE_SIGNING


def test_an_admin_opts_in_on_the_page_or_by_the_api(acting_as, admin):
    desk = acting_as(admin)
    typed = {"upstream": "https://a.example", "scope": "a", "reversibility": "reversible"}
    assert desk.send("routes", {"name": "a", **typed}).json()["signed"] is False
    assert desk.send("routes", {"name": "b", **typed, "signed": True}).json()["signed"] is True
    page = Route.objects.get(name="a").get_absolute_url()
    assert "Its calls are signed." not in desk.get(page).text
    shown = desk.post(page, typed | {"version": 1, "signed": "on"}, follow=True)
    assert "Its calls are signed." in shown.text and shown.context["form"]["signed"].value()
    desk.post(page, typed | {"version": 2})
    assert list(Route.objects.values_list("signed", "version")) == [(False, 3), (True, 1)]
