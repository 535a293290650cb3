"""Where email goes, as set in the environment. Credentials are read only when sending."""

import os
from dataclasses import asdict, dataclass

import clauz3

from .addresses import is_bare

_USUAL_PORTS = {"starttls": "587", "tls": "465", "none": "25"}


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    tls: str


@dataclass(frozen=True)
class Config:
    sender: str
    server: Server | None  # without one, mail goes to the outbox


def read() -> Config:
    sender = os.environ.get("CLAUZ3_SMTP_FROM") or "clauz3@localhost"
    if not is_bare(sender):
        raise ValueError(f"CLAUZ3_SMTP_FROM must be one bare address, not {sender!a}")
    if not (host := os.environ.get("CLAUZ3_SMTP_HOST")):
        return Config(sender, None)
    tls = os.environ.get("CLAUZ3_SMTP_TLS") or "starttls"
    if tls not in _USUAL_PORTS:
        raise ValueError(f"CLAUZ3_SMTP_TLS must be starttls, tls or none, not {tls!a}")
    port = os.environ.get("CLAUZ3_SMTP_PORT") or _USUAL_PORTS[tls]
    if not (port.isdecimal() and 0 < int(port) < 2**16):
        raise ValueError(f"CLAUZ3_SMTP_PORT must be a port number, not {port!a}")
    return Config(sender, Server(host, int(port), tls))


@clauz3.settings
def current() -> clauz3.Settings:
    config = read()
    if config.server is None:
        note = "Email is written to an outbox folder, not sent."
        return clauz3.Settings({"mode": "outbox", "from": config.sender}, note)
    note = f"Email is really sent, from {config.sender} through SMTP at {config.server.host}."
    return clauz3.Settings({"mode": "smtp", "from": config.sender, **asdict(config.server)}, note)
