"""Signed calls to a connected API, in runs, previews and rehearsals."""

import base64

import pytest

from approvals.base import layers, signing
from approvals.lifecycle import previews, review
from approvals.models import Preview, Request
from approvals.workers import runs, tasks
from clauz3._declarations import permit
from clauz3._declarations.errors import ToolError
from clauz3._declarations.signatures import HEADERS
from runner.channel import Channel
from tests.connectors.conftest import Project, operation, parameter, tool
from tests.harness.notes_api import EXAMPLE, FOLDER, Received, resend

ADD_NOTE = (FOLDER / "add_note.py").read_text()


@pytest.fixture
def project(tmp_path, monkeypatch, capfd):
    """What is connected in it is among the service's layers."""
    (folder := tmp_path / "project").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("CLAUZ3_LAYERS", str(folder))
    layers.loaded.cache_clear(), layers.refresh()
    yield Project(folder, capfd)
    layers.loaded.cache_clear()


@pytest.fixture
def connected(project, notes):
    return project.connect(*notes.options, "--sign", name="notes")


def received_by(server):
    return [
        Received(*line, {name.lower(): each for name, each in headers.items()}, body)
        for line, (headers, body) in zip(server.targets, server.received, strict=True)
    ]


def test_a_preview_is_told_from_a_run(connected, notes, proved, reviewer):
    request = proved(ADD_NOTE)
    tasks.preview(preview := previews.start(request.id, reviewer).id)
    assert Preview.objects.get(pk=preview).state == "done" and notes.notes == []
    review.decide(request.id, reviewer, "approve", digest=request.digest, preview=preview)
    tasks.run(request.id)
    request = Request.objects.get(pk=request.id)
    assert request.state == "succeeded"

    receipt = request.receipt.id
    assert [
        (each.method, each.headers.get("clauz3-preview"), each.headers.get("clauz3-receipt"))
        for each in notes.received
    ] == [("GET", preview, None), *[(method, None, receipt) for method in ("GET", "GET", "POST")]]
    assert "clauz3-receipt" not in notes.received[0].covered
    assert {"content-type", "idempotency-key"} < set(notes.received[3].covered)
    assert [resend(notes, each)[0] for each in notes.received[:]] == [401] * 4
    assert notes.notes == [{"text": "The first note", "receipt": receipt}]


def test_the_example_refuses_a_post_from_a_preview(project, notes, proved, reviewer):
    project.connect(*notes.options, "--sign")
    wrongly = "true\n  reversibility: reversible"
    project.edit("marks.yaml", "false\n  reversibility: irreversible", wrongly)
    request = proved(project.program('api.add_note("early")'))
    tasks.preview(previews.start(request.id, reviewer).id)
    [call] = notes.received
    assert "a preview may only GET" in resend(notes, call)[1] and notes.notes == []


def test_each_try_is_signed_anew_as_it_is_sent(project, notes, listener, ran, monkeypatch):
    busy = listener((429, {"Retry-After": "0"}, ""), (307, {"Location": notes.url}, ""))
    wanted = [parameter("name", "path", required=True), parameter("q"), parameter("X-T", "header")]
    paths = {"/a/{name}": {"get": operation("find", *wanted)}}
    project.connect(*project.document(paths, f"http://{busy.host}/v1/../é/"), "--sign")
    keys = [signing.signing_key(), signing.rotate()]
    monkeypatch.setattr(runs, "signing_key", iter(keys).__next__)  # as if rotated between tries
    assert "redirects are not followed" in ran(project.program('api.find("ü", "a &", "t")')).reason
    notes.publish()
    verifier = EXAMPLE["Verifier"](notes.verifier.keys.uri, busy.host)
    for call, key in zip(received_by(busy), keys, strict=True):
        verifier.check(*vars(call).values())
        assert call.target == "/%C3%A9/a/%C3%BC?q=a%20%26"
        assert call.parameters["keyid"] == key.kid and "x-t" in call.covered
    assert notes.received == []


def test_nothing_is_signed_or_sent_outside_the_services_gate(project, notes):
    tools = project.connect(*notes.options, "--sign")
    _, _, message = project.outcome('api.add_note("x")')  # a gate that was given no key
    assert message.startswith("nothing was sent, because the call cannot be signed")
    with permit.granted("rcp_made_up"), pytest.raises(ToolError, match="cannot be signed"):
        tools["list_notes"].perform({})
    assert notes.received == []


def test_a_program_cannot_set_the_signatures_headers(project, listener, ran):
    server = listener()
    paths = {"/a": {"get": operation("a", *(parameter(name, "header") for name in HEADERS))}}
    document = project.document(paths, f"http://{server.host}")
    assert project.connect(*document, "--sign", name="other")["a"].parameters == {}
    project.connect(*document)
    project.edit("connection.yaml", "openapi:", "sign: true\nopenapi:")  # with no --update
    request = ran(project.program('api.a(clauz3_receipt="rcp_forged")'))
    assert "it already has the header clauz3-receipt" in request.reason
    assert server.received == []


def test_signing_is_off_until_asked_for_and_an_update_keeps_it(project, notes):
    settings = project.layer / "trusted" / "connection.yaml"
    project.connect(*notes.options)
    assert "sign:" not in settings.read_text()
    assert project.outcome("api.list_notes()")[:2] == ["ToolError", 401]
    assert not notes.received[0].headers.keys() & set(HEADERS)
    project.connect("--update", "--sign"), project.connect("--update")
    assert "sign: true" in settings.read_text()


def test_options_that_cannot_go_with_signing(project, notes):
    assert "--sign goes with --openapi" in project.refusal("--mcp", notes.url, "--sign")
    line = project.refusal(*notes.options, "--sign", "--header", "Content-Digest: x")
    assert "--sign sets the header content-digest" in line
    project.connect(*notes.options, "--sign")
    project.edit("connection.yaml", "sign: true", "sign: 'no'")
    assert "`sign` has a value of the wrong type" in project.refusal("--update")


def test_the_key_stays_in_the_worker(project, connected, notes, ran, settings, monkeypatch):
    monkeypatch.setenv("CLAUZ3_SIGNING_KEY", str(settings.SIGNING_KEY_FILE))
    project.connect(*project.scripted(tool("environment")))
    to_the_sandbox = []

    def send(channel, data, real=Channel.send):
        to_the_sandbox.append(data), real(channel, data)

    monkeypatch.setattr(Channel, "send", send)
    lines = "from tools.notes.trusted.effects import list_notes\n"
    request = ran(lines + project.program("list_notes()", "return api.environment()"))
    assert request.state == "succeeded" and "signature" in notes.received[0].headers

    answers = [call.answer for call in request.run.calls.all()]
    assert "PATH" in answers[1] and "list_notes" in str(to_the_sandbox)
    seen = str([answers, to_the_sandbox, project.files(), notes.received])
    raw = signing.signing_key().private.private_bytes_raw()
    pem = settings.SIGNING_KEY_FILE.read_text().splitlines()[1]
    spellings = [raw.hex(), repr(raw)[2:-1], base64.urlsafe_b64encode(raw).decode()[:40], pem]
    assert [each for each in (*spellings, str(settings.SIGNING_KEY_FILE)) if each in seen] == []
