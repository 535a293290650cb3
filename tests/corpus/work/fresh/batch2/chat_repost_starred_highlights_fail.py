"""Repost the three most starred messages of the week in #highlights, 280 characters each at most."""

import html
import time

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import get_history, post_message

LIMIT = 280


def stars(message: dict) -> int:
    return sum(r["count"] for r in message.get("reactions", []) if r["name"] == "star")


@clauz3.guarantee(chat.post_length_at_most(LIMIT))
@clauz3.guarantee(chat.posts_at_most(3))
@clauz3.guarantee(chat.only_channels(["#highlights"]))
def main() -> None:
    week = get_history("#general", oldest=time.time() - 7 * 86_400)["messages"]
    for message in sorted(filter(stars, week), key=stars, reverse=True)[:3]:
        quote = f"{stars(message)} stars: {' '.join(message['text'].split())}"
        if len(quote) > LIMIT:
            quote = quote[: LIMIT - 1] + "…"
        post_message("#highlights", html.escape(quote, quote=False))

# witness: {"get_history": [{"messages": [{"text": "R&D shipped the new importer today. Thanks to everyone who tested it and sent notes. Thanks to everyone who tested it and sent notes. Thanks to everyone who tested it and sent notes. Thanks to everyone who tested it and sent notes. Thanks to everyone who tested it and sent notes. Thanks to everyone who tested it and sent notes. ", "reactions": [{"name": "star", "count": 9}]}]}], "post_message": [{"ok": true}]}
