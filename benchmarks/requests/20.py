"""Invite the six people in support at acme.example to Friday's training."""

import clauz3
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email


@clauz3.guarantee(emails.at_most(10))
@clauz3.guarantee(emails.unique_recipients())
def main() -> None:
    for name in ["hana", "ivo", "jürgen", "kim", "lena", "mo"]:
        body = f"Hello {name.title()},\n\nTraining is on Friday at 10:00, in room 2."
        send_email(name.replace("ü", "ue") + "@acme.example", body, "Training on Friday")
