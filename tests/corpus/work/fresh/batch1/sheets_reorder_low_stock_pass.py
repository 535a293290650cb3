"""Add a purchase order line for each product below its reorder point, emptiest first."""

import csv
import json
from datetime import date

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import append_row, read_file

ORDERS = "inventory/purchase-orders.csv"


@clauz3.guarantee(sheets.only_append_to([ORDERS]))
@clauz3.guarantee(sheets.appends_at_most(25))
@clauz3.guarantee(sheets.only_read_under("inventory/"))
@clauz3.guarantee(sheets.no_writes())
def main() -> int:
    stock, pending = (list(csv.DictReader(read_file(p).splitlines())) for p in ("inventory/stock.csv", ORDERS))
    rules = json.loads(read_file("inventory/reorder-rules.json"))
    on_order = {row["sku"] for row in pending if row["status"] == "open"}

    needed = []
    for item in stock:
        rule = rules.get("default", {}) | rules.get(item["sku"], {})
        on_hand = int(item["quantity"] or 0)
        if item["sku"] in on_order or on_hand >= rule["minimum"]:
            continue
        pack = rule.get("pack_size", 1)
        packs = -(-(rule["target"] - on_hand) // pack)
        needed.append((on_hand, item["sku"], packs * pack))

    needed.sort()
    del needed[25:]
    for _, sku, quantity in needed:
        append_row(ORDERS, [date.today().isoformat(), sku, str(quantity), "open"])
    return len(needed)
