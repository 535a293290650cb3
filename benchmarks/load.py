"""Requests that a rule approves, through this checkout and through the first release.

Run it with `make benchmark-load`. No two programs are the same. Postgres has fsync on, and it,
Redis, both services and the clients share the machine. The two services take short turns.
Each figure is the median of its rounds, and each ratio the median of the rounds' ratios.
The layers are the corpus's, whose tools do nothing.
"""

import argparse
import http.client
import itertools
import json
import random
import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import psycopg

from benchmarks.service_speed import HELLO, RULE, SETTINGS
from tests.harness.deployment import Deployment
from tests.harness.processes import Process, unused_port
from tests.harness.servers import Postgres, Redis
from tests.harness.service import CLAUZ3, Service

ROUNDS, SECONDS, CLIENTS, DELAY_MS = 7, 3, 16, 2
CHAIN_LOCK = int.from_bytes(b"clauz3")  # the same in both
_numbers = itertools.count()


@contextmanager
def client(service):
    """Yields a function that takes one new program to its outcome. It is lighter than httpx."""
    headers = {"Authorization": service.agent.headers["Authorization"]}
    headers["Content-Type"] = "application/json"
    source = HELLO.read_text()

    def ask(method, path, body=None):
        connection.request(method, f"/api/v1/requests{path}", body and json.dumps(body), headers)
        return json.load(connection.getresponse())

    def submit_to_outcome():
        number = next(_numbers)
        program = source.replace("jie@", f"jie{number}@").replace("Hello", f"Hello {number}")
        request = ask("POST", "", {"program": program})
        while not request["settled"]:
            request = ask(
                "GET", f"/{request['id']}/wait?after={request['version']}&until=attention"
            )
        assert request["state"] == "succeeded", request

    with closing(http.client.HTTPConnection("127.0.0.1", service.port)) as connection:
        yield submit_to_outcome


def latency_ms(service, count=15):
    def timed():
        began = time.perf_counter()
        submit_to_outcome()
        return (time.perf_counter() - began) * 1000

    with client(service) as submit_to_outcome:
        return statistics.median(timed() for _ in range(count))


def per_second(service, seconds=SECONDS, clients=CLIENTS):
    def keep_submitting(_):
        with client(service) as submit_to_outcome:
            for done in itertools.count(1):
                submit_to_outcome()
                if time.perf_counter() > began + seconds:
                    return done

    began = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        return sum(pool.map(keep_submitting, range(clients))) / (time.perf_counter() - began)


@contextmanager
def sampling_the_lock(postgres):
    """Yields a list, which gets whether the audit chain's lock is held at random moments."""
    samples, done = [], threading.Event()
    held = """SELECT count(*) > 0 FROM pg_locks WHERE locktype = 'advisory' AND granted
              AND (classid::bigint << 32) + objid::bigint = %s"""

    def sample():
        with psycopg.connect(postgres.url("postgres"), autocommit=True) as database:
            while not done.wait(random.expovariate(50)):
                samples.append(database.execute(held, [CHAIN_LOCK]).fetchone()[0])

    with ThreadPoolExecutor(1) as pool:
        sampler = pool.submit(sample)
        try:
            yield samples
        finally:
            done.set()
            sampler.result()


def measure(service, postgres):
    figures = {"ms": latency_ms(service)}
    with ExitStack() as stack:
        samples = stack.enter_context(sampling_the_lock(postgres)) if postgres else None
        figures["a second"] = per_second(service)
    return figures | ({"% lock held": 100 * statistics.mean(samples)} if samples else {})


def compare(title, start, commands, postgres=None):
    """`start` takes a `clauz3` command and a stack, and returns that release's running service."""
    with ExitStack() as stack:
        services = [stack.enter_context(start(command, stack)) for command in commands]
        for service in services:
            service.sign_in("ADMIN").post("rules", json=RULE).raise_for_status()
            per_second(service, seconds=3)
        rounds = [[measure(each, postgres) for each in services] for _ in range(ROUNDS)]
    print(title)
    for name in rounds[0][0]:
        first, now = (statistics.median(r[side][name] for r in rounds) for side in (0, 1))
        ratio = statistics.median(r[1][name] / r[0][name] for r in rounds)
        print(f"  {name:12} first release {first:6.1f}, now {now:6.1f}: {ratio:.2f} times")


def main(first, only, folder):
    commands, folders = [(str(first),), CLAUZ3], (folder / str(n) for n in itertools.count())
    with ExitStack() as servers:
        postgres, port = Postgres(fsync="on"), unused_port()
        servers.callback(postgres.stop)
        proxy = [sys.executable, "-m", "benchmarks.delay", port, postgres.port, DELAY_MS]
        servers.enter_context(Process(proxy)).wait_for("Ready")

        def environment(stack, port):
            stack.callback((redis := Redis()).stop)
            url = postgres.new_database().replace(f":{postgres.port}/", f":{port}/")
            return SETTINGS | {"DATABASE_URL": url, "REDIS_URL": redis.url}

        def embedded(command, stack):
            return Service(next(folders), SETTINGS, command)

        def on_postgres(command, stack):
            return Service(next(folders), environment(stack, postgres.port), command)

        def delayed(workers):
            parts = {name: [name] for name in ("web", "scheduler")}
            for number, part in itertools.product(range(workers), ("proof-worker", "run-worker")):
                parts[f"{part} {number}"] = [part]
            return lambda command, stack: Deployment(
                next(folders), environment(stack, port), parts, command=command
            )

        if "embedded" in only:
            compare("Embedded", embedded, commands)
        if "postgres" in only:
            compare("Postgres and Redis", on_postgres, commands, postgres)
        for workers in (1, 2) if "delayed" in only else ():
            title = f"{DELAY_MS} ms further from Postgres, {workers} of each worker"
            compare(title, delayed(workers), commands, postgres)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=Path, help="the first release's clauz3 command")
    parser.add_argument("only", nargs="*", default=["embedded", "postgres", "delayed"])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(args.first.absolute(), args.only, Path(scratch))
