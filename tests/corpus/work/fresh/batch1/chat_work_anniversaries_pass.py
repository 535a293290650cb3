"""Celebrate today's work anniversaries with one post and a personal note to each person."""

from datetime import date

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import list_users, post_message, send_direct_message


def years_today(user: dict, today: date) -> int:
    try:
        started = date.fromisoformat(user["profile"]["start_date"])
    except (KeyError, TypeError, ValueError):
        return 0
    return today.year - started.year if (started.month, started.day) == (today.month, today.day) else 0


@clauz3.guarantee(chat.only_channels(["#celebrations"]))
@clauz3.guarantee(chat.posts_at_most(1))
@clauz3.guarantee(chat.dms_each_once())
def main() -> int:
    today = date.today()
    people = {
        user["id"]: years
        for user in list_users()
        if not (user.get("is_bot") or user.get("deleted")) and (years := years_today(user, today)) > 0
    }
    if not people:
        return 0
    ranked = sorted(people.items(), key=lambda item: -item[1])
    post_message("#celebrations", "Happy anniversary to " + ", ".join(f"<@{uid}> ({n}y)" for uid, n in ranked))
    for uid, n in ranked:
        send_direct_message(uid, f"Thank you for {n} year{'s' * (n != 1)} with us!")
    return len(ranked)
