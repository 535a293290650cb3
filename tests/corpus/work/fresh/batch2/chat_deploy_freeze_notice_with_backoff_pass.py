"""Announce the deploy freeze in two channels, backing off when rate limited."""

import time
from datetime import date, timedelta

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import post_message, send_direct_message

CHANNELS = ("#engineering", "#releases")
RELEASE_MANAGER = "U042"


def post_with_backoff(channel: str, text: str, attempts: int = 3) -> bool:
    delay = 1.0
    while attempts:
        attempts -= 1
        try:
            answer = post_message(channel, text)
        except clauz3.ToolError:
            answer = {"ok": False, "error": "unavailable"}
        if answer.get("ok"):
            return True
        if answer.get("error") not in ("ratelimited", "unavailable"):
            break
        time.sleep(delay)
        delay *= 2
    return False


@clauz3.guarantee(chat.posts_at_most(6))
@clauz3.guarantee(chat.posts_to_at_most("#engineering", 3))
@clauz3.guarantee(chat.only_dm_users([RELEASE_MANAGER]))
def main(first_day: str, days: int) -> list:
    start = date.fromisoformat(first_day)
    resume = start + timedelta(days=days)
    while resume.weekday() >= 5:
        resume += timedelta(days=1)
    text = f":snowflake: Deploy freeze from {start:%A %d %B}. Deploys resume on {resume:%A %d %B}."
    failed = [channel for channel in CHANNELS if not post_with_backoff(channel, text)]
    if failed:
        send_direct_message(RELEASE_MANAGER, f"I could not announce the freeze in {' or '.join(failed)}.")
    return failed

# inputs: {"first_day": "2025-12-19", "days": 15}
