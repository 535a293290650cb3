"""Email staff who have not acknowledged the security policy, a team at a time, sixty people at most."""

from itertools import groupby

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import list_users, search_messages, send_email

MAX_PEOPLE = 60
BODY = """Hello,

Please read the updated security policy and react with a tick:
{link}
"""


def team_of(user: dict) -> str:
    return user["profile"].get("team") or "Everyone else"


@clauz3.guarantee(chat.total_recipients_at_most(MAX_PEOPLE))
@clauz3.guarantee(chat.only_email_domain("example.com"))
@clauz3.guarantee(chat.subject_prefix("Action needed"))
def main() -> dict:
    hits = search_messages("security policy in:#announcements", count=1)
    if not hits:
        return {}
    post = hits[0]
    acknowledged = {uid for r in post.get("reactions", []) if r["name"] == "white_check_mark" for uid in r["users"]}
    pending = [
        u for u in list_users()
        if u["id"] not in acknowledged and not u.get("deleted") and u["profile"].get("email", "").endswith("@example.com")
    ]
    chased = {}
    for team, members in groupby(sorted(pending, key=team_of)[:MAX_PEOPLE], key=team_of):
        to = [member["profile"]["email"] for member in members]
        send_email(to, f"Action needed ({team}): security policy", BODY.format(link=post["permalink"]))
        chased[team] = len(to)
    return chased
