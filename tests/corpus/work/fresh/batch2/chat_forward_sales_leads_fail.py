"""Email each new inbound lead to the account manager for its region."""

import re

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import get_history, send_email

MANAGERS = {"emea": "ines@example.com", "amer": "joe@example.com", "apac": "mei@example.com"}


def parse_form(text: str) -> dict:
    return {key.lower(): value.strip() for key, value in re.findall(r"^(\w+):(.*)$", text, re.MULTILINE)}


@clauz3.guarantee(chat.subject_prefix("[Lead]"))
@clauz3.guarantee(chat.only_recipients(list(MANAGERS.values())))
@clauz3.guarantee(chat.emails_at_most(20))
def main() -> int:
    sent = 0
    for message in get_history("#inbound", limit=20)["messages"][:20]:
        lead = parse_form(message["text"])
        manager = MANAGERS.get(lead.get("region", "").lower())
        if manager is None or message.get("reactions"):
            continue
        subject = "[Lead] " + lead["company"] if lead.get("company") else "New enquiry"
        send_email([manager], subject, message["text"])
        sent += 1
    return sent

# witness: {"get_history": [{"messages": [{"text": "Name: Pat\nCompany:\nRegion: EMEA"}]}], "send_email": [{"status": "queued"}]}
