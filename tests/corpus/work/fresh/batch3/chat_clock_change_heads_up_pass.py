"""Tell people in Europe that US meetings shift by an hour until their own clocks change."""

import calendar
from datetime import date

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import list_users, send_direct_message


def sundays(year: int, month: int) -> list[date]:
    days = calendar.Calendar().itermonthdates(year, month)
    return [d for d in days if d.month == month and d.weekday() == calendar.SUNDAY]


@clauz3.guarantee(chat.dms_each_once())
@clauz3.guarantee(chat.dms_at_most(150))
@clauz3.guarantee(chat.no_posts())
def main(year: int) -> int:
    march = sundays(year, 3)
    us_change, eu_change = march[1], march[-1]
    text = (
        f"From {us_change:%d %B} to {eu_change:%d %B} ({(eu_change - us_change).days} days), "
        "meetings set up by US colleagues start an hour earlier for you."
    )
    european = {
        user["id"]
        for user in list_users()
        if not (user.get("is_bot") or user.get("deleted")) and (user.get("tz") or "").startswith("Europe/")
    }
    if len(european) > 150:
        raise RuntimeError(f"{len(european)} people is too many for direct messages; post in a channel")
    for user_id in sorted(european):
        send_direct_message(user_id, text)
    return len(european)

# inputs: {"year": 2026}
