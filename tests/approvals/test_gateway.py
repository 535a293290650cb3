"""The gateway, with the workers' tasks done in line. The journey has real ones."""

import gzip
import hashlib
import json
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from approvals.governance import versions
from approvals.lifecycle import brakes, review, submission
from approvals.models import Agent, AuditEvent, Request
from approvals.services.gateway import actions
from approvals.web import gateway, refusals
from approvals.workers import sweeper, tasks
from trusted.http import client as upstream_client

CLAIMS = {
    "intent-id": "i-1",
    "causal-parent": "ticket-7",
    "scope": "accounts",
    "reversibility": "irreversible",
}
TRACE = f"00-{'a' * 32}-{'b' * 16}-01"


@pytest.fixture
def upstream(listener, route, agent, rival, monkeypatch):
    def after(request_id, states, seconds, real=actions.after):
        tasks.prove(request_id), tasks.run(request_id)
        return real(request_id, states, 0)

    monkeypatch.setattr(actions, "after", after)
    Agent.objects.update(scopes=["accounts", "notes"])
    server = listener(b"gone")
    server.route = route(upstream=f"http://{server.host}/v1", headers=["X-Tenant"])
    route("notes", f"http://{server.host}/notes", reversibility="reversible")
    return server


@pytest.fixture
def act(upstream, api):
    def send(
        url="/gateway/accounts/42?hard=1", body=b"why", method="DELETE", who=api, more=(), **claims
    ):
        claimed = CLAIMS | {name.replace("_", "-"): value for name, value in claims.items()}
        headers = {f"X-ProofPath-{name}": v for name, v in claimed.items() if v is not None}
        headers = headers | dict(more)
        kind = headers.pop("Content-Type", "text/plain")
        response = who.generic(method, url, body, kind, headers=headers)
        said = response.json()
        response.verdict = tuple(said.get("proofpath", {}).get(k) for k in ("decision", "reason"))
        response.id = said.get("request_id")
        return response

    return send


@pytest.fixture
def approval(act, reviewer):
    def get(**options):
        request = Request.objects.get(pk=act(**options).id)
        review.decide(request.id, reviewer, "approve", digest=request.digest)
        return request.id

    return get


def test_an_upstreams_failure_comes_first_on_the_page(act, approval, upstream, acting_as, reviewer):
    upstream.answers, granted = [500], approval()
    act(human_approval=granted)
    page = acting_as(reviewer).get(f"/requests/{granted}/").text
    assert "state-succeeded" not in page and "Finished with a warning" in page
    assert page.index("The upstream failed, with status 500.") < page.index("Approved by rita")


@pytest.mark.parametrize(
    ("claims", "approved", "status", "verdict"),
    [
        ({"scope": "notes", "reversibility": " Reversible "}, False, 200, ("ACCEPT", None)),
        ({}, True, 200, ("ACCEPT", None)),
        ({"intent_id": None}, True, 400, ("REJECT", "MISSING_INTENT")),
        ({"causal_parent": None}, True, 400, ("REJECT", "MISSING_CAUSAL_PARENT")),
        ({"scope": None}, True, 400, ("REJECT", "MISSING_SCOPE")),
        ({"reversibility": None}, True, 400, ("REJECT", "MISSING_REVERSIBILITY")),
        ({"reversibility": "forever"}, True, 400, ("REJECT", "INVALID_REVERSIBILITY")),
        ({}, False, 403, ("BLOCK", "IRREVERSIBLE_ACTION_REQUIRES_APPROVAL")),
        # Beyond the eight conformance rows:
        ({"intent_id": "é"}, False, 400, ("REJECT", "MISSING_INTENT")),
        ({"reversibility": ""}, False, 400, ("REJECT", "INVALID_REVERSIBILITY")),
        ({"reversibility": "compensatable"}, False, 403, ("BLOCK", "REVERSIBILITY_MISMATCH")),
        ({"scope": "other"}, False, 403, ("BLOCK", "INVALID_SCOPE")),
        ({"causal_parent": "clr_0"}, False, 403, ("BLOCK", "CAUSAL_CHAIN_BROKEN")),
        ({"human_approval": "yes"}, False, 403, ("BLOCK", "UNKNOWN_APPROVAL")),
    ],
)
def test_the_profiles_rows(act, approval, upstream, claims, approved, status, verdict):
    where = {"url": "/gateway", "method": "POST"}
    given = {"human_approval": approval(**where)} if approved else {}
    response = act(**where, **given, **claims)
    assert (response.status_code, response.verdict) == (status, verdict)
    assert len(upstream.received) == response.json()["forwarded"] == (status == 200)
    assert status != 400 or not response.json()["proofpath"]["causal_valid"]


def test_blocked_held_forwarded_once_and_then_refused(act, upstream, reviewer, acting_as, api):
    sent = {"body": b"\xff\0", "more": {"X-Tenant": "t", "Cookie": "c=1", "X-Other": "o"}}
    request = Request.objects.get(pk=act(**sent).id)
    assert act(**sent).id == request.id and request.id in acting_as(reviewer).get("/").text
    assert (
        request.guarantees[0]["text"]
        == 'Makes one "DELETE" request to "/42?hard=1" on the route accounts.'
    )
    review.decide(request.id, reviewer, "request_info", digest=request.digest, comment="Why?")
    held = act(**sent, human_approval=request.id)
    assert (held.status_code, held.verdict[0], "Why?" in held.text) == (202, "HOLD", True)

    review.decide(request.id, reviewer, "approve", digest=request.digest)
    tasks.run(request.id), sweeper.sweep()
    assert upstream.received == []  # until its caller comes back
    sent["more"]["traceparent"] = TRACE
    said = act(**sent, human_approval=request.id).json()
    assert (said["upstream_status"], said["upstream_body"]) == (200, "gone")
    [(headers, body)] = upstream.received
    headers = {name.lower(): value for name, value in headers.items()}
    assert (upstream.targets, body) == ([("DELETE", "/v1/42?hard=1")], b"\xff\0")
    assert (headers["traceparent"], headers["x-tenant"]) == (TRACE, "t")
    assert not headers.keys() & {"authorization", "cookie", "x-other", "x-proofpath-human-approval"}

    assert act(**sent, human_approval=request.id).verdict == ("BLOCK", "REPLAY_DETECTED")
    assert len(upstream.received) == 1
    assert api.fetch(f"requests/{request.id}").json()["receipt"]["approved_by"]["name"] == "rita"


@pytest.mark.parametrize(
    "change",
    [
        {"body": b"why not"},
        {"method": "POST"},
        {"url": "/gateway/accounts/43?hard=1"},
        {"url": "/gateway/accounts/42"},
        {"more": {"X-Tenant": "other"}},
        {"intent_id": "i-2"},
        {"url": "/gateway/notes/42?hard=1", "scope": "notes"},
    ],
)
def test_an_approval_is_for_exactly_one_action(act, approval, upstream, change):
    granted = approval()
    assert act(human_approval=granted, **change).verdict == ("BLOCK", "APPROVAL_MISMATCH")
    assert upstream.received == []
    assert act(human_approval=granted).verdict == ("ACCEPT", None)


def test_an_approval_that_is_foreign_or_no_longer_stands(
    act, approval, upstream, acting_as, rival, agent, admin, route, later
):
    granted = approval()
    assert act(human_approval=granted, who=acting_as(rival)).verdict[1] == "UNKNOWN_APPROVAL"
    assert act(causal_parent=granted, who=acting_as(rival)).verdict[1] == "CAUSAL_CHAIN_BROKEN"
    assert act(causal_parent=granted).verdict[1] == "IRREVERSIBLE_ACTION_REQUIRES_APPROVAL"
    route("notes", "https://elsewhere.example.com")  # another route's change does no harm
    brakes.pause(admin)
    assert act(human_approval=granted).verdict == ("HOLD", "AWAITING_WORKER")
    brakes.resume(admin), tasks.run(granted)
    later(hours=2)
    assert act(human_approval=granted).verdict[1] == "APPROVAL_EXPIRED"
    submission.cancel(granted := approval(), agent)
    assert act(human_approval=granted).verdict[1] == "APPROVAL_WITHDRAWN"
    granted = approval()
    changed = route(upstream=f"http://{upstream.host}/v2")
    assert act(human_approval=granted).verdict[1] == "ROUTE_CHANGED"
    versions.switch(changed, admin, on=False)
    assert act(human_approval=granted).verdict[1] == "UNKNOWN_ROUTE"
    Agent.objects.update(scopes=[])
    assert act("/gateway/notes", scope="notes").verdict[1] == "INVALID_SCOPE"
    assert upstream.received == []


def test_rules_policies_and_budgets_govern_a_reversible_route(
    act, upstream, rule, policy, budget, route
):
    def note(method="POST"):
        return act("/gateway/notes/a", method=method, scope="notes", reversibility="reversible")

    tools = ["gateway.notes.forward"]
    route("notes", f"http://{upstream.host}/notes", reversibility="reversible", audit=True)
    budget(2, tools=tools, sum="")
    assert (first := note()).verdict == ("AUDIT", None)
    assert Request.objects.get(pk=first.id).receipt.approver == "the route “notes”"
    rule(("gateway.notes.only_methods", ["POST"]), action="deny", tools=tools)
    assert note("DELETE").verdict == ("BLOCK", "POLICY_DENIED")
    assert [note().verdict[0] for _ in range(2)] == ["AUDIT", "HOLD"]
    budget(9, tools=tools, sum=""), policy(approvals=2, tools=tools)
    assert note().verdict == ("HOLD", "AWAITING_APPROVAL") and len(upstream.received) == 2


def test_an_action_is_held_to_its_worst_case_too(act, upstream, route, misproving):
    route("notes", f"http://{upstream.host}/notes", reversibility="reversible")
    with misproving(lambda proof: proof["worst_case"][0].update(calls=0)):
        sent = act("/gateway/notes/a", scope="notes", reversibility="reversible")
    assert Request.objects.get(pk=sent.id).run.code == "worst-case-passed"
    assert (sent.json()["forwarded"], upstream.received) == (False, [])


def test_an_action_that_an_older_prover_proved_is_proved_again(act, approval, upstream):
    granted = approval()
    Request.objects.update(prover=0)
    assert act(human_approval=granted).verdict == ("ACCEPT", None)
    assert Request.objects.get(pk=granted).prover > 0 and len(upstream.received) == 1


def test_a_program_cannot_call_a_route(act, proved):
    request = Request.objects.get(pk=act().id)
    assert "may not use gateway.accounts.forward" in proved(request.program, request.inputs).reason


@pytest.mark.parametrize(
    ("answer", "status"), [(503, 503), (302, 302), ("flood", 200), ("hang", None)]
)
def test_an_upstreams_failure_is_reported_and_not_retried(
    act, approval, upstream, monkeypatch, answer, status
):
    monkeypatch.setattr(upstream_client, "TIMEOUT", 20 if status else 0.5)
    upstream.answers, granted = [answer], approval()
    said = act(human_approval=granted).json()
    assert (said["upstream_status"], said["forwarded"]) == (status, bool(status))
    assert status or "may have acted" in said["upstream_error"]
    assert answer != "flood" or "larger than" in said["upstream_error"]
    assert (act(human_approval=granted).verdict[1], len(upstream.received)) == (
        "REPLAY_DETECTED",
        1,
    )


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"url": "/gateway/accounts/%2e%2e/admin"}, 400),
        ({"url": "/gateway/accounts/a/..%5Cadmin"}, 400),
        ({"body": bytes(2**18)}, 413),
    ],
)
def test_what_cannot_be_forwarded_as_it_is(act, options, status):
    assert (act(**options).status_code, Request.objects.count()) == (status, 0)


def test_the_records_chain_as_the_profile_says(act, acting_as, auditor):
    hashes = [each.json()["audit_hash"] for each in (act(intent_id=None), act(), act(scope="x"))]
    lines = b"".join(acting_as(auditor).fetch("gateway/records").streaming_content).splitlines()
    records = [json.loads(line) for line in lines]
    assert [each["previous_hash"] for each in records] == ["GENESIS", *hashes[:2]]
    for record, expected in zip(records, hashes, strict=True):
        assert record.pop("hash") == expected and next(iter(record)) == "audit_id"
        text = json.dumps(record, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        assert f"sha256:{hashlib.sha256(text.encode()).hexdigest()}" == expected


@pytest.mark.parametrize(
    ("wrong", "kind"), [({"scope": "s" * 4000}, "block"), ({"reversibility": None}, "reject")]
)
def test_a_flood_of_refusals_is_only_counted_and_their_headers_are_cut(
    act, monkeypatch, wrong, kind
):
    long, clock = {"intent_id": "i" * 4000, "causal_parent": "p" * 4000}, SimpleNamespace()
    monkeypatch.setattr(refusals, "time", clock)
    clock.monotonic, before = lambda: 0, AuditEvent.objects.count()
    flood = [act(**long, **wrong) for _ in range(30)]
    assert len({(each.status_code, each.verdict) for each in flood}) == 1
    assert [bool(each.json()["audit_hash"]) for each in flood] == [True] * 20 + [False] * 10
    assert AuditEvent.objects.count() == before + 20

    # One that makes a request is recorded all the same, and so is one that is forwarded.
    assert act(**long).json()["audit_hash"]
    assert max(len(each.content) for each in AuditEvent.objects.all()) < 1500
    assert act("/gateway/notes", scope="notes", reversibility="reversible", **long).id
    assert long["intent_id"] in AuditEvent.objects.get(kind="gateway.accept").content

    clock.monotonic = lambda: 60
    act(**long, **wrong)
    last = json.loads(AuditEvent.objects.filter(kind=f"gateway.{kind}").last().content)
    assert (last["unrecorded"], last["record"]["intent_id"]) == (10, "i" * 200 + "…")


@pytest.mark.parametrize(
    "wrong",
    [
        {"name": "a-b"},
        {"upstream": "https://u:p@a.example"},
        {"upstream": "file:///a"},
        {"scope": "a b"},
        {"headers": "Authorization"},
    ],
)
def test_the_editor_names_the_wrong_field(acting_as, admin, wrong):
    typed = {
        "name": "a",
        "upstream": "https://a.example",
        "scope": "a",
        "reversibility": "reversible",
    }
    desk = acting_as(admin)
    assert desk.post("/routes/new/", typed | wrong).context["form"].errors.keys() == wrong.keys()
    assert "Forwards to" in desk.post("/routes/new/", typed, follow=True).text


def test_no_agent_or_route_has_every_thread(act, agent, rival, upstream):
    notes = {"url": "/gateway/notes/1", "scope": "notes", "reversibility": "reversible"}
    with ExitStack() as held:
        for _ in range(gateway.MOST_FOR_ONE):
            held.enter_context(gateway._concurrency_slot(rival, upstream.route))
        assert (act().status_code, act(**notes).status_code) == (429, 200)
    with ExitStack() as held:
        for _ in range(gateway.MOST_FOR_ONE):
            held.enter_context(gateway._concurrency_slot(agent, upstream.route))
        assert act(**notes).status_code == 429
    assert act(**notes, intent_id="i-2").status_code == 200


def test_a_changed_route_voids_an_approval_and_a_spent_one_stays_spent(
    act, approval, upstream, route, acting_as, reviewer
):
    act(human_approval=(spent := approval()))
    unused = approval()
    route(upstream=f"http://{upstream.host}/v2", headers=["X-Tenant"])
    page = acting_as(reviewer).get(f"/requests/{unused}/").text
    assert "the approval is void" in page and "It is forwarded" not in page
    assert act(human_approval=unused).verdict == ("BLOCK", "ROUTE_CHANGED")
    assert act(human_approval=spent).verdict == ("BLOCK", "REPLAY_DETECTED")
    assert len(upstream.received) == 1


def test_a_trial_knows_that_a_reversible_route_needs_no_person(act, acting_as, admin):
    act(url="/gateway/notes/1", scope="notes", reversibility="reversible")
    desk, draft = acting_as(admin), {"name": "no", "action": "deny", "do": "try"}
    page = desk.post("/rules/new/", draft | {"tools": "gateway.notes.forward"})["Location"]
    tasks.try_rule(int(page.split("/")[-2]))
    assert "Today it would be approved by its route." in desk.get(page).text


@pytest.mark.parametrize(
    ("given", "sent"),
    [
        ("/a?titles=Oslo|Lima&b[c]=1", "/a?titles=Oslo|Lima&b[c]=1"),
        ('/a?q={"b":"<é>"}', "/a?q=%7B%22b%22:%22%3C%C3%A9%3E%22%7D"),
    ],
)
def test_a_target_is_sent_as_it_is_shown(act, approval, upstream, given, sent):
    url = f"/gateway/accounts{given}"
    granted = approval(url=url)
    assert f'"{sent}"' in Request.objects.get().guarantees[0]["text"]
    act(url, human_approval=granted)
    assert upstream.targets == [("DELETE", f"/v1{sent}")]


def test_brackets_in_a_path_are_forwarded(upstream, api):
    claims = CLAIMS | {"scope": "notes", "reversibility": "reversible"}
    headers = [(f"x-proofpath-{name}".encode(), value.encode()) for name, value in claims.items()]
    scope = {"raw_path": b"/gateway/notes/a[1]|b", "headers": headers}
    api.generic("GET", "/gateway/notes/a[1]|b", **{"asgi.scope": scope})
    assert upstream.targets == [("GET", "/notes/a[1]|b")]


def form(boundary, note=b"For Zo\xc3\xab", scan=b"\xff\0", kind="form-data"):
    parts = [(b'name="scan"; filename="a.png"', scan), (b'name="note"', note)]
    head = b"--" + boundary.encode() + b"\r\nContent-Disposition: form-data; "
    body = b"".join(head + name + b"\r\n\r\n" + content + b"\r\n" for name, content in parts)
    headers = {"Content-Type": f"multipart/{kind}; boundary={boundary}"}
    return {"body": body + f"--{boundary}--\r\n".encode(), "more": headers}


def test_a_form_is_compared_and_shown_by_its_parts(act, approval, upstream, acting_as, reviewer):
    first = form("--one")
    waiting = act(**first).id
    page = acting_as(reviewer).get(f"/requests/{waiting}/").text
    assert "For Zoë" in page and "a.png" in page and "base64:/wA=" in page
    assert approval(**form("--two")) == waiting
    for other in (
        form("--two", note=b"For Eve"),
        form("--two", scan=b"\xff\1"),
        form("--two", kind="mixed"),
        first | {"more": form("--two")["more"]},  # the same bytes, which are then other parts
    ):
        assert act(**other, human_approval=waiting).verdict[1] == "APPROVAL_MISMATCH"
    assert act(**form("--three"), human_approval=waiting).verdict == ("ACCEPT", None)
    [(headers, body)] = upstream.received
    assert (headers["content-type"], body) == (first["more"]["Content-Type"], first["body"])


def test_simultaneous_first_tries_make_one_review(race, route, agent):
    action = actions.Action(route().name, "DELETE", "/42", {}, "")
    made = race(4, lambda _: actions.submit(agent, action, "", needs_approval=True).id)
    assert set(made) == {Request.objects.get().id}


def test_a_compressed_binary_answer_is_passed_on_whole(act, approval, upstream):
    upstream.answers = [(200, {"Content-Encoding": "gzip"}, gzip.compress(b"\xff\0"))]
    said = act(human_approval=approval()).json()
    assert said["upstream_body_base64"] == "/wA="
    assert "content-encoding" not in said["upstream_headers"]
