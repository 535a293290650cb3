"""Ask project channels more than a year old whether they are still needed, the ten smallest first."""

import time
from operator import itemgetter

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import list_channels, post_message

YEAR = 365 * 24 * 3600


@clauz3.guarantee(chat.channel_prefix("#proj-"))
@clauz3.guarantee(chat.posts_once_per_channel())
@clauz3.guarantee(chat.posts_at_most(10))
def main(dry_run: bool = False) -> list:
    now = time.time()
    old = {
        f"#{c['name']}": c
        for c in list_channels()
        if c["name"].startswith("proj-") and not c.get("is_archived") and now - c["created"] > YEAR
    }
    by_size = sorted(((name, c.get("num_members", 0)) for name, c in old.items()), key=itemgetter(1))
    asked = []
    for name, members in by_size[:10]:
        months = int((now - old[name]["created"]) / YEAR * 12)
        text = f"This channel is {months} months old and has {members} members. <@{old[name]['creator']}>, is it still needed?"
        if dry_run:
            print(name, text)
        elif post_message(name, text).get("ok"):
            asked.append(name)
    return asked

# inputs: {"dry_run": false}
