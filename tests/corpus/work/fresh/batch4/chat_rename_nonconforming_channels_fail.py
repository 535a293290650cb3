"""Suggest a conventional name in at most five channels that break the naming rules."""

import re
import time

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import list_channels, post_message

CONVENTION = re.compile(r"(team|proj|help|social)-[a-z0-9-]+|general|random")


def post(channel: str, text: str) -> bool:
    answer = post_message(channel, text)
    if answer.get("error") == "ratelimited":
        time.sleep(5)
        answer = post_message(channel, text)
    return bool(answer.get("ok"))


@clauz3.guarantee(chat.posts_at_most(10))
@clauz3.guarantee(chat.posts_once_per_channel())
@clauz3.guarantee(chat.no_dms())
def main() -> dict:
    sizes = {c["name"]: c["num_members"] for c in list_channels() if not CONVENTION.fullmatch(c["name"])}
    suggestions = {}
    for name in sorted(sizes, key=sizes.get, reverse=True)[:5]:
        better = "proj-" + re.sub(r"[\W_]+", "-", name.lower()).strip("-")
        if post(f"#{name}", f"This channel is hard to find. How about renaming it to #{better}?"):
            suggestions[name] = better
    return suggestions

# witness: {"list_channels": [[{"name": "new_website", "num_members": 14}]], "post_message": [{"ok": false, "error": "ratelimited"}, {"ok": true, "ts": "1735689600.000100"}]}
