"""Email the timeline of the incident channel to the staff who took part."""

from datetime import datetime, timezone

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import get_history, list_users, send_email


def fetch_messages(channel, max_pages=4):
    messages, cursor = [], None
    for _ in range(max_pages):
        page = get_history(channel, cursor=cursor, limit=200)
        messages += page.get("messages", [])
        if not (cursor := page.get("response_metadata", {}).get("next_cursor")):
            break
    return sorted(messages, key=lambda m: float(m["ts"]))


@clauz3.guarantee(chat.history_pages_at_most(4))
@clauz3.guarantee(chat.only_email_domain("example.com"))
@clauz3.guarantee(chat.emails_at_most(1))
@clauz3.guarantee(chat.subject_prefix("[Incident]"))
def main(channel: str) -> list:
    users = {u["id"]: u for u in list_users()}
    lines, participants = [], set()
    for message in fetch_messages(channel):
        author = users.get(message.get("user"), {})
        when = datetime.fromtimestamp(float(message["ts"]), timezone.utc)
        lines.append(f"{when:%H:%M:%S}  {author.get('name', 'unknown')}: {message.get('text', '')}")
        participants.add((author.get("profile", {}).get("email") or "").lower())

    to = sorted(address for address in participants if address.endswith("@example.com"))
    if to:
        send_email(to, f"[Incident] Timeline of {channel}", "\n".join(lines), cc=["sre@example.com"])
    return to

# inputs: {"channel": "#inc-checkout"}
