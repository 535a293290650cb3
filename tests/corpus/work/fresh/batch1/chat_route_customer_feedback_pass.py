"""Sort the day's customer feedback by topic and send each team one summary."""

import re
import textwrap
import time

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import get_history, post_message

ROUTES = [
    (re.compile(r"\b(invoice|refund|pricing)\b", re.I), "#team-billing"),
    (re.compile(r"\b(ios|android|mobile)\b", re.I), "#team-mobile"),
    (re.compile(r"\b(slow|timeout|down)\b", re.I), "#team-platform"),
]


def route(text: str) -> str:
    for pattern, channel in ROUTES:
        if pattern.search(text):
            return channel
    return "#team-product"


@clauz3.guarantee(chat.channel_prefix("#team-"))
@clauz3.guarantee(chat.posts_once_per_channel())
@clauz3.guarantee(chat.posts_at_most(4))
def main() -> dict:
    buckets: dict[str, list[str]] = {}
    for message in get_history("#feedback", oldest=time.time() - 86_400)["messages"]:
        if text := message.get("text"):
            buckets.setdefault(route(text), []).append(textwrap.shorten(text, 140, placeholder="…"))

    for channel, quotes in buckets.items():
        body = textwrap.indent("\n".join(quotes[:10]), "> ")
        post_message(channel, f"{len(quotes)} new pieces of feedback:\n{body}")
    return {channel: len(quotes) for channel, quotes in buckets.items()}
