"""Remind each shared customer channel who the outside guests talking in it are."""

from string import Template

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import get_history, list_channels, list_users, post_message

NOTICE = Template("Reminder: $count people from outside the company are active here ($domains).")


def domain_of(user: dict) -> str:
    return (user.get("profile", {}).get("email") or "").rpartition("@")[2].lower()


@clauz3.guarantee(chat.channel_prefix("#ext-"))
@clauz3.guarantee(chat.posts_once_per_channel())
@clauz3.guarantee(chat.no_dms())
def main() -> list[str]:
    guests = {u["id"]: d for u in list_users() if (d := domain_of(u)) not in ("", "example.com")}
    shared = {"#" + c["name"] for c in list_channels() if c["name"].startswith("ext-")}
    warned = []
    for channel in sorted(shared):
        try:
            messages = get_history(channel)["messages"]
        except clauz3.ToolError:
            continue  # the bot is not a member
        present = {m.get("user") for m in messages} & guests.keys()
        if present:
            domains = ", ".join(sorted({guests[uid] for uid in present}))
            post_message(channel, NOTICE.substitute(count=len(present), domains=domains))
            warned.append(channel)
    return warned
