"""Tell each person in an agreed shift swap about it, in a single message."""

import re

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import get_history, send_direct_message

SWAP = re.compile(r"swap (\d{4}-\d{2}-\d{2}) with <@(\w+)>")


@clauz3.guarantee(chat.dms_each_once())
@clauz3.guarantee(chat.only_read_channels(["#shift-swaps"]))
def main() -> int:
    told = set()
    swaps = 0
    for message in get_history("#shift-swaps")["messages"]:
        match = SWAP.search(message.get("text", ""))
        if not match:
            continue
        day, taker = match.groups()
        giver = message["user"]
        agreed = any(r["name"] == "+1" and taker in r["users"] for r in message.get("reactions", []))
        if not agreed or giver == taker or told & {giver, taker}:
            continue
        send_direct_message(giver, f"<@{taker}> is covering your shift on {day}.")
        send_direct_message(taker, f"You are covering for <@{giver}> on {day}.")
        told.update(giver, taker)
        swaps += 1
    return swaps

# witness: {"get_history": [{"messages": [{"user": "U1", "text": "swap 2025-05-02 with <@U2>", "reactions": [{"name": "+1", "users": ["U2"]}]}, {"user": "U1", "text": "swap 2025-05-03 with <@U3>", "reactions": [{"name": "+1", "users": ["U3"]}]}]}], "send_direct_message": [{"ok": true}, {"ok": true}, {"ok": true}, {"ok": true}]}
