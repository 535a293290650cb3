import json
import re

import pytest

from approvals.models import Request
from approvals.workers import tasks
from clauz3._programs import MAX_BYTES
from tests.harness.sources import HELLO, PAYS_THE_CARD, program


def outcome_of(api, source, **fields):
    response = api.send("requests", {"program": source, **fields})
    assert response.status_code == 202, response.content
    tasks.prove(response.json()["id"])
    return api.get(response["Location"]).json()


def test_a_submission_is_accepted_before_it_is_proved(api):
    response = api.send("requests", {"program": HELLO, "intent": "Greet Jie"})
    body = response.json()
    assert response.status_code == 202
    assert re.fullmatch("clr_[0-9a-f]{24}", body["id"])
    assert body["url"] == f"http://127.0.0.1:8765/requests/{body['id']}/"
    assert (body["state"], body["version"], body["intent"]) == ("proving", 1, "Greet Jie")
    assert (body["proof"], body["receipt"], body["run"]) == (None, None, None)
    assert body["guarantees"] == body["coverage"] == body["messages"] == []


def test_a_proved_program_waits_for_a_reviewer(api):
    body = outcome_of(api, HELLO)
    assert (body["state"], body["proof"]["verdict"]) == ("pending", "proved")
    assert [(each["tool"], each["calls"]) for each in body["worst_case"]] == [
        ("email.send_email", 1)
    ]
    assert body["proof"]["digest"] == body["digest"]
    assert body["guarantees"][0]["text"] == 'Emails go only to "jie@example.com".'
    assert [(each["domain"], each["status"]) for each in body["coverage"]] == [("email", "covered")]


def test_a_refuted_program_goes_back_with_its_counterexample(api):
    body = outcome_of(api, PAYS_THE_CARD)
    assert (body["state"], body["settled"], body["guarantees"]) == ("unproved", True, [])
    assert body["proof"]["counterexample"]["answers"]["balance"][0] > 500


@pytest.mark.parametrize(
    "source",
    [
        pytest.param("\ufeff" + HELLO, id="bom"),
        pytest.param(HELLO.replace("\n", "\r\n"), id="crlf"),
        pytest.param(HELLO.replace("    ", "\t"), id="tabs"),
        pytest.param(HELLO + '\nif __name__ == "__main__":\n    main()\n', id="main-guard"),
        pytest.param(HELLO.ljust(MAX_BYTES, "#"), id="largest"),
    ],
)
def test_programs_as_editors_save_them_run_once(ran, outbox, source):
    assert ran(source).state == "succeeded"
    assert len(outbox()) == 1


@pytest.mark.parametrize(
    ("source", "line", "names"),
    [
        pytest.param("x = 1\ndef main(:\n", 2, "", id="syntax"),
        pytest.param("x = 1\n", None, "main", id="no-main"),
        pytest.param("", None, "main", id="empty"),
        pytest.param("import socket\ndef main(): pass\n", 1, "socket", id="foreign-import"),
        pytest.param(program("pass", guarantees=["emails.onli([])"]), 6, "onli", id="contract"),
        pytest.param(program("pass", guarantees=["emails.only(1)"]), 6, "only", id="arguments"),
        pytest.param("def main():\n    x = " + "(" * 5000 + ")" * 5000, None, "", id="brackets"),
        pytest.param("def main():\n    x = 1" + " + 1" * 50_000, None, "", id="long-chain"),
    ],
)
def test_a_bad_program_is_explained(api, source, line, names):
    body = outcome_of(api, source)
    assert body["state"] == "unproved"
    found = body["proof"]["diagnostics"][0]
    assert found["message"] and names in found["message"]
    assert line in (None, found["line"])


def nested(depth):
    return b'{"program": "", "inputs": {"x": ' + b"[" * depth + b"]" * depth + b"}}"


@pytest.mark.parametrize(
    ("body", "status", "code", "names"),
    [
        (b'{\n"program": ', 400, "bad-json", "line 2"),
        (b"[]", 400, "bad-json", "object"),
        (b'{"program": "\xff"}', 400, "bad-json", "UTF-8"),
        (b'{"program": "a", "program": "b"}', 400, "bad-json", "twice"),
        (b'{"program": "", "inputs": {"x": NaN}}', 400, "bad-json", "finite"),
        (b'{"program": "", "inputs": {"x": 1e999}}', 400, "bad-json", "finite"),
        (b'{"program": "", "inputs": {"x": %s}}' % (b"9" * 5000), 400, "bad-json", "digits"),
        (rb'{"program": "a\nb\u0000"}', 400, "bad-character", "NUL character (U+0000) on line 2"),
        (rb'{"program": "\ud800"}', 400, "bad-character", "lone surrogate"),
        (rb'{"program": "", "intent": "\u0000"}', 400, "bad-character", "`intent`"),
        (rb'{"program": "", "inputs": {"x": [{"\udfff": 1}]}}', 400, "bad-character", "`inputs`"),
        (rb'{"\u0000": 1}', 400, "bad-character", "NUL"),
        (nested(40), 400, "too-deep", "32"),
        (nested(100_000), 400, "too-deep", "32"),
        (b"{}", 400, "invalid", "`program`"),
        (b"", 400, "invalid", "`program`"),
        (b'{"program": 5}', 400, "invalid", "`program`"),
        (b'{"program": "", "inputs": []}', 400, "invalid", "`inputs`"),
        (b'{"program": "", "input": {}}', 400, "invalid", "`input`"),
        (b'{"program": "", "intent": "%s"}' % (b"x" * 10_001), 400, "invalid", "10000"),
        (b'{"program": "%s"}' % (b"#" * (MAX_BYTES + 1)), 413, "too-large", "262,144"),
        (b'{"program": "", "inputs": {"x": "%s"}}' % (b"x" * 2**18), 413, "too-large", "`inputs`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_body_is_refused_with_its_cause(api, body, status, code, names):
    response = api.generic("POST", "/api/v1/requests", body, "application/json")
    problem = response.json()
    assert response["Content-Type"] == "application/problem+json"
    assert (response.status_code, problem["status"], problem["code"]) == (status, status, code)
    assert names in problem["detail"]
    assert not Request.objects.exists()


def test_a_form_post_is_not_json(api):
    assert api.post("/api/v1/requests", {"program": HELLO}).status_code == 415


def test_inputs_come_back_exactly(api):
    inputs = {"z": 1, "a": 1.0, "big": 10**40, "text": "é😀", "none": None}
    stored = api.get(api.send("requests", {"program": HELLO, "inputs": inputs})["Location"])
    assert json.dumps(stored.json()["inputs"]) == json.dumps(inputs)


def test_inputs_reach_the_proof_and_the_run(proved, ran):
    source = program(
        'withdraw("checking", amount)', guarantees=["bank.max_spend(500)"], parameters="amount: int"
    )
    assert proved(source, {"amount": 501}).state == "unproved"
    assert (
        ran(source, {"amount": 40}).run.calls.get().arguments
        == '{"account":"checking","amount":40}'
    )


def test_submitting_again_is_a_new_request(api, ran):
    first = ran()
    again = api.send("requests", {"program": HELLO}).json()
    assert again["id"] != first.id
    assert (again["digest"], again["receipt"]) == (first.digest, None)


def test_an_idempotency_key_names_one_request_of_one_agent(api, acting_as, rival):
    def send(client, **inputs):
        body = {"program": HELLO, "inputs": inputs}
        return client.send("requests", body, headers={"Idempotency-Key": "k"})

    first = send(api, n=1).json()["id"]
    assert send(api, n=1).json()["id"] == first
    assert send(acting_as(rival), n=1).json()["id"] != first
    for other in 2, 1.0, True:
        refused = send(api, n=other)
        assert (refused.status_code, refused.json()["code"]) == (422, "idempotency-key-reused")
    assert Request.objects.count() == 2


@pytest.mark.parametrize("key", ["k" * 256, "a\0b", "é"])
def test_an_unusable_idempotency_key_is_refused(api, key):
    response = api.send("requests", {"program": HELLO}, headers={"Idempotency-Key": key})
    assert response.status_code == 400


def test_racing_repeats_make_one_request(race, acting_as, agent):
    clients = [acting_as(agent) for _ in range(10)]
    key = {"Idempotency-Key": "k"}
    made = race(10, lambda i: clients[i].send("requests", {"program": HELLO}, headers=key).json())
    assert {each["id"] for each in made} == {Request.objects.get().id}


def test_one_agents_flood_is_slowed(api, acting_as, rival, settings, later):
    settings.SUBMISSIONS_PER_MINUTE = 2
    responses = [api.send("requests", {"program": HELLO}) for _ in range(3)]
    assert [each.status_code for each in responses] == [202, 202, 429]
    assert acting_as(rival).send("requests", {"program": HELLO}).status_code == 202
    later(seconds=int(responses[-1]["Retry-After"]))
    assert api.send("requests", {"program": HELLO}).status_code == 202
