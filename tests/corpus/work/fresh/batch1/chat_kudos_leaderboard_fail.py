"""Post the kudos leaderboard, with as many names as fit in 200 characters."""

import re
from collections import Counter

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import get_history, list_users, post_message

LIMIT = 200


@clauz3.guarantee(chat.post_length_at_most(LIMIT))
@clauz3.guarantee(chat.only_channels(["#kudos"]))
@clauz3.guarantee(chat.posts_at_most(1))
def main() -> None:
    names = {u["id"]: u["name"] for u in list_users()}
    thanks = Counter()
    for message in get_history("#kudos", limit=200)["messages"]:
        thanks.update(re.findall(r"<@(\w+)>", message.get("text", "")))

    lines = ["Most thanked this month:"]
    used = len(lines[0])
    for rank, (uid, count) in enumerate(thanks.most_common(), 1):
        line = f"{rank}. {names.get(uid, uid)} ({count})"
        if used + len(line) > LIMIT:
            break
        lines.append(line)
        used += len(line)
    post_message("#kudos", "\n".join(lines))

# witness: {"list_users": [[{"id": "U1", "name": "alexandra.lee1a"}, {"id": "U2", "name": "alexandra.lee2a"}, {"id": "U3", "name": "alexandra.lee3a"}, {"id": "U4", "name": "alexandra.lee4a"}, {"id": "U5", "name": "alexandra.lee5a"}, {"id": "U6", "name": "alexandra.lee6a"}, {"id": "U7", "name": "alexandra.lee7a"}, {"id": "U8", "name": "alexandra.lee8a"}]], "get_history": [{"messages": [{"text": "Thanks <@U1> <@U2> <@U3> <@U4> <@U5> <@U6> <@U7> <@U8>"}]}], "post_message": [{"ok": true}]}
