"""Email the people team how much of each team's chat happens at night or at weekends."""

from collections import Counter
from datetime import datetime, timedelta, timezone

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import get_history, list_users, send_email

OFFICE = timezone(timedelta(hours=1))


def recent_messages(channel: str, max_pages: int = 4) -> list[dict]:
    messages, cursor = [], None
    for _ in range(max_pages):
        page = get_history(channel, cursor=cursor, limit=200)
        messages.extend(page.get("messages", []))
        if not (cursor := page.get("response_metadata", {}).get("next_cursor")):
            break
    return messages


@clauz3.guarantee(chat.history_pages_at_most(8))
@clauz3.guarantee(chat.only_recipients(["people@example.com"]))
@clauz3.guarantee(chat.subject_prefix("[wellbeing]"))
def main() -> dict:
    team_of = {u["id"]: u.get("profile", {}).get("team") or "Unassigned" for u in list_users()}
    total, late = Counter(), Counter()
    for message in recent_messages("#engineering") + recent_messages("#product"):
        team = team_of.get(message.get("user"))
        if team is None:
            continue
        sent = datetime.fromtimestamp(float(message["ts"]), OFFICE)
        total[team] += 1
        late[team] += sent.weekday() >= 5 or not 8 <= sent.hour < 19

    shares = {team: late[team] / count for team, count in total.items()}
    body = "\n".join(f"{team:<24}{shares[team]:>6.0%}" for team in sorted(shares, key=shares.get, reverse=True))
    send_email(["people@example.com"], f"[wellbeing] After-hours chat in {len(shares)} teams", body)
    return shares
