"""The whole service on a plain program that a rule approves, beside ClauZ3's auto-approved `run`.

Run it with `make benchmark-service`. Postgres has fsync on, and it, Redis, the service and this
client share the machine. Both sides use the corpus's layers, whose tools do nothing.
"""

import http.client
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

from benchmarks.prover_speed import CORPUS, LAYER_OPTIONS, milliseconds
from tests.harness.processes import Process, descendants, unused_port
from tests.harness.servers import Postgres, Redis
from tests.harness.service import Service

HELLO = CORPUS / "plain" / "hello_pass.py"
WAITS = "from tools.bank.trusted.effects import balance\ndef main():\n    balance('a')\n"
RULE = {
    "name": "one mail",
    "action": "approve",
    "tools": ["email.send_email"],
    "clauses": [{"contract": "email.at_most", "args": [1]}],
    "irreversible_ok": True,
}
POLICY = {
    "imports": {"e": "tools.email.trusted.contracts"},
    "rules": [{"name": "one", "decision": "auto_approved", "when_proven": ["e.at_most(1)"]}],
}
SETTINGS = {"CLAUZ3_LAYERS": str(CORPUS), "CLAUZ3_SUBMISSIONS_PER_MINUTE": "100000"}


def submit_to_outcome(service):
    request = service.agent.post("requests", json={"program": HELLO.read_text()}).json()
    while not request["settled"]:
        wait = f"requests/{request['id']}/wait?after={request['version']}&until=attention"
        request = service.agent.get(wait).json()
    assert request["state"] == "succeeded", request


def latency(service):
    milliseconds(lambda: submit_to_outcome(service), 20)
    return milliseconds(lambda: submit_to_outcome(service), 101)


def per_second(service, count=400):
    started = time.perf_counter()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: submit_to_outcome(service), range(count)))
    return count / (time.perf_counter() - started)


def with_waiters(service, measure):
    """Each has a request of its own, and asks again whenever its 30 seconds are up."""
    ids = [service.submit(WAITS) for _ in range(500)]
    version = service.until(ids[-1], "pending")["version"]
    headers, measuring = {"Authorization": service.agent.headers["Authorization"]}, True

    def wait(request_id):
        with closing(http.client.HTTPConnection("127.0.0.1", service.port)) as connection:
            while measuring:
                path = f"/api/v1/requests/{request_id}/wait?after={version}"
                connection.request("GET", path, headers=headers)
                assert json.load(connection.getresponse())["state"] == "pending"

    with ThreadPoolExecutor(len(ids)) as pool:
        waiters = [pool.submit(wait, each) for each in ids]
        time.sleep(8)
        try:
            return measure()
        finally:
            measuring = False
            for each in waiters:
                each.result()


def idle(service, seconds=20):
    """Proportional megabytes, and per cent of one core, of all its processes."""
    family = [service.process.pid, *descendants(service.process.pid)]

    def ticks():
        fields = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2] for pid in family)
        return sum(int(n) for each in fields for n in each.split()[11:13])

    time.sleep(5)
    before = ticks()
    time.sleep(seconds)
    busy = (ticks() - before) / os.sysconf("SC_CLK_TCK") / seconds
    maps = " ".join(Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in family)
    sizes = (sum(map(int, re.findall(rf"\b{n}: +(\d+)", maps))) / 1024 for n in ("Pss", "Rss"))
    return *sizes, 100 * busy


def peers_run(peer, folder):
    (folder / "policy.json").write_text(json.dumps(POLICY))
    port, command = unused_port(), str(peer / "bin" / "clauz3")
    serve = [command, "approval-service", "--port", port, "--policy", "policy.json", "--no-auth"]
    made = subprocess.check_output([command, "approval-keygen"], text=True)
    environment = os.environ | dict(re.findall(r"(CLAUZ3_\w+)=['\"]?([^\s'\"]+)", made))
    with Process([*serve, *LAYER_OPTIONS], cwd=folder, env=environment) as server:
        server.wait_for("Application startup complete")
        options = {"cwd": folder, "check": True, "capture_output": True}
        options["env"] = environment | {"CLAUZ3_APPROVAL_SERVICE": f"http://127.0.0.1:{port}"}

        def run():  # it refuses to run the same text twice
            (file := folder / "hello.py").write_text(f"{HELLO.read_text()}# {time.time_ns()}\n")
            subprocess.run([command, "run", file, *LAYER_OPTIONS], **options)

        return milliseconds(run, 5)


def main(peer, folder):
    theirs = peers_run(peer, folder)
    print(f"ClauZ3's run: {theirs:.0f} ms")
    with ExitStack() as started:
        postgres, redis = Postgres(fsync="on"), Redis()
        started.callback(postgres.stop), started.callback(redis.stop)
        stack = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        for name, environment in ("embedded", {}), ("Postgres", stack):
            with Service(folder / name, SETTINGS | environment) as service:
                service.sign_in("ADMIN").post("rules", json=RULE).raise_for_status()
                ours = latency(service)
                command = milliseconds(lambda s=service: s.cli("run", HELLO).popen.wait(), 9)
                print(f"{name}: submit to outcome {ours:.0f} ms, {theirs / ours:.0f} times faster")
                print(f"  our own `clauz3 run`: {command:.0f} ms, {theirs / command:.0f} times")
                print(f"  {per_second(service):.1f} requests a second")
                print("  idle: {:.0f} MB ({:.0f} MB of RSS), {:.1f}% CPU".format(*idle(service)))
                slow, few = with_waiters(service, lambda s=service: (latency(s), per_second(s)))
                print(f"  with 500 waiting: {slow:.0f} ms, {few:.1f} requests a second")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]).absolute(), Path(scratch))
