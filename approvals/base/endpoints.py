"""The mail, chat and webhook endpoints that are configured in the environment."""

import hashlib
from dataclasses import dataclass, field

from django.conf import settings

from approvals.models import Channel

DEADLINE_SECONDS: float = 15  # for the whole of one attempt at a webhook or a chat message


@dataclass(frozen=True)
class Endpoint:
    channel: Channel
    label: str  # names it in messages, without revealing its URL
    url: str = field(default="", repr=False)

    @property
    def key(self) -> str:
        """A stable id. Unlike the label, it stays the same when the URLs are reordered."""
        return hashlib.sha256(f"{self.channel} {self.url}".encode()).hexdigest()[:12]


def configured() -> list[Endpoint]:
    return [
        *([Endpoint(Channel.MAIL, "CLAUZ3_MAIL_URL")] if settings.SENDS_MAIL else []),
        *_listed(Channel.CHAT, "CLAUZ3_CHAT_URLS", settings.SECRET_CHAT_URLS),
        *_listed(Channel.WEBHOOK, "CLAUZ3_WEBHOOK_URLS", settings.SECRET_WEBHOOK_URLS),
    ]


def find(key: str) -> Endpoint | None:
    return next((each for each in configured() if each.key == key), None)


def _listed(channel: Channel, variable: str, urls: list[str]) -> list[Endpoint]:
    return [Endpoint(channel, f"URL {n} of {variable}", url) for n, url in enumerate(urls, 1)]
