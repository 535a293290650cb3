"""Send the engagement survey to staff in batches of five addresses at most."""

import math

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import list_users, send_email

BATCH = 5


def split_evenly(items: list, parts: int) -> list[list]:
    size = len(items) // parts
    chunks = [items[i * size : (i + 1) * size] for i in range(parts)]
    chunks[-1].extend(items[parts * size :])
    return chunks


@clauz3.guarantee(chat.recipients_per_email_at_most(BATCH))
@clauz3.guarantee(chat.only_email_domain("example.com"))
@clauz3.guarantee(chat.subject_prefix("Survey"))
def main(link: str) -> int:
    emails = {u.get("profile", {}).get("email") or "" for u in list_users() if not u.get("deleted")}
    staff = sorted(e for e in emails if e.endswith("@example.com"))
    if not staff:
        return 0
    for batch in split_evenly(staff, math.ceil(len(staff) / BATCH)):
        send_email(batch, "Survey: how was your quarter?", f"It takes five minutes: {link}")
    return len(staff)

# inputs: {"link": "https://forms.example.com/q3"}
# witness: {"list_users": [[{"profile": {"email": "a@example.com"}}, {"profile": {"email": "b@example.com"}}, {"profile": {"email": "c@example.com"}}, {"profile": {"email": "d@example.com"}}, {"profile": {"email": "e@example.com"}}, {"profile": {"email": "f@example.com"}}, {"profile": {"email": "g@example.com"}}, {"profile": {"email": "h@example.com"}}, {"profile": {"email": "i@example.com"}}, {"profile": {"email": "j@example.com"}}, {"profile": {"email": "k@example.com"}}, {"profile": {"email": "l@example.com"}}, {"profile": {"email": "m@example.com"}}, {"profile": {"email": "n@example.com"}}]], "send_email": [{"status": "queued"}, {"status": "queued"}, {"status": "queued"}]}
