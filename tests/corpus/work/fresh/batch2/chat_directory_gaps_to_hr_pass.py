"""Email HR a CSV of the members whose profiles are missing required fields."""

import csv
import io
from datetime import date

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import list_users, send_email

FIELDS = ("email", "title", "team", "start_date")
HR, IT = "hr@example.com", "it@example.com"


@clauz3.guarantee(chat.only_recipients([HR, IT]))
@clauz3.guarantee(chat.emails_at_most(1))
@clauz3.guarantee(chat.no_dms())
def main() -> str:
    humans = [u for u in list_users() if not u.get("is_bot") and not u.get("deleted")]
    gaps = []
    for user in humans:
        profile = user.get("profile") or {}
        missing = [field for field in FIELDS if not str(profile.get(field) or "").strip()]
        if missing:
            gaps.append((user.get("name", user["id"]), missing))
    if not gaps:
        return "All profiles are complete."

    out = io.StringIO()
    csv.writer(out).writerows([("name", "missing"), *((name, ";".join(missing)) for name, missing in gaps)])
    cc = [IT] if any("email" in missing for _, missing in gaps) else None
    subject = "Directory audit {}: {} of {} incomplete".format(date.today(), len(gaps), len(humans))
    send_email(to=[HR], subject=subject, body=out.getvalue(), cc=cc)
    return subject
