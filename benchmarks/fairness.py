"""One agent's plain request while another floods the prover, hangs its tools and fills a route.

Run it with `make benchmark-fairness`. It is `clauz3 up` on Postgres and Redis, with one prover and
four slots for runs. A rule approves each mail.
"""

import asyncio
import itertools
import statistics
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx

from benchmarks.service_speed import RULE
from tests.harness.listener import Listener
from tests.harness.processes import wait_until
from tests.harness.servers import serving
from tests.harness.service import Service
from tests.harness.sources import program

SLOW = program(  # Z3 gives up on Fermat
    'a, b, c = balance("a"), balance("b"), balance("c")',
    "if a * b * c != 0 and a * a * a + b * b * b == c * c * c:",
    '    send_email("jie@example.com", "")',
    guarantees=["emails.at_most(0)"],
)
ROUTE = {"name": "slow", "scope": "slow", "reversibility": "reversible"}
_numbers = itertools.count()


def to_the_end(agent, source):
    """Returns the state that it ended in, and the seconds that it took."""
    began = time.perf_counter()
    request = agent.post("requests", json={"program": f"{source}# {next(_numbers)}"}).json()
    while not request["settled"]:
        wait = f"requests/{request['id']}/wait?after={request['version']}&until=attention"
        request = agent.get(wait).json()
    return request["state"], time.perf_counter() - began


def plain_seconds(service, count):
    plain = program('send_email("jie@example.com", "Hello")')
    ends = [to_the_end(service.agent, plain) for _ in range(count)]
    assert {state for state, _ in ends} == {"succeeded"}, ends
    return [seconds for _, seconds in ends]


def hang_mail_to(service, name, done):
    """Returns a list that gets each mail that is made to hang."""
    held = []

    async def receive(server, session, envelope, address, options):
        held.extend([address] * address.startswith(name))
        while address.startswith(name) and not done.is_set():
            await asyncio.sleep(0.2)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    service.smtp.handle_RCPT = receive
    return held


def fill_route(service, hog, done):
    claims = {"causal-parent": "p", "scope": "slow", "reversibility": "reversible"}
    statuses = []
    while not done.wait(1):
        claims["intent-id"] = f"i-{next(_numbers)}"
        headers = {f"x-proofpath-{name}": value for name, value in claims.items()}
        statuses.append(hog.post(f"{service.url}/gateway/slow/", headers=headers).status_code)
    return statuses


def main(service, upstream, stack):
    admin, done = service.sign_in("ADMIN"), threading.Event()
    admin.post("rules", json=RULE).raise_for_status()
    admin.post("routes", json=ROUTE | {"upstream": upstream.url}).raise_for_status()
    made = service.cli("manage", "create_agent", "hog", "--owner", "admin", "--scope", "slow")
    assert made.wait() == 0, made.output
    token = {"Authorization": f"Bearer {made.output.strip()}"}
    options = {"base_url": service.agent.base_url, "timeout": 300, "trust_env": False}
    hog = stack.enter_context(httpx.Client(headers=token, **options))

    idle = statistics.median(plain_seconds(service, 21))
    slow = statistics.median(to_the_end(hog, SLOW)[1] for _ in range(3))
    held = hang_mail_to(service, "hangs@", done)
    with ThreadPoolExecutor(30) as pool:
        try:
            callers = [pool.submit(fill_route, service, hog, done) for _ in range(30)]
            wait_until(lambda: upstream.received)
            for source in [program('send_email("hangs@example.com", "")')] * 10 + [SLOW] * 50:
                body = {"program": f"{source}# {next(_numbers)}"}
                hog.post("requests", json=body).raise_for_status()
            wait_until(lambda: held)
            busy = []
            for pause in range(10):  # so that each arrives at another point in a slow proof
                time.sleep(1 + slow * pause / 10)
                busy += plain_seconds(service, 1)
            behind = len(hog.get("requests?state=proving").json()["results"])
        finally:
            done.set()
            upstream.released.set()
        statuses = Counter(each for caller in callers for each in caller.result())
    print(f"Idle: {idle * 1000:.0f} ms. One slow proof: {slow:.1f} s")
    print(f"In the flood: median {statistics.median(busy):.1f} s, at most {max(busy):.1f} s")
    print(f"  which is {(max(busy) - idle) / slow:.2f} slow proofs longer than when idle")
    print(f"  {behind} of its proofs still waited, {len(held)} mails hung, and its route gave")
    print(f"  these statuses: {dict(statuses)}")


if __name__ == "__main__":
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        stack.callback((upstream := Listener("hang")).stop)
        settings = {"CLAUZ3_SUBMISSIONS_PER_MINUTE": "100000"}
        postgres = stack.enter_context(serving("Postgres"))
        service = stack.enter_context(Service(folder / "data", settings, postgres=postgres))
        main(service, upstream, stack)
