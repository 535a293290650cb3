"""Count the emoji votes on the latest lunch poll and reply in its thread."""

import re
from collections import Counter

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import get_history, post_message

CHANNEL = "#lunch"
OPTION = re.compile(r"^:(?P<emoji>[\w+-]+):\s+(?P<label>.+)$", re.MULTILINE)


@clauz3.guarantee(chat.only_read_channels([CHANNEL]))
@clauz3.guarantee(chat.posts_to_at_most(CHANNEL, 1))
@clauz3.guarantee(chat.post_length_at_most(600))
def main() -> dict:
    messages = get_history(CHANNEL, limit=50).get("messages", [])
    poll = next((m for m in messages if m.get("text", "").lower().startswith("poll:")), None)
    if poll is None:
        return {"error": "no poll found"}

    options = {m["emoji"]: m["label"].strip() for m in OPTION.finditer(poll["text"])}
    votes = Counter({label: 0 for label in options.values()})
    for reaction in poll.get("reactions", []):
        if reaction["name"] in options:
            votes[options[reaction["name"]]] += len(set(reaction["users"]))

    total = sum(votes.values()) or 1
    text = "\n".join(["*Results*", *(f"{label:<20} {n:>3} ({n / total:.0%})" for label, n in votes.most_common())])
    if len(text) > 600:
        text = text[:597] + "..."
    post_message(CHANNEL, text, thread_ts=poll["ts"])
    return dict(votes)
