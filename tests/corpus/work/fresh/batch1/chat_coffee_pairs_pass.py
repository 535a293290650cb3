"""Pair up the people who signed up for coffee chats, rotating by week, and tell each their partner."""

from collections import deque
from datetime import date

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import get_history, send_direct_message


@clauz3.guarantee(chat.dms_each_once())
@clauz3.guarantee(chat.dms_at_most(40))
@clauz3.guarantee(chat.no_posts())
def main() -> dict:
    signed_up = set()
    for message in get_history("#coffee", limit=10)["messages"]:
        for reaction in message.get("reactions", []):
            if reaction.get("name") == "coffee":
                signed_up.update(reaction["users"])

    queue = deque(sorted(signed_up)[:40])
    queue.rotate(date.today().isocalendar().week)
    pairs = []
    while len(queue) >= 2:
        pairs.append((queue.popleft(), queue.pop()))

    for a, b in pairs:
        for me, partner in ((a, b), (b, a)):
            send_direct_message(me, f"Your coffee partner this week is <@{partner}>. Say hello!")
    if queue:
        send_direct_message(queue[0], "We had an odd number this week, so feel free to join any pair.")
    return {"pairs": pairs, "left_over": list(queue)}
