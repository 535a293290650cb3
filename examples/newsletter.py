"""Mail each active subscriber once."""

import clauz3
from tools.db.trusted import contracts as db
from tools.db.trusted.effects import query
from tools.db.trusted.tables import Subscribers
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email


@clauz3.guarantee(db.only_tables([Subscribers]))
@clauz3.guarantee(db.only_where(Subscribers, {"active": True}))
@clauz3.guarantee(emails.addresses_from(Subscribers, "email"))
@clauz3.guarantee(emails.unique_recipients_ignoring_case())
@clauz3.guarantee(emails.at_most(100))
def main() -> None:
    seen = set()
    for person in query(Subscribers, limit=100, where={"active": True}):
        if "@" in person.email and person.email.lower() not in seen:
            seen.add(person.email.lower())
            send_email(person.email, f"Hello {person.name}, we have moved.", subject="Our news")
