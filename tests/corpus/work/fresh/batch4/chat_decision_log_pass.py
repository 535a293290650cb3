"""Gather the week's DECISION messages from the busiest project channels into one thread."""

import time

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import get_history, list_channels, post_message


class Thread:
    def __init__(self, channel: str, title: str, max_replies: int):
        self.channel = channel
        self.replies_left = max_replies
        self.ts = post_message(channel, title)["ts"]

    def reply(self, text: str) -> bool:
        if self.replies_left == 0:
            return False
        self.replies_left -= 1
        return bool(post_message(self.channel, text, thread_ts=self.ts).get("ok"))


@clauz3.guarantee(chat.posts_at_most(21))
@clauz3.guarantee(chat.only_channels(["#decisions"]))
@clauz3.guarantee(chat.history_pages_at_most(10))
def main() -> dict:
    projects = [c for c in list_channels() if c["name"].startswith("proj-") and not c.get("is_private")]
    projects.sort(key=lambda c: c.get("num_members", 0), reverse=True)
    decisions = [
        f"#{channel['name']}: {message['text'].removeprefix('DECISION:').strip()}"
        for channel in projects[:10]
        for message in get_history(f"#{channel['name']}", oldest=time.time() - 7 * 86400)["messages"]
        if message.get("text", "").startswith("DECISION:")
    ]
    if not decisions:
        return {"found": 0, "posted": 0}
    thread = Thread("#decisions", f"{len(decisions)} decisions this week", max_replies=20)
    return {"found": len(decisions), "posted": sum(map(thread.reply, decisions))}
