"""What a program can do with email."""

import clauz3

from . import config, delivery


@clauz3.requires(lambda addr, msg, subject="": "@" in addr)
@clauz3.trusted(
    reversibility="irreversible", precheck=[delivery.check_address, delivery.check_subject]
)
@clauz3.shown(
    "Send an email",
    noun="email/emails",
    labels={"addr": "To", "subject": "Subject", "msg": "Message"},
    recipient=("addr", "address/addresses"),
    text="msg",
)
def send_email(addr: str, msg: str, subject: str = "") -> None:
    """Send a plain-text email to one address."""
    delivery.deliver(addr, subject, msg, config.read())
