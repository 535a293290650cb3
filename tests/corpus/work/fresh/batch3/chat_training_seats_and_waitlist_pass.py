"""Confirm the first twelve people who reacted to the first-aid course post; waitlist the rest."""

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import list_users, post_message, search_messages, send_email

SEATS = 12


@clauz3.guarantee(chat.recipients_per_email_at_most(SEATS))
@clauz3.guarantee(chat.only_email_domain("example.com"))
@clauz3.guarantee(chat.emails_at_most(1))
@clauz3.guarantee(chat.only_channels(["#learning"]))
def main() -> dict:
    post = next(iter(search_messages("first-aid course in:#learning", count=1)), None)
    if post is None:
        return {"error": "announcement not found"}

    volunteers = dict.fromkeys(uid for r in post.get("reactions", []) for uid in r.get("users", []))
    emails = {u["id"]: (u.get("profile", {}).get("email") or "").lower() for u in list_users()}
    eligible = [(uid, emails[uid]) for uid in volunteers if emails.get(uid, "").endswith("@example.com")]
    seated, waitlist = eligible[:SEATS], eligible[SEATS:]

    if seated:
        send_email(
            to=[address for _, address in seated],
            subject="Your place on the first-aid course",
            body="You are booked in for Thursday at 10:00 in the Atrium.",
        )
    if waitlist:
        queue = "\n".join(f"{place}. <@{uid}>" for place, (uid, _) in enumerate(waitlist, start=1))
        post_message("#learning", f"The course is full. Waitlist:\n{queue}", thread_ts=post["ts"])
    return {"seated": len(seated), "waitlisted": len(waitlist)}
