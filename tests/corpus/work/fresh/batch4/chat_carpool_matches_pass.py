"""Introduce people who asked for a lift from the same neighbourhood, four to a car."""

import re
from collections import defaultdict

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import get_history, list_users, send_email

REQUEST = re.compile(r"\bcarpool from ([a-z ]+)", re.IGNORECASE)


def chunks(items: list, size: int) -> list[list]:
    return [items[i : i + size] for i in range(0, len(items), size)]


@clauz3.guarantee(chat.recipients_per_email_at_most(4))
@clauz3.guarantee(chat.only_email_domain("example.com"))
@clauz3.guarantee(chat.only_read_channels(["#commute"]))
def main() -> int:
    staff = {}
    for user in list_users():
        address = user.get("profile", {}).get("email") or ""
        if "@" in address and address.rsplit("@", 1)[1] == "example.com":
            staff[user["id"]] = address

    areas = defaultdict(set)
    for message in get_history("#commute", limit=200)["messages"]:
        found = REQUEST.search(message.get("text", ""))
        if found and message.get("user") in staff:
            areas[found[1].strip().title()].add(staff[message["user"]])

    cars = [(area, car) for area, people in areas.items() for car in chunks(sorted(people), 4) if len(car) > 1]
    for area, car in cars:
        send_email(car, f"Carpool from {area}", f"The {len(car)} of you travel in from {area}. Reply all to fix a time.")
    return len(cars)
