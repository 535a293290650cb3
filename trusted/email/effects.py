"""What a program can do with email."""

import clauz3

from . import config, delivery


@clauz3.requires(lambda addr, msg: "@" in addr)
@clauz3.trusted(reversibility="irreversible")
def send_email(addr: str, msg: str) -> None:
    """Send a plain-text email to one address."""
    delivery.deliver(addr, msg, config.read())
