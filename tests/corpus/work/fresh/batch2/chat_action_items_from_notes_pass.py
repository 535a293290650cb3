"""Pull action items out of this week's meeting notes and send each owner their own list."""

import re
import time
from collections import defaultdict

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import get_history, list_users, send_direct_message

CHANNELS = ["#meeting-notes", "#planning"]
ACTION = re.compile(r"^\W*(?:action|todo):?\s*<@(\w+)>\s*(.+)$", re.IGNORECASE | re.MULTILINE)


@clauz3.guarantee(chat.only_read_channels(CHANNELS))
@clauz3.guarantee(chat.history_pages_at_most(len(CHANNELS)))
@clauz3.guarantee(chat.dms_each_once())
def main() -> dict:
    active = {u["id"] for u in list_users() if not u.get("deleted") and not u.get("is_bot")}
    tasks = defaultdict(list)
    for channel in CHANNELS:
        try:
            history = get_history(channel, oldest=time.time() - 7 * 24 * 3600)
        except clauz3.ToolError as exc:
            print(f"could not read {channel}: {exc}")
            continue
        for message in reversed(history.get("messages", [])):
            for owner, task in ACTION.findall(message.get("text") or ""):
                tasks[owner].append(task.strip().capitalize())

    for owner in sorted(tasks.keys() & active):
        numbered = [f"{n}. {task}" for n, task in enumerate(dict.fromkeys(tasks[owner]), 1)]
        send_direct_message(owner, "Your action items this week:\n" + "\n".join(numbered))
    return {"unassigned": sorted(tasks.keys() - active)}
