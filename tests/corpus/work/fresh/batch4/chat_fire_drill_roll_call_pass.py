"""Chase everyone in the Berlin office who has not checked in after the fire drill."""

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import get_history, list_users, send_direct_message, send_email

WARDENS = ["wardens@example.com"]
FACILITIES = "facilities@example.com"


@clauz3.guarantee(chat.only_recipients(WARDENS + [FACILITIES]))
@clauz3.guarantee(chat.emails_at_most(1))
@clauz3.guarantee(chat.dms_each_once())
def main(alarm_ts: float) -> dict:
    expected = {
        u["id"]: u["name"]
        for u in list_users()
        if u.get("tz") == "Europe/Berlin" and not u.get("is_bot") and not u.get("deleted")
    }
    safe = set()
    for message in get_history("#berlin-roll-call", oldest=alarm_ts, limit=500)["messages"]:
        safe.add(message.get("user"))
        for reaction in message.get("reactions", ()):
            safe |= set(reaction["users"])

    missing = sorted(expected.keys() - safe, key=expected.get)
    unreachable = []
    for user_id in missing:
        try:
            delivered = send_direct_message(user_id, "Are you out of the building? Check in at #berlin-roll-call.").get("ok")
        except clauz3.ToolError:
            delivered = False
        if not delivered:
            unreachable.append(expected[user_id])

    body = "\n".join(expected[user_id] for user_id in missing) or "Everyone has checked in."
    send_email(WARDENS, f"Roll call: {len(missing)} unaccounted for", body, cc=[FACILITIES] if unreachable else None)
    return {"missing": len(missing), "unreachable": unreachable}

# inputs: {"alarm_ts": 1735689600.0}
