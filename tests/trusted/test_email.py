import email
import email.policy
import ipaddress
import smtplib
import socket
import ssl
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from hypothesis import given
from hypothesis import strategies as st

from clauz3 import ToolError
from clauz3._loading import LayerError, load
from trusted.email.addresses import is_bare

TEXTS = ["Hello", "Grüße 🌍\0", "To: eve@example.org\n\n.\nRCPT TO:<eve@example.org>", "x" * 2000]


def parse(raw):
    return email.message_from_bytes(raw.replace(b"\r\n", b"\n"), policy=email.policy.default)


class Mailbox:
    def __init__(self):
        self.received = []

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address == "gone@example.com":
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if envelope.rcpt_tos == ["full@example.com"]:
            return "552 Mailbox full"
        self.received.append((session, envelope))
        if envelope.rcpt_tos == ["silent@example.com"]:
            server.transport.abort()
        return "250 OK"


def check_password(server, session, envelope, mechanism, credentials):
    return AuthResult(success=tuple(credentials) == (b"ann", b"hunter2"), handled=False)


@pytest.fixture
def serve(monkeypatch):
    """Start an SMTP server on loopback, point the layer at it, and return what it receives."""

    def serve(tls="none", **options):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        server = Controller(Mailbox(), "127.0.0.1", port, server_hostname="test", **options)
        server.start()
        stack.callback(server.stop)
        settings = {"HOST": "127.0.0.1", "PORT": str(port), "TLS": tls, "FROM": "bot@example.com"}
        for name, value in settings.items():
            monkeypatch.setenv(f"CLAUZ3_SMTP_{name}", value)
        return server.handler.received

    with ExitStack() as stack:
        yield serve


@pytest.fixture
def certificate(tmp_path):
    key = ec.generate_private_key(ec.SECP256R1())
    name, now = x509.Name.from_rfc4514_string("CN=test"), datetime.now(UTC)
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(hours=1))
        .add_extension(loopback, critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, path = serialization.Encoding.PEM, tmp_path / "server.pem"
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    path.write_bytes(private + signed.public_bytes(pem))
    return path


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_without_a_server_email_goes_to_the_outbox(perform, data, text):
    perform("email.send_email", "jie@example.com", text)
    [file] = (data / "outbox").iterdir()
    message = parse(file.read_bytes())
    assert (message["To"], message.get_content()) == ("jie@example.com", text + "\n")


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_smtp_gets_one_recipient_and_the_text(perform, serve, data, text):
    received = serve()
    perform("email.send_email", "o'neil+x@example.com", text)
    [(_, envelope)] = received
    assert (envelope.mail_from, envelope.rcpt_tos) == ("bot@example.com", ["o'neil+x@example.com"])
    assert parse(envelope.content).get_content() == text + "\n"
    assert not data.exists()


@pytest.mark.parametrize(
    "address",
    [
        "eve@example.org,jie@example.com",
        "eve@example.org jie@example.com",
        "<eve@example.org>@example.com",
        "Jie <jie@example.com>",
        "jie@example.com\nBcc: eve@example.org",
        "jie@example.com\n",
        " jie@example.com",
        "eve@example.org(@example.com",
        "eve@example.org@example.com",
        "eve%example.org@example.com",
        "example.org!eve@example.com",
        '"eve@example.org"@example.com',
        "=?utf-8?q?eve=40example.org?=@example.com",
        "jie@example.com.",
        "jie@\N{CYRILLIC SMALL LETTER IE}xample.com",
        "@",
        "j" * 250 + "@example.com",
    ],
)
def test_anything_but_one_bare_address_raises(perform, data, address):
    with pytest.raises(ToolError, match="not one bare address"):
        perform("email.send_email", address, "Hello")
    assert not data.exists()


@pytest.mark.parametrize("subject", ["Grüße, <b>", "To: eve@example.org", "long " * 50 + "é"])
def test_a_subject_arrives_as_text(perform, serve, subject):
    received = serve()
    perform("email.send_email", "jie@example.com", "Hello", subject)
    message = parse(received[0][1].content)
    assert (message["Subject"], message["Message-ID"]) == (subject, "<rcp_test-1@example.com>")


@pytest.mark.parametrize("subject", ["a\nBcc: e@x.org", "a\r", "a\u2028b", "=?utf-8?q?P=49N?="])
def test_a_subject_cannot_add_a_header_or_hide_its_words(perform, data, subject):
    with pytest.raises(ToolError, match="must be one line"):
        perform("email.send_email", "jie@example.com", "Hello", subject)
    assert not data.exists()


@given(
    st.text("aZ0#$&'*+=^_`{}~-.,;:()<>[]\\\" @", min_size=1, max_size=4),
    st.sampled_from(["example.com", "A-1", "1.2"]),
)
def test_smtplib_never_rewrites_an_accepted_address(local, domain):
    address = f"{local}@{domain}"
    assert not is_bare(address) or smtplib.quoteaddr(address) == f"<{address}>"


@pytest.mark.filterwarnings("ignore:Session.login_data")
@pytest.mark.parametrize("tls", ["starttls", "tls"])
def test_tls_checks_the_certificate_and_then_signs_in(
    perform, serve, certificate, monkeypatch, tls
):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate)
    option = "tls_context" if tls == "starttls" else "ssl_context"
    received = serve(tls, authenticator=check_password, auth_require_tls=False, **{option: context})
    monkeypatch.setenv("CLAUZ3_SMTP_USER", "ann")
    monkeypatch.setenv("CLAUZ3_SMTP_PASSWORD", "hunter2")
    with pytest.raises(ToolError, match="CERTIFICATE_VERIFY_FAILED"):
        perform("email.send_email", "jie@example.com", "Hello")
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    perform("email.send_email", "jie@example.com", "Hello")
    [(session, _)] = received
    assert session.authenticated


def test_nothing_is_sent_in_the_clear_by_accident(perform, serve, monkeypatch):
    received = serve(tls="")
    with pytest.raises(ToolError, match="STARTTLS"):
        perform("email.send_email", "jie@example.com", "Hello")
    monkeypatch.setenv("CLAUZ3_SMTP_TLS", "none")
    monkeypatch.setenv("CLAUZ3_SMTP_USER", "ann")
    with pytest.raises(ToolError, match="without TLS"):
        perform("email.send_email", "jie@example.com", "Hello")
    assert received == []


@pytest.mark.parametrize(
    ("address", "text", "status", "cause"),
    [
        ("full@example.com", "Hello", 552, "refused the email: 552 Mailbox full"),
        ("gone@example.com", "Hello", 550, "refused gone@example.com: 550 No such user"),
        ("jie@example.com", "\ud800", None, "cannot be encoded"),
    ],
)
def test_an_email_that_is_known_not_to_have_gone(perform, serve, address, text, status, cause):
    received = serve()
    with pytest.raises(ToolError, match=cause) as raised:
        perform("email.send_email", address, text)
    assert (raised.value.status, received) == (status, [])


@pytest.mark.parametrize(
    "subject",
    [
        "日本語é  a?é日本語 \x01\xa0_\x01?=!_éword 日本語 é",
        "a  b " * 99 + "c",
        "long " * 300 + "é",
        "x" * 999,
    ],
    ids=["folded", "plain", "encoded", "one word"],
)
def test_a_long_subject_arrives_with_every_space(perform, serve, subject):
    received = serve()
    perform("email.send_email", "jie@example.com", "Hello", subject)
    assert parse(received[0][1].content)["Subject"] == subject


def test_surrogates_in_a_subject_are_not_read_as_bytes(perform):
    with pytest.raises(ToolError, match="cannot be encoded"):
        perform("email.send_email", "jie@example.com", "Hello", "\udcc3\udca9")


def test_an_email_that_may_have_gone_is_no_tool_error(perform, serve):
    serve()
    with pytest.raises(ConnectionError, match="may or may not"):
        perform("email.send_email", "silent@example.com", "Hello")


def test_a_server_has_ten_minutes_to_confirm_a_mail(perform, serve, smtp_patience):
    serve()
    perform("email.send_email", "jie@example.com", "Hello")
    assert smtp_patience == [600]


@pytest.mark.parametrize("name", ["CLAUZ3_SMTP_USER", "CLAUZ3_SMTP_PASSWORD"])
def test_a_credential_that_is_not_ascii_is_named_and_not_quoted(perform, serve, monkeypatch, name):
    received = serve("starttls")
    monkeypatch.setenv("CLAUZ3_SMTP_USER", "ann")
    monkeypatch.setenv(name, "hünter2")
    with pytest.raises(ToolError, match=f"{name}.* must be ASCII") as refused:
        perform("email.send_email", "jie@example.com", "Hello")
    assert "nter2" not in str(refused.value) and received == []


def test_the_digest_and_note_follow_the_mode_but_not_the_password(shipped, monkeypatch):
    layer = shipped.layers["email"]
    outbox = layer.digest
    assert "outbox folder, not sent" in layer.settings().note
    monkeypatch.setenv("CLAUZ3_SMTP_HOST", "mail.example.com")
    smtp = layer.digest
    assert "really sent" in layer.settings().note
    monkeypatch.setenv("CLAUZ3_SMTP_PASSWORD", "hunter2")
    assert outbox != smtp == layer.digest


@pytest.mark.parametrize(("name", "value"), [("PORT", "x"), ("TLS", "ssl"), ("FROM", "A <a@b>")])
def test_a_bad_setting_fails_at_start_up(monkeypatch, name, value):
    monkeypatch.setenv("CLAUZ3_SMTP_HOST", "mail.example.com")
    monkeypatch.setenv(f"CLAUZ3_SMTP_{name}", value)
    with pytest.raises(LayerError, match=f"CLAUZ3_SMTP_{name} must be"):
        load()


@pytest.mark.parametrize("text", ["From now on\nFrom May", "From Zoë\nFrom May"])
def test_a_line_that_begins_with_from_arrives_unchanged(perform, serve, text):
    received = serve()
    perform("email.send_email", "jie@example.com", text, "é" * 100)
    [(_, envelope)] = received
    assert parse(envelope.content).get_content() == text + "\n"
    assert b"\n" not in envelope.content.replace(b"\r\n", b"")
