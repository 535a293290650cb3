"""The first release itself fills a data folder, which is then upgraded by the manual's steps."""

import json
import signal

import pytest

from records import export, kept, keys
from tests.harness import sources
from tests.harness.deployment import Deployment
from tests.harness.processes import wait_until
from tests.harness.service import CLAUZ3, HELLO, ROOT
from tests.stored.test_releases import holds

pytestmark = pytest.mark.first_release

FIRST = (str(ROOT / ".venv/first/bin/clauz3"),)
PARTS = {name: [name] for name in ("web", "scheduler", "proof-worker", "run-worker")}
HANGS = "from tools.http.trusted.effects import http_get\ndef main():\n    http_get({!r})\n"
# What becomes of a request that was open. The upgrade changes the shipped layers.
AFTERWARDS = dict.fromkeys(["proving", "pending", "needs_info", "approved"], "failed")
AFTERWARDS["running"] = "interrupted"


def kill(service, *parts):
    for name in parts:
        service.parts[name].signal_all(signal.SIGKILL)
        service.parts[name].wait()


def restart(service, part, **environment):
    service.parts[part].stop()
    service.environment |= environment
    service.start_part(part)


def fill(service, upstream):
    """Returns a request in each of that release's states, by state. Only the web server is left."""
    made = {}

    def reach(state, source=sources.HELLO, decision=None, **fields):
        request_id = service.submit(source, intent=f"Grüße: {state}", **fields)
        if decision:
            service.decide(request_id, decision, "Zoë asks why")
        made[state] = service.until(request_id, state)["id"]

    reach("expired")
    restart(service, "proof-worker", CLAUZ3_REVIEW_SECONDS="3600")
    reach("succeeded", decision="approve"), reach("rejected", decision="reject")
    reach("failed", sources.program('withdraw("nowhere", 1)'), "approve")
    reach("unproved", sources.OVERSPENDS), reach("needs_info", decision="request_info")
    made["superseded"] = service.submit(sources.TWO_EMAILS)
    reach("pending", parent=made["superseded"])
    made["cancelled"] = service.submit(sources.HELLO)
    service.agent.post(f"requests/{made['cancelled']}/cancel", json={}).raise_for_status()
    reach("interrupted", HANGS.format(upstream.url), "approve")  # The call outlasts its lease.
    kill(service, "scheduler")
    reach("running", HANGS.format(upstream.url), "approve")
    wait_until(lambda: len(upstream.received) == 2)
    kill(service, "run-worker")
    reach("approved", decision="approve")
    kill(service, "proof-worker")
    reach("proving")
    return made


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_every_state_opens_whole_and_the_old_command_works(database, tmp_path, listener, request):
    upstream = listener("hang")
    environment = {"CLAUZ3_SWEEP_SECONDS": "0.5", "CLAUZ3_LEASE_SECONDS": "6"}
    environment |= {"CLAUZ3_HTTP_HOSTS": f"http://{upstream.host}", "CLAUZ3_REVIEW_SECONDS": "1"}
    if database == "postgres":
        environment["DATABASE_URL"] = request.getfixturevalue("postgres_url")
    with Deployment(tmp_path / "data", environment, PARTS, command=FIRST) as service:
        made, admin = fill(service, upstream), service.sign_in("ADMIN")
        before = {state: service.get(each) for state, each in made.items()}
        assert [each["state"] for each in before.values()] == list(made) and len(made) == 13
        old_export = admin.get("audit").content.splitlines()
        service.parts["web"].stop()

        service.command = CLAUZ3
        assert service._run("setup").wait() == 0
        for part in PARTS:
            service.start_part(part)
        wait_until(lambda: set(service.readiness().values()) == {True})

        public = keys.from_jwks(admin.get("keys").json())  # The session and the token are the old.
        for state, then in before.items():
            now = service.until(then["id"], AFTERWARDS.get(state, state))
            assert state in AFTERWARDS or holds(now, then)
            assert (now["program"], now["intent"]) == (then["program"], then["intent"])
            assert not now["receipt"] or kept.verify(json.dumps(now), public)
            assert admin.get(now["url"]).status_code == 200
        lines = admin.get("audit").content.splitlines()
        assert lines[: len(old_export) - 1] == old_export[:-1]
        assert export.verify(lines, public).events >= len(old_export)
        assert (len(service.outbox()), len(upstream.received)) == (1, 2)  # Nothing ran again.

        service.command = FIRST
        agent, request_id = service.run(HELLO)
        service.decide(request_id)
        assert (agent.wait(), len(service.outbox())) == (0, 2), agent.output
