"""Turn the mailroom's scanner log into one message per person with parcels waiting."""

import csv
import difflib
from collections import defaultdict

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import list_users, post_message, send_direct_message


@clauz3.guarantee(chat.dms_each_once())
@clauz3.guarantee(chat.posts_to_at_most("#office", 1))
@clauz3.guarantee(chat.no_emails())
def main(scanner_log: str) -> dict:
    ids_by_name = {u["name"].casefold(): u["id"] for u in list_users() if not u.get("deleted")}
    waiting = defaultdict(list)
    unmatched = []
    for row in csv.DictReader(scanner_log.splitlines()):
        close = difflib.get_close_matches(row["addressee"].casefold(), list(ids_by_name), n=1, cutoff=0.8)
        if close:
            waiting[ids_by_name[close[0]]].append(f"{row['carrier']} (shelf {row['shelf']})")
        else:
            unmatched.append(row["addressee"])

    for user_id, parcels in waiting.items():
        noun = "parcel" if len(parcels) == 1 else "parcels"
        send_direct_message(user_id, f"You have {len(parcels)} {noun} at reception: {'; '.join(parcels)}")
    if unmatched:
        post_message("#office", "Whose parcels are these? " + ", ".join(sorted(set(unmatched))))
    return {"notified": len(waiting), "unmatched": unmatched}

# inputs: {"scanner_log": "addressee,carrier,shelf\nAna Silva,DHL,A2\nAnna Silva,UPS,B1\nT. Okafor,DPD,A1\n"}
