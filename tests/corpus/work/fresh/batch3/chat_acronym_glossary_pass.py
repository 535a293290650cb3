"""Collect the acronyms people use most in engineering channels and post a glossary stub."""

import re
import textwrap
from collections import Counter

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import get_history, post_message

SOURCES = ["#backend", "#frontend", "#infra"]
WELL_KNOWN = frozenset("API CPU URL HTTP JSON FYI LGTM ASAP".split())


@clauz3.guarantee(chat.only_read_channels(SOURCES))
@clauz3.guarantee(chat.only_channels(["#new-starters"]))
@clauz3.guarantee(chat.post_length_at_most(1500))
def main() -> list[str]:
    uses, meanings = Counter(), {}
    for channel in SOURCES:
        for message in get_history(channel, limit=200).get("messages", []):
            text = message.get("text") or ""
            uses.update(set(re.findall(r"\b[A-Z]{3,6}\b", text)) - WELL_KNOWN)
            for acronym, meaning in re.findall(r"\b([A-Z]{3,6}) \(([^)]+)\)", text):
                meanings.setdefault(acronym, meaning)

    top = sorted(acronym for acronym, _ in uses.most_common(15))
    lines = ["*Acronyms you will see this week*"]
    for acronym in top:
        meaning = textwrap.shorten(meanings.get(acronym, "ask in thread"), width=80, placeholder="...")
        lines.append(f"- {acronym}: {meaning}")
    if top:
        post_message("#new-starters", "\n".join(lines))
    return top
