"""Builds one email, and hands it to an SMTP server or writes it to the outbox."""

import os
import secrets
import smtplib
import ssl
from contextlib import closing, suppress
from datetime import UTC, datetime
from email import policy, utils
from email.header import Header
from email.message import EmailMessage
from pathlib import Path

import clauz3
from clauz3 import ToolError

from .addresses import is_bare
from .config import Config, Server

TIMEOUT = 20  # seconds, for each exchange until we are signed in
SENDING_TIMEOUT = 600  # after that, as RFC 5321 asks: a server may scan a mail before it confirms
_LONGEST_PLAIN_SUBJECT = 900  # SMTP takes lines of up to 998 characters


def check_address(addr: str) -> None:
    if not is_bare(addr):
        why = "" if addr.isascii() else ": it has a letter that is not ASCII"
        raise ToolError(f"{addr!a} is not one bare address, such as jie@example.com{why}")


def check_subject(subject: str) -> None:
    # Mail software decodes `=?...?=`, which would hide a subject's words from the contracts.
    if subject.splitlines() not in ([], [subject]) or "\0" in subject or "=?" in subject:
        raise ToolError(f"the subject must be one line, without `=?`: {subject!a}")


def deliver(address: str, subject: str, text: str, config: Config) -> None:
    check_address(address)
    check_subject(subject)
    try:
        message = _compose(config.sender, address, subject, text)
        content = message.as_bytes()
    except ValueError as error:  # such as half of a surrogate pair
        raise ToolError(f"the email cannot be encoded: {error}") from error
    if config.server is None:
        _write_to_outbox(content)
    else:
        _send(message, config.sender, address, config.server)


def _compose(sender: str, address: str, subject: str, text: str) -> EmailMessage:
    message = EmailMessage(policy.default.clone(cte_type="7bit", refold_source="none"))
    message["From"] = sender
    message["To"] = address
    message.set_raw("Subject", _encoded(subject))
    message["Date"] = utils.formatdate(usegmt=True)
    message["Message-ID"] = f"<{clauz3.idempotency_key()}@{_domain(sender)}>"
    message["Auto-Submitted"] = "auto-generated"
    plain = text.isascii() and text.replace("\n", "").isprintable()
    message.set_content(text, cte=None if plain else "quoted-printable")
    return message


def _encoded(subject: str) -> str:
    """Left to itself, `EmailMessage` can drop a space as it folds, and decodes surrogates."""
    if subject.isascii() and subject.isprintable() and len(subject) <= _LONGEST_PLAIN_SUBJECT:
        return subject
    return Header(subject, "utf-8", header_name="Subject").encode()


def _write_to_outbox(content: bytes) -> None:
    outbox = Path(os.environ["CLAUZ3_OUTBOX"])
    name = f"{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}-{secrets.token_hex(4)}.eml"
    draft = outbox / f".{name}.part"  # so that the outbox never shows half an email
    try:
        outbox.mkdir(mode=0o700, parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.rename(outbox / name)
    except OSError as error:
        raise ToolError(f"the outbox cannot be written: {error.strerror}") from error


def _send(message: EmailMessage, sender: str, address: str, server: Server) -> None:
    user = os.environ.get("CLAUZ3_SMTP_USER")
    password = os.environ.get("CLAUZ3_SMTP_PASSWORD", "")
    if user and not (user + password).isascii():  # smtplib can send no other
        raise ToolError("CLAUZ3_SMTP_USER and CLAUZ3_SMTP_PASSWORD must be ASCII")
    if user and server.tls == "none":
        raise ToolError("the SMTP password is not sent without TLS: set CLAUZ3_SMTP_TLS")
    with closing(_connect(server, _domain(sender))) as smtp:
        try:
            if server.tls == "starttls":
                smtp.starttls(context=ssl.create_default_context())
            if user:
                smtp.login(user, password)
            smtp.ehlo_or_helo_if_needed()
        except OSError as error:  # which every error of smtplib and ssl is
            status = getattr(error, "smtp_code", None)
            raise ToolError(f"no session with {server.host}: {error}", status) from error
        assert smtp.sock
        smtp.sock.settimeout(SENDING_TIMEOUT)
        try:
            # Not `send_message`, which turns a line's opening "From " into ">From ".
            content = message.as_bytes(policy=message.policy.clone(linesep="\r\n"))
            smtp.sendmail(sender, [address], content)
        except smtplib.SMTPRecipientsRefused as error:
            raise _refusal(address, *error.recipients[address]) from error
        except OSError as error:
            # Only these codes are a refusal. smtplib gives others for a reply that it cannot read.
            refused = isinstance(error, smtplib.SMTPSenderRefused | smtplib.SMTPDataError)
            if refused and 400 <= error.args[0] < 600:
                raise _refusal("the email", *error.args[:2]) from error
            raise ConnectionError(
                "the SMTP server went silent, so the email may or may not have been sent"
            ) from error
        with suppress(OSError):  # the email is accepted, however the goodbye goes
            smtp.sock.settimeout(TIMEOUT)
            smtp.quit()


def _refusal(what: str, status: int, reply: bytes) -> ToolError:
    said = reply.decode(errors="replace")
    return ToolError(f"the SMTP server refused {what}: {status} {said}", status)


def _connect(server: Server, greeting: str) -> smtplib.SMTP:
    try:
        if server.tls == "tls":
            context = ssl.create_default_context()
            return smtplib.SMTP_SSL(
                server.host, server.port, greeting, timeout=TIMEOUT, context=context
            )
        return smtplib.SMTP(server.host, server.port, greeting, timeout=TIMEOUT)
    except OSError as error:
        raise ToolError(f"cannot reach {server.host}:{server.port}: {error}") from error


def _domain(address: str) -> str:
    return address.rpartition("@")[2]
