"""Two workers of each kind behind PgBouncer, with TLS to Redis and to what they call."""

import base64
import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from http.client import HTTPConnection

import certifi
import psycopg
import pytest
from aiosmtpd.smtp import AuthResult
from cryptography import x509

from approvals.base.sql import locks
from records import export, keys
from tests.harness.certificates import Authority, server_context
from tests.harness.listener import WEBHOOK_SECRET, Listener
from tests.harness.processes import wait_until
from tests.harness.production import Production
from tests.harness.servers import serving
from tests.harness.sources import HELLO, TWO_EMAILS, program

TOKEN = "Bearer tok_0123456789"
GET = """\
from tools.http.trusted.effects import http_get
def main() -> str:
    return http_get("{}")
"""


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture(scope="module")
def https(authority, tmp_path_factory):
    """Servers by their certificate, or by their job. Only the first three are upstreams."""
    certificates = {
        "trusted": authority.issue(),
        "untrusted": Authority(tmp_path_factory.mktemp("stranger")).issue(),
        "misnamed": authority.issue(x509.DNSName("other.example")),
        **dict.fromkeys(["chat", "webhook"], authority.issue()),
    }
    servers = {name: Listener(b"fine", tls=server_context(c)) for name, c in certificates.items()}
    yield servers
    for each in servers.values():
        each.stop()


@pytest.fixture(scope="module")
def stack(start_for_file, authority, https):
    hosts = [https[name].host for name in ("trusted", "untrusted", "misnamed")]
    return start_for_file(
        partial(Production, authority=authority),
        stack=True,
        SSL_CERT_FILE=str(authority.file),
        no_proxy="127.0.0.1",
        CLAUZ3_SWEEP_SECONDS="1",
        CLAUZ3_HTTP_HOSTS=" ".join(hosts),
        CLAUZ3_HTTP_HEADERS=json.dumps({host: {"Authorization": TOKEN} for host in hosts}),
        CLAUZ3_MAIL_URL="smtp://127.0.0.1",  # Only the notifier, which a test starts, uses it.
        CLAUZ3_MAIL_FROM="approvals@example.com",
        CLAUZ3_CHAT_URLS=f"jsons://ann:hunter2@{https['chat'].host}/room",
        CLAUZ3_WEBHOOK_URLS=https["webhook"].url,
        CLAUZ3_WEBHOOK_SECRET=WEBHOOK_SECRET,
    )


@pytest.fixture(autouse=True)
def nothing_received_yet(https):
    for each in https.values():
        each.received.clear()


def credentials_at(server):
    return [headers["Authorization"] for headers, _ in server.received]


def test_a_waiting_agent_hears_of_a_decision(service):
    request_id = service.submit(HELLO)
    wait = f"requests/{request_id}/wait?after={service.until(request_id, 'pending')['version']}"
    headers = {"Authorization": service.agent.headers["Authorization"]}
    with closing(HTTPConnection("127.0.0.1", service.port, timeout=30)) as waiter:
        waiter.request("GET", f"/api/v1/{wait}&timeout=60", headers=headers)
        service.agent.get(f"{wait}&timeout=0.2")  # Waiters are served in turn, so that one sleeps.
        service.decide(request_id, "reject")
        assert json.load(waiter.getresponse())["state"] == "rejected"


@pytest.mark.parametrize("brake", ["stop", "pause", "suspend"])
def test_a_brake_pulled_during_one_call_prevents_the_next(service, brake):
    admin, request_id = service.sign_in("ADMIN"), service.submit(TWO_EMAILS)
    [(agent,)] = service.sql("SELECT agent_id FROM approvals_request")
    page, to = {
        "stop": (f"requests/{request_id}/stop", ""),
        "pause": ("pause", "paused"),
        "suspend": (f"agents/{agent}/status", "suspended"),
    }[brake]
    service.smtp.on_mail = lambda: admin.post(f"{service.url}/{page}/", data={"to": to})
    service.decide(request_id)
    wait_until(lambda: admin.get(f"requests/{request_id}").json()["settled"])
    ended = admin.get(f"requests/{request_id}").json()
    assert (ended["state"], ended["run"]["code"]) == ("interrupted", "stopped")
    assert [call["status"] for call in ended["run"]["calls"]] == ["done"]
    assert [recipients for recipients, _ in service.smtp.received] == [["ann@example.com"]]


def test_reviewers_and_two_workers_approve_at_once_against_a_budget_for_two(service):
    def submit(number):
        return service.submit(program(f'send_email("a{number}@example.com", "Hello")'))

    admin, tools = service.sign_in("ADMIN"), ["email.send_email"]
    budget = {"name": "mail", "tools": tools, "cap": 2, "window": 1, "unit": 3600}
    budget["measure"] = "calls"
    assert admin.post(f"{service.url}/budgets/new/", data=budget).status_code == 302
    reviewed = [service.until(submit(number), "pending") for number in range(3)]
    rule = {"name": "mail", "action": "approve", "tools": tools, "irreversible_ok": True}
    clauses = [{"contract": "email.at_most", "args": [1]}]
    admin.post("rules", json=rule | {"clauses": clauses}).raise_for_status()

    with ThreadPoolExecutor(3) as pool, psycopg.connect(service.database_url) as barrier:
        barrier.execute("SELECT pg_advisory_xact_lock(%s)", [locks.GOVERNANCE])
        ids = [submit(3), submit(4), *(each["id"] for each in reviewed)]
        for each in reviewed:
            ruling = {"decision": "approve", "digest": each["digest"]}
            each["answer"] = pool.submit(admin.post, f"requests/{each['id']}/decision", json=ruling)
        waiting = "SELECT FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
        wait_until(lambda: barrier.execute(f"{waiting} AND NOT granted").rowcount >= 5)

    def states():
        return Counter(service.get(each)["state"] for each in ids)

    wait_until(lambda: not states().keys() & {"proving", "approved", "running"})
    assert (states(), len(service.smtp.received)) == ({"succeeded": 2, "pending": 3}, 2)
    for answer in (each["answer"].result() for each in reviewed):
        assert answer.is_success or answer.json()["code"] == "over-budget"
    public = keys.from_jwks(service.agent.get("keys").json())
    assert export.verify(admin.get("audit").content.splitlines(), public, []).events > 20


@pytest.mark.parametrize("certificate", ["trusted", "untrusted", "misnamed"])
def test_credentials_go_only_to_an_upstream_whose_certificate_holds(service, https, certificate):
    upstream, trusted = https[certificate], certificate == "trusted"
    service.decide(request_id := service.submit(GET.format(upstream.url)))
    fetched = service.until(request_id, "succeeded" if trusted else "failed")

    route = {"name": "notes", "upstream": upstream.url, "scope": "notes"}
    admin = service.sign_in("ADMIN")
    admin.post("routes", json=route | {"reversibility": "reversible"}).raise_for_status()
    service.sql("""UPDATE approvals_agent SET scopes = '["notes"]'""")
    claims = {"intent-id": "i", "causal-parent": "p", "scope": "notes"}
    claims["reversibility"] = "reversible"
    headers = {f"x-proofpath-{name}": value for name, value in claims.items()}
    said = service.agent.post(f"{service.url}/gateway/notes/1", headers=headers).json()

    if trusted:
        assert (fetched["run"]["result"], said["upstream_body"]) == ("fine", "fine")
    else:
        assert "CERTIFICATE_VERIFY_FAILED" in json.dumps(fetched["run"]["calls"])
        assert "CERTIFICATE_VERIFY_FAILED" in said["upstream_error"]
    assert credentials_at(upstream) == [TOKEN] * 2 * trusted
    assert TOKEN.split()[1] not in f"{fetched} {said} {admin.get('audit').text}"


@pytest.mark.filterwarnings("ignore:Session.login_data")
@pytest.mark.parametrize(("scheme", "option"), [("tls", "tls_context"), ("ssl", "ssl_context")])
def test_notifications_wait_until_the_certificate_is_trusted(service, https, scheme, option):
    def sign_in(server, session, envelope, mechanism, credentials):
        sign_ins.append(tuple(credentials))
        return AuthResult(success=True)

    def notify(until, **environment):
        url = f"smtp+{scheme}://ann:p%40ss%2Fword@127.0.0.1:{mail.port}"
        environment["CLAUZ3_MAIL_URL"] = url
        with service.start_notifier(**environment) as notifier:
            count = f"SELECT count(*) FROM approvals_delivery WHERE {until}"
            wait_until(lambda: service.sql(count) == [(3,)], explain=lambda: notifier.output)
        return notifier.output

    sign_ins, chat, webhook = [], https["chat"], https["webhook"]
    tls = {option: server_context(service.authority.issue()), "auth_require_tls": scheme == "tls"}
    with serving("Smtp", authenticator=sign_in, **tls) as mail:
        service.sql("UPDATE auth_user SET email = 'rita@example.com' WHERE username = 'reviewer'")
        service.until(service.submit(HELLO), "pending")
        logged = notify("error <> ''", SSL_CERT_FILE=certifi.where())
        assert not (sign_ins or mail.received or chat.received or webhook.received)
        service.sql("UPDATE approvals_delivery SET due_at = now()")
        logged += notify("finished_at IS NOT NULL", REQUESTS_CA_BUNDLE=str(service.authority.file))
    assert sign_ins == [(b"ann", b"p@ss/word")]
    assert [recipients for recipients, _ in mail.received] == [["rita@example.com"]]
    assert credentials_at(chat) == [f"Basic {base64.b64encode(b'ann:hunter2').decode()}"]
    assert webhook.events() == ["request.pending"]
    assert "hunter2" not in logged and "ss/word" not in logged
