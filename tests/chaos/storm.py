"""Kills and freezes parts of the service at random, while agents submit and reviewers decide.

Some tools hang, and database connections are dropped. Each run that is cut short is resumed.
Run it at length with `make chaos`. Afterwards, `faults` compares what the service says with what
a recording tool really received.
"""

import argparse
import json
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from random import Random

import httpx
import psycopg

from records import export, kept, keys
from tests.harness import servers
from tests.harness.deployment import Deployment
from tests.harness.processes import alive, descendants, wait_until
from tests.harness.service import Service

LEASE, CALL_SECONDS = 4, 2
HANGS = ("hangs-before", "answers-late", "hangs-after")  # see the recording tool
PROGRAM = """from tools.recorder.trusted.effects import record
def main(label: str, calls: int):
    for step in range(calls):
        record(f"{label}.{step}")
"""
RULE = {  # so that one or two calls need nobody, and more need a reviewer
    "name": "few",
    "action": "approve",
    "tools": ["recorder.record"],
    "clauses": [{"contract": "recorder.at_most", "args": [2]}],
    "irreversible_ok": True,
}


class Storm:
    def __init__(self, service, victims, seed, received):
        """`victims` has, by name, a function that gives the process and one that restarts it."""
        self.service, self.victims, self.random = service, victims, Random(seed)
        self.accepted, self.blows, self.calm = {}, Counter(), threading.Event()
        self.received, self.resumed = received, set()
        self.admin = service.sign_in("ADMIN")
        self.admin.post("rules", json=RULE).raise_for_status()

    def rage(self, requests, kills):
        reviewers = [self.admin, self.service.sign_in()]  # they race for the same requests
        with ThreadPoolExecutor(4) as pool:
            work = [pool.submit(self._review, each) for each in reviewers]
            try:
                self._cut_one_run_short()
                # In rounds, so that every blow lands on a service that has work in hand.
                rounds = [range(requests)[n :: kills * 3 // 2] for n in range(kills * 3 // 2)]
                for number, batch in enumerate(rounds):
                    submitting = pool.submit(lambda batch=batch: [self._submit(n) for n in batch])
                    time.sleep(self.random.uniform(0.05, 0.1 * len(batch)))
                    self._drop_connections()
                    self._strike(freeze=number % 3 == 1)
                    submitting.result()
                    self._resume()
                wait_until(
                    lambda: not (self._open() or self._resume()),
                    120 + requests,
                    lambda: self._open()[:1],
                )
            finally:
                self.calm.set()
            for each in work:
                each.result()

    def _strike(self, freeze):
        struck = Counter(name for name, _ in self.blows.elements())
        name = min(self.victims, key=lambda each: struck[each] + 3 * self.random.random())
        process, _ = self.victims[name]
        self.blows[name, "froze" if freeze else "killed"] += 1
        if freeze:
            process().signal_all(signal.SIGSTOP)
            time.sleep(self.random.choice([0.5, LEASE + 1]))
            process().signal_all(signal.SIGCONT)
        else:
            self._kill(name)

    def _drop_connections(self):
        """All that the service has to its own Postgres, if it can be while a run makes calls."""
        if not self.service.database_url:
            return
        size, patience = self.received.stat().st_size, time.monotonic() + 0.5
        with psycopg.connect(self.service.database_url, autocommit=True) as database:
            while self.received.stat().st_size == size and time.monotonic() < patience:
                time.sleep(0.002)
            dropped = database.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                " WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )
            self.blows["connections", "dropped"] += dropped.rowcount

    def _kill(self, *names):
        processes = [self.victims[name][0]() for name in names]
        family = [pid for each in processes for pid in descendants(each.pid)]
        for each in processes:
            each.signal_all(signal.SIGKILL)
            each.stop(None)
        wait_until(lambda: not any(map(alive, family)))
        for name in names:
            self.victims[name][1]()

    def _cut_one_run_short(self):
        """So that even a short storm has something to resume."""
        self._post({"label": "first", "calls": 40}, "first")
        wait_until(lambda: self.received.read_text().count("\n") >= 3, 120)
        self._kill(*(name for name in self.victims if name.startswith(("run", "everything"))))

    def _submit(self, number):
        hang = f"-{HANGS[number // 13 % 3]}" if number % 13 == 0 else ""
        self._post({"label": f"n{number}{hang}", "calls": (1, 2, 6)[number % 3]}, str(number))

    def _post(self, inputs, key, **more):
        body, key = {"program": PROGRAM, "inputs": inputs, **more}, {"Idempotency-Key": key}
        made = _patiently(lambda: self.service.agent.post("requests", json=body, headers=key))
        self.accepted[made["id"]] = inputs

    def _resume(self):
        """Resumes each run that is newly cut short, and returns them. Nothing may be frozen now."""
        ended = [each for state in ("interrupted", "failed") for each in self.requests(state)]
        ended = [each for each in ended if each["id"] not in self.resumed]
        if ended:
            time.sleep(1.5)  # as a person must, let a worker that has woken finish its call
        for request in ended:
            self._look_into(request["id"])
            resumes = request["id"] if request["run"] else request["resumes"]
            self._post(request["inputs"], request["id"], resumes=resumes)
            self.resumed.add(request["id"])
        return ended

    def _look_into(self, request_id):
        """Records whether a call in doubt happened, from the tool's own lines."""
        run = _patiently(lambda: self.admin.get(f"requests/{request_id}"))["run"]
        if run and run["calls"] and (last := run["calls"][-1])["status"] == "unknown":
            happened = last["arguments"]["label"] in self.received.read_text().split()
            found = {"number": last["number"], "happened": happened, "comment": "From its file."}
            route = f"requests/{request_id}/finding"
            # A late answer may have settled it meanwhile, or an earlier try whose reply was lost.
            _patiently(lambda: self.admin.post(route, json=found), also="not-in-doubt")

    def _review(self, reviewer):
        while not self.calm.wait(0.3):
            for request in _patiently(lambda: reviewer.get("requests?state=pending"))["results"]:
                choice = "reject" if request["inputs"]["label"].endswith("8") else "approve"
                with suppress(httpx.TransportError):
                    ruling = {"decision": choice, "digest": request["digest"]}
                    reviewer.post(f"requests/{request['id']}/decision", json=ruling)

    def _open(self):
        states = ("proving", "pending", "approved", "running")
        pages = (_patiently(lambda s=s: self.admin.get(f"requests?state={s}")) for s in states)
        return [each for page in pages for each in page["results"]]

    def requests(self, state=None):
        url = f"requests?state={state}" if state else "requests"
        while url:
            page = _patiently(lambda url=url: self.admin.get(url))
            yield from page["results"]
            url = page["next"]


def _patiently(ask, also=None):
    """`also` is the code of a refusal that will do as an answer."""

    def answer():
        with suppress(httpx.TransportError):
            response = ask()
            if response.status_code == 409 and response.json()["code"] == also:
                return True
            if response.status_code < 500 and response.status_code != 429:
                return response.raise_for_status().json()
        time.sleep(0.2)

    return wait_until(answer, 120)


def faults(accepted, requests, received, audit, public_keys):
    """Each promise that was broken. `received` has the tool's own lines."""
    if lost := accepted.keys() ^ {each["id"] for each in requests}:
        yield f"lost, or made twice: {sorted(lost)}"
    effects = [tuple(line.split()) for line in received]
    labels = Counter(label for _, label in effects)
    yield from (f"{label} happened {n} times" for label, n in labels.items() if n > 1)
    journal, heads = {}, []
    for request in requests:
        calls = request["run"]["calls"] if request["run"] else []
        if not request["settled"] or request["state"] == "unproved":
            yield f"{request['id']} is {request['state']}"
        if request["state"] == "succeeded" and len(calls) != request["inputs"]["calls"]:
            yield f"{request['id']} succeeded without all its calls"
        if request["receipt"]:
            heads += kept.heads(kept.verify(json.dumps(request), public_keys))
        for call in calls:
            key = f"{request['receipt']['id']}-{call['number']}"
            journal[key, call["arguments"]["label"]] = call["status"]
    yield from (f"{each} has no receipt or journal entry" for each in set(effects) - journal.keys())
    done = {each for each, status in journal.items() if status == "done"}
    yield from (f"{each} is journalled as done, but never happened" for each in done - set(effects))
    resumed = {each["resumes"] for each in requests}
    for request in requests:
        if request["state"] == "interrupted" and request["id"] not in resumed:
            yield f"{request['id']} was not resumed"
        if request["state"] == "succeeded":
            wanted = (each["arguments"]["label"] for each in request["run"]["calls"])
            yield from (f"{each} was skipped, but not done" for each in wanted if not labels[each])
    export.verify(audit, public_keys, heads)


@contextmanager
def _service(folder, embedded):
    environment = {
        "CLAUZ3_LAYERS": str(Path(__file__).parent),
        "CLAUZ3_LEASE_SECONDS": str(LEASE),
        "CLAUZ3_CALL_SECONDS": str(CALL_SECONDS),
        "CLAUZ3_SWEEP_SECONDS": "0.5",
        "RECORDER_FILE": str(folder / "received"),
    }
    with ExitStack() as started:
        if embedded:
            service = started.enter_context(Service(folder / "data", environment))
            yield service, {"everything": (lambda: service.process, service.start)}
            return
        database = started.enter_context(servers.serving("Postgres"))  # not shared: it is killed
        service = started.enter_context(Deployment(folder / "data", environment, postgres=database))
        victims = {
            name: (lambda n=name: service.parts[n], lambda n=name: service.start_part(n))
            for name in service.parts
        }
        for name, server in ("postgres", database), ("redis", service.redis):
            victims[name] = (lambda s=server: s.process, server.start)
        yield service, victims


def weather(folder, requests, kills, seed, embedded=False):
    """What happened, and the evidence, as the arguments of `faults`."""
    with _service(folder, embedded) as (service, victims):
        (folder / "received").touch()
        storm = Storm(service, victims, seed, folder / "received")
        storm.rage(requests, kills)
        received = (folder / "received").read_text().splitlines()
        stored, audit = list(storm.requests()), storm.admin.get("audit").content.splitlines()
        public_keys = keys.from_jwks(service.agent.get("keys").json())
    calls = [call for each in stored if each["run"] for call in each["run"]["calls"]]
    summary = {
        "blows": Counter(how for _, how in storm.blows.elements()),
        "states": Counter(each["state"] for each in stored),
        "endings": Counter(each["run"]["code"] for each in stored if each["run"]),
        "late": sum(call["late"] for call in calls),
        "hangs": len(list(folder.glob("received-*"))),
        "calls": Counter(call["status"] for call in calls),
        "resumes": Counter(each["state"] for each in stored if each["resumes"]),
        "found_to_have_happened": Counter(str(c["happened"]) for c in calls if c["found_by"]),
        "effects": len(received),
    }
    return summary, (storm.accepted, stored, received, audit, public_keys)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in ("requests", 2000), ("kills", 100), ("seed", 1):
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--embedded", action="store_true", help="SQLite, and no Redis")
    with tempfile.TemporaryDirectory() as scratch:
        summary, evidence = weather(Path(scratch), **vars(parser.parse_args()))
    broken = list(faults(*evidence))
    print(*broken, json.dumps({**summary, "faults": len(broken)}), sep="\n")
    sys.exit(bool(broken))
