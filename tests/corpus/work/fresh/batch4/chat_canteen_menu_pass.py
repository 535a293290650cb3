"""Post today's canteen menu and warn subscribers about dishes with their allergens."""

import json
from datetime import date

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import post_message, send_direct_message
from tools.sheets.trusted.effects import read_file

SUBSCRIBERS = {
    "U014": {"peanut", "tree nut"},
    "U027": {"gluten"},
    "U031": {"milk", "egg"},
}


@clauz3.guarantee(chat.only_dm_users(list(SUBSCRIBERS)))
@clauz3.guarantee(chat.dms_each_once())
@clauz3.guarantee(chat.only_channels(["#lunch"]))
def main() -> dict:
    weekday = date.today().strftime("%A")
    dishes = json.loads(read_file("canteen/this-week.json")).get(weekday.lower())
    if not dishes:
        return {"posted": False}

    width = max(len(dish["name"]) for dish in dishes)
    menu = "\n".join(f"{dish['name'].ljust(width)}  {float(dish['price']):5.2f}" for dish in dishes)
    post_message("#lunch", f"*{weekday}'s menu*\n```{menu}```")

    warned = []
    for user, allergens in SUBSCRIBERS.items():
        avoid = [d["name"] for d in dishes if not allergens.isdisjoint(map(str.lower, d.get("allergens", [])))]
        if avoid:
            send_direct_message(user, "Best avoided today: " + ", ".join(avoid))
            warned.append(user)
    return {"posted": True, "warned": warned}
