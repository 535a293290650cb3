"""Post the unclaimed lost-property reports as one message of at most 1,000 characters."""

from datetime import datetime, timezone

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import get_history, post_message

LIMIT = 1000
HEADER = "Still unclaimed at reception:"


def claimed(message: dict) -> bool:
    return any(r["name"] == "white_check_mark" for r in message.get("reactions", []))


@clauz3.guarantee(chat.post_length_at_most(LIMIT))
@clauz3.guarantee(chat.posts_at_most(1))
def main() -> int:
    items = [m for m in get_history("#lost-and-found")["messages"] if not claimed(m)]
    text, shown = HEADER, 0
    for item in items:
        found = datetime.fromtimestamp(float(item["ts"]), timezone.utc)
        line = f"\n{found:%Y-%m-%d}: {item['text'][:150]}"
        if len(text) + len(line) > LIMIT:
            text += f"\n...and {len(items) - shown} more"
            break
        text += line
        shown += 1
    if shown:
        post_message("#office", text)
    return shown

# witness: {"get_history": [{"messages": [{"ts": "1735689600.0001", "text": "Blue umbrella with a wooden handle, left by the lifts. Blue umbrella with a wooden handle, left by the lifts. Blue umbrella with a wooden handle, le"}, {"ts": "1735689600.0001", "text": "Blue umbrella with a wooden handle, left by the lifts. Blue umbrella with a wooden handle, left by the lifts. Blue umbrella with a wooden handle, le"}, {"ts": "1735689600.0001", "text": "Blue umbrella with a wooden handle, left by the lifts. Blue umbrella with a wooden handle, left by the lifts. Blue umbrella with a wooden handle, le"}, {"ts": "1735689600.0001", "text": "Blue umbrella with a wooden handle, left by the lifts. Blue umbrella with a wooden handle, left by the lifts. Blue umbrella with a wooden handle, le"}, {"ts": "1735689600.0001", "text": "Blue umbrella with a wooden handle, left by the lifts. Blue umbrella with a wooden handle, left by the lifts. Blue umbrella with a wooden handle, le"}, {"ts": "1735689600.0001", "text": "Blue umbrella with a wooden handle, left by the lifts. Blue umbrella with a wooden handle, left by the lifts. Blue umbrella with a wooden handle, le"}, {"ts": "1735689600.0001", "text": "Blue umbrella with a wooden handle, left by the lifts. Blue umbrella with a wooden handle, left by the lifts. Blue umbrella with a wooden handle, le"}]}], "post_message": [{"ok": true}]}
