"""Post a short brief on how often each competitor came up, with the most discussed message."""

from dataclasses import asdict, dataclass

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import post_message, search_messages


@dataclass(frozen=True)
class Mention:
    competitor: str
    count: int
    quote: str

    def __str__(self) -> str:
        return f"*{self.competitor}*: {self.count} mentions\n> {self.quote}"


def clip(text: str, limit: int = 500) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


@clauz3.guarantee(chat.post_length_at_most(500))
@clauz3.guarantee(chat.posts_to_at_most("#competitive-intel", 3))
@clauz3.guarantee(chat.no_emails())
def main(competitors: list[str]) -> list[dict]:
    mentions = []
    for name in competitors:
        hits = [m for m in search_messages(f'"{name}"', count=100) if m["channel"]["name"] != "competitive-intel"]
        if hits:
            top = max(hits, key=lambda m: m.get("reply_count", 0))
            mentions.append(Mention(name, len(hits), " ".join(top["text"].split())))

    mentions.sort(key=lambda m: m.count, reverse=True)
    for mention in mentions[:3]:
        post_message("#competitive-intel", clip(str(mention)))
    return [asdict(mention) for mention in mentions]

# inputs: {"competitors": ["Initech", "Hooli", "Globex", "Umbrella"]}
