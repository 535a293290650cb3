"""Ask the creators of public channels with no topic to add one. Nobody is messaged twice."""

from itertools import groupby
from operator import itemgetter

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import list_channels, send_direct_message


def lacks_topic(channel: dict) -> bool:
    return not channel.get("is_private") and not channel.get("topic", {}).get("value", "").strip()


@clauz3.guarantee(chat.dms_each_once())
@clauz3.guarantee(chat.no_posts())
def main() -> int:
    channels = sorted(filter(lacks_topic, list_channels()), key=itemgetter("name"))
    sent = 0
    for creator, group in groupby(channels, key=itemgetter("creator")):
        names = ", ".join("#" + channel["name"] for channel in group)
        send_direct_message(creator, f"Could you add a topic to {names}? It helps newcomers find their way.")
        sent += 1
    return sent

# witness: {"list_channels": [[{"name": "alpha", "creator": "U1", "topic": {"value": ""}}, {"name": "beta", "creator": "U2", "topic": {"value": ""}}, {"name": "gamma", "creator": "U1", "topic": {"value": ""}}]], "send_direct_message": [{"ok": true}, {"ok": true}, {"ok": true}]}
