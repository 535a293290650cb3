"""The API against its own schema, and the gateway's example."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
import schemathesis
from playwright.sync_api import expect

from tests.harness import sources
from tests.harness.processes import wait_until
from tests.harness.service import ROOT

CHECKS = (
    "not_a_server_error,status_code_conformance,"
    "content_type_conformance,response_schema_conformance"
)


@pytest.fixture(scope="module")
def requests(embedded):
    """One in each kind of state, so that the fuzzer's answers are not all empty."""
    fails = sources.program('print(balance("card"))', 'withdraw("nowhere", 5)')
    programs = (sources.HELLO, fails, sources.HELLO, sources.PAYS_THE_CARD, "x =", sources.HELLO)
    ids = [embedded.submit(each) for each in programs]
    (
        embedded.decide(ids[0]),
        embedded.decide(ids[1]),
        embedded.decide(ids[2], "request_info", "Why?"),
    )
    embedded.until(ids[1], "failed"), embedded.until(ids[-1], "pending")
    return ids


def test_real_answers_fit_the_schema(embedded, requests):
    schema = schemathesis.openapi.from_dict(embedded.agent.get("schema").json())
    schema.validate()
    check = embedded.agent.post("checks", json={"program": sources.TWO_EMAILS}).json()["id"]
    wait_until(lambda: embedded.agent.get(f"checks/{check}").json()["settled"])
    urls = {f"requests/{each}": "requests/{id}" for each in requests}
    for url, route in (urls | {f"checks/{check}": "checks/{id}", "tools": "tools"}).items():
        schema[f"/api/v1/{route}"]["GET"].validate_response(
            embedded.agent.get(url).raise_for_status()
        )


@pytest.mark.parametrize("who", ["agent", "admin"])
def test_schemathesis_finds_no_fault(embedded, requests, tmp_path, who):
    caller = embedded.agent if who == "agent" else embedded.sign_in("ADMIN")
    cookies = "; ".join(f"{name}={value}" for name, value in caller.cookies.items())
    headers = {
        **{n: caller.headers.get(n) for n in ("Authorization", "X-CSRFToken")},
        "Cookie": cookies,
    }
    theirs = "decide|finding|preview|_rule|_route|export_"
    command = [
        *(Path(sys.executable).with_name("st"), "run", f"{embedded.url}/api/v1/schema"),
        *(word for name, value in headers.items() if value for word in ("-H", f"{name}: {value}")),
        *(f"--{'exclude' if who == 'agent' else 'include'}-operation-id-regex", theirs),
        *("--checks", CHECKS, "--phases", os.environ.get("FUZZ_PHASES", "fuzzing")),
        *("--max-examples", os.environ.get("FUZZ_EXAMPLES", "15"), "--generation-deterministic"),
    ]
    # A wait for a real request would last its whole timeout.
    (tmp_path / "schemathesis.toml").write_text('[parameters]\n"query.timeout" = 0\n')
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-6000:] + result.stderr[-2000:]


def test_the_docs_are_served_from_here(embedded, page):
    embedded.sign_in_at(page)
    page.goto(f"{embedded.url}/api/v1/docs")
    page.get_by_text("Submit a program").click()
    expect(page.get_by_text("Makes a repeat safe.")).to_be_visible()


def test_the_gateways_example():
    result = subprocess.run(
        [sys.executable, ROOT / "examples/gateway.py"], capture_output=True, text=True
    )
    assert result.stdout.splitlines()[:-1] == [
        "With no approval: BLOCK, IRREVERSIBLE_ACTION_REQUIRES_APPROVAL",
        "While it waits: HOLD, AWAITING_APPROVAL",
        'The reviewer approves: Makes one "DELETE" request to "/42" on the route accounts.',
        "  (the accounts API received DELETE /accounts/42 HTTP/1.1)",
        "Once approved: ACCEPT, deleted /accounts/42",
        "Replayed: BLOCK, REPLAY_DETECTED",
    ], result.stderr
    assert result.returncode == 0 and "audit is whole" in result.stdout


def test_of_racing_retries_one_is_forwarded(embedded, listener):
    upstream = listener(b"ok")
    route = {"name": "a", "upstream": upstream.url, "scope": "a", "reversibility": "irreversible"}
    embedded.sign_in("ADMIN").post("routes", json=route).raise_for_status()
    made = embedded.cli("manage", "create_agent", "racer", "--owner", "admin", "--scope", "a")
    assert made.wait() == 0
    claims = {"intent-id": "i", "causal-parent": "p", "reversibility": "irreversible"}
    headers = [("Authorization", f"Bearer {made.output.strip()}")]
    headers += [
        (f"x-proofpath-{n}", v) for n, v in [*claims.items(), ("scope", "b"), ("scope", "a")]
    ]

    def act(approval=""):
        given = [*headers, ("x-proofpath-human-approval", approval)]
        return httpx.post(
            f"{embedded.url}/gateway/a/x%2Fy", headers=given, trust_env=False, timeout=60
        ).json()

    shifted = httpx.post(f"{embedded.url}/gateway/a%2Fx/y", headers=headers, trust_env=False)
    assert shifted.status_code == 400
    request = embedded.sign_in().get(f"requests/{act()['request_id']}").json()
    embedded.sign_in().post(
        f"requests/{request['id']}/decision",
        json={"decision": "approve", "digest": request["digest"]},
    )
    with ThreadPoolExecutor(5) as pool:
        reasons = [each["proofpath"]["reason"] or "" for each in pool.map(act, [request["id"]] * 5)]
    assert (sorted(reasons), upstream.targets) == (
        ["", *["REPLAY_DETECTED"] * 4],
        [("POST", "/s3cret/x%2Fy")],
    )
