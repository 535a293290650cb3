"""`clauz3 up --demo`, with SQLite and no Redis."""

import signal
import stat

import pytest

from tests.harness.processes import alive, descendants, wait_until
from tests.harness.service import HELLO


def test_the_readmes_first_screen(start, tmp_path):
    (tmp_path / "prover.py").write_text("raise SystemExit('imported from the working directory')")
    service = start(folder=tmp_path)
    agent, request_id = service.run(HELLO)
    assert service.outbox() == []
    service.decide(request_id)
    assert agent.wait() == 0
    assert f"Receipt {service.get(request_id)['receipt']['id']}" in agent.output
    [mail] = service.outbox()
    assert "To: jie@example.com" in mail and "Hello from clauz3" in mail

    for name in "agent.env", "people.env", "secret-key", "signing-key.pem":
        assert stat.S_IMODE((service.data / name).stat().st_mode) == 0o600
    assert service.people["REVIEWER_PASSWORD"] in service.process.output
    assert "WARNING" not in service.process.output and "ERROR" not in service.process.output

    (tmp_path / "audit.jsonl").write_bytes(service.sign_in("ADMIN").get("audit").content)
    (tmp_path / "keys.json").write_bytes(service.agent.get("keys").content)
    assert service.cli("audit", "verify", "audit.jsonl", "--keys", "keys.json").wait() == 0

    second = service.cli("up", "--port", service.port)
    assert (second.wait(), "is in use" in second.output) == (2, True)


@pytest.mark.parametrize(
    "how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda s: s.name
)
def test_stopping_it_leaves_no_process_behind(start, how):
    service = start()
    request_id = service.submit(HELLO.read_text())
    service.decide(request_id)
    service.until(request_id, "succeeded")  # by now the prover and the sandbox have children too
    family = descendants(service.process.pid)
    assert len(family) >= 5

    service.process.stop(how)
    assert service.process.wait() == (-how if how == signal.SIGKILL else 0)
    wait_until(lambda: not any(map(alive, family)))
    assert "Traceback" not in service.process.output


def test_an_agent_waits_through_a_restart(start):
    service = start()
    secrets = service.people, service.agent_env
    agent, request_id = service.run(HELLO)
    service.process.stop()
    assert "Traceback" not in service.process.output
    service.start()
    assert (service.people, service.agent_env) == secrets
    service.decide(request_id)
    assert (agent.wait(), len(service.outbox())) == (0, 1)
