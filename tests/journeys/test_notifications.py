from tests.harness.listener import WEBHOOK_SECRET
from tests.harness.processes import wait_until
from tests.harness.service import HELLO

GIVE_ADDRESS = "User.objects.filter(username='reviewer').update(email='rita@example.com')"


def test_a_hanging_endpoint_delays_nothing(start, smtp_server, listener):
    stuck, flaky, room = listener("hang"), listener(503, 200), listener()
    service = start(
        stack=True,
        CLAUZ3_MAIL_URL=f"smtp://127.0.0.1:{smtp_server.port}",
        CLAUZ3_MAIL_FROM="Approvals <approvals@example.com>",
        CLAUZ3_CHAT_URLS=room.chat_url,
        CLAUZ3_WEBHOOK_URLS=f"{stuck.url} {flaky.url}",
        CLAUZ3_WEBHOOK_SECRET=WEBHOOK_SECRET,
        CLAUZ3_SWEEP_SECONDS="1",
        CLAUZ3_LOG_LEVEL="INFO",
    )
    assert service.cli("manage", "shell", "-c", GIVE_ADDRESS).wait() == 0
    # More for the hanging endpoint than the notifier has threads.
    requests = [service.submit(HELLO.read_text()) for _ in range(8)]
    wait_until(lambda: len(smtp_server.received) == 8 and room.received)
    service.decide(requests[0])
    service.until(requests[0], "succeeded")
    wait_until(lambda: len(flaky.received) == 12, explain=lambda: service.process.output)

    # Every other endpoint has had its news, a retry included, and that one is still far behind.
    assert 0 < len(stuck.received) < 8
    assert len({headers["webhook-id"] for headers, _ in flaky.received}) == 11
    assert "request.succeeded" in flaky.events()
    assert smtp_server.received[0][0] == ["rita@example.com"]
    assert f"{service.url}/" in room.bodies()[0]["message"]
    assert "s3cret" not in service.process.output
    stuck.released.set()
    wait_until(lambda: "request.succeeded" in stuck.events())
