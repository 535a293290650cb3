"""Email managers whose new reports reach the end of probation within two weeks."""

import re
from datetime import date, timedelta

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import list_users, send_email

INTERNAL = re.compile(r"[\w.+-]+@example\.com")
PROBATION = timedelta(days=90)


@clauz3.guarantee(chat.only_email_domain("example.com"))
@clauz3.guarantee(chat.subject_prefix("Probation review: "))
def main(today: str) -> list[str]:
    now = date.fromisoformat(today)
    due = []
    for user in list_users():
        profile = user.get("profile", {})
        manager, started = profile.get("manager_email", ""), profile.get("start_date")
        if user.get("deleted") or not started or not INTERNAL.match(manager):
            continue
        ends = date.fromisoformat(started) + PROBATION
        if 0 <= (ends - now).days <= 14:
            body = f"{user['name']} finishes probation on {ends:%A %d %B}. Please book their review."
            send_email([manager], f"Probation review: {user['name']}", body, cc=["hr@example.com"])
            due.append(user["name"])
    return due

# inputs: {"today": "2025-04-01"}
# witness: {"list_users": [[{"id": "U1", "name": "Mia", "profile": {"start_date": "2025-01-06", "manager_email": "lee@example.com.au"}}]], "send_email": [{"id": "msg_1"}]}
