"""With 1 GiB for the web process, runs at every limit can be listed, opened and waited on."""

import json
import re
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from approvals.web.api.payloads import MAX_INPUT_BYTES
from clauz3._programs import MAX_BYTES
from runner.endings import Limits
from tests.harness.processes import descendants, wait_until
from tests.harness.service import ROOT
from tests.harness.sources import bulk_layer_in, bulk_program

pytestmark = pytest.mark.at_limits

GIB, MIB, MOST = 2**30, 2**20, Limits()
FIRST_RELEASE = "5594400"
INPUTS = {"note": "n" * (MAX_INPUT_BYTES - len('{"note":""}'))}
# In JSON, each of these characters takes twelve bytes.
FILLS_THE_OUTPUT = ['print("😀" * 70_000)', 'return "😀" * 70_000']
MAKES_EVERY_CALL = [
    "for _ in range(7):",
    f'    fetch(1, "a" * {MOST.message_bytes - 200})',
    f'fetch({30 * MIB}, "a" * {6 * MIB})',
    f"for _ in range({MOST.calls - 8}):",
    "    fetch(3650)",
]
PASSES_THE_CAP = bulk_program("for _ in range(200):", f"    fetch({MIB})")


def longest(*body):
    source = bulk_program(*body, parameters="note: str") + "#"
    return source + "c" * (MAX_BYTES - len(source.encode()))


def web_process(service):
    commands = {pid: Path(f"/proc/{pid}/cmdline") for pid in descendants(service.process.pid)}
    [pid] = (pid for pid, command in commands.items() if b"serve\0web" in command.read_bytes())
    return pid


def peak_mib(pid):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) // 1024


def settled(service, request_id):
    def waited():
        query = {"after": 10**6, "timeout": 5}
        request = service.agent.get(f"requests/{request_id}/wait", params=query).json()
        return request["settled"] and request

    return wait_until(waited, seconds=1800)


@pytest.mark.parametrize("stack", [True, False], ids=["postgres", "embedded"])
def test_runs_at_every_limit_can_be_read_in_a_gibibyte(start, stack, tmp_path):
    service = start(stack=stack, CLAUZ3_LAYERS=bulk_layer_in(tmp_path))
    web, admin = web_process(service), service.sign_in("ADMIN")
    resource.prlimit(web, resource.RLIMIT_DATA, (GIB, GIB))
    reads = [{"contract": "calls.read_only", "args": []}]
    rule = {"name": "bulk", "action": "approve", "tools": ["bulk.fetch"], "clauses": reads}
    made = admin.post("rules", json=rule | {"irreversible_ok": True, "partway_ok": True})
    assert made.status_code == 201, made.text

    others = [
        service.submit(longest("fetch(1)", *FILLS_THE_OUTPUT), inputs=INPUTS) for _ in range(48)
    ]
    service.until(others[-1], "succeeded")
    capped = service.submit(PASSES_THE_CAP)
    full = service.submit(longest(*MAKES_EVERY_CALL, *FILLS_THE_OUTPUT), inputs=INPUTS)
    request = settled(service, capped)
    assert (request["run"]["code"], request["run"]["call_counts"]["total"]) == ("limit", 128)
    assert "arguments and answers came to more than 134,217,728 bytes" in request["reason"]
    request = settled(service, full)
    assert (request["state"], request["run"]["call_counts"]["total"]) == ("succeeded", MOST.calls)

    def size(route):
        return len(admin.get(service.url + route).raise_for_status().content)

    routes = ["/", "/api/v1/requests", "/admin/approvals/call/?o=2"]
    routes += [f"/admin/approvals/{kind}/" for kind in ("request", "run", "call", "receipt")]
    for each in capped, full:
        routes += [f"/api/v1/requests/{each}{rest}" for rest in ("", "/wait", "/calls", "/calls/8")]
        routes += [f"/requests/{each}/", f"/admin/approvals/request/{each}/change/"]
        calls = admin.get(f"{service.url}/admin/approvals/call/?q={each}&o=2").text
        routes.append(re.findall(r"/admin/approvals/call/\d+/change/", calls)[7])
    for route in routes:
        print(f"{size(route):>12,} bytes, peak {peak_mib(web)} MiB: {route}")
    print(f"Before twelve readers at once: {peak_mib(web)} MiB")
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(size, [routes[1], f"/api/v1/requests/{full}/wait", f"/requests/{full}/"] * 4))

    keys, kept = tmp_path / "keys.json", tmp_path / "kept.json"
    keys.write_text(admin.get("keys").text)
    saving = service.cli("status", full, "--json")
    assert saving.popen.wait(600) == 0, saving.output
    kept.write_text(saving.output)
    assert len(json.loads(saving.output)["run"]["calls"]) == MOST.calls
    assert kept.stat().st_size > 0.98 * MOST.exchanged_bytes
    assert service.cli("receipt", "verify", kept, "--keys", keys).wait() == 0

    (tmp_path / "capped.py").write_text(PASSES_THE_CAP)
    old = first_release(tmp_path, service, "run", tmp_path / "capped.py")
    assert (old.returncode, old.stderr) == (1, "") and "came to more than" in old.stdout

    print(f"The web process's peak: {peak_mib(web)} MiB")
    assert "MemoryError" not in service.process.output  # the client would have asked again
    assert web_process(service) == web and peak_mib(web) < GIB // MIB


def first_release(folder, service, *arguments):
    (checkout := folder / FIRST_RELEASE).mkdir()
    archive = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", checkout], input=archive, check=True)
    command = [sys.executable, "-m", "clauz3cli", *arguments]
    return subprocess.run(
        command, cwd=checkout, env=service.agent_env, capture_output=True, text=True
    )
