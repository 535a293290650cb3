"""Warn the risk channel when a product's dispute rate nears the card networks' threshold."""

import time
from collections import defaultdict

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import list_charges
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import post_message

THRESHOLD = 0.0075


def fetch(since: int, after: str | None = None, pages_left: int = 10) -> list[dict]:
    page = list_charges(created_gte=since, starting_after=after)
    charges = page["data"]
    if page.get("has_more") and charges and pages_left > 1:
        return charges + fetch(since, charges[-1]["id"], pages_left - 1)
    return charges


@clauz3.guarantee(billing.charge_pages_at_most(10))
@clauz3.guarantee(billing.no_refunds())
@clauz3.guarantee(chat.posts_at_most(1))
@clauz3.guarantee(chat.only_channels(["#payments-risk"]))
def main() -> dict:
    stats = defaultdict(lambda: {"charges": 0, "disputes": 0})
    for charge in fetch(int(time.time()) - 30 * 24 * 3600):
        entry = stats[charge.get("metadata", {}).get("sku", "unknown")]
        entry["charges"] += 1
        entry["disputes"] += bool(charge.get("disputed"))

    rates = {sku: s["disputes"] / s["charges"] for sku, s in stats.items()}
    hot = {sku: rate for sku, rate in rates.items() if rate >= THRESHOLD}
    if hot:
        lines = [f"{sku}: {rate:.2%} of {stats[sku]['charges']}" for sku, rate in hot.items()]
        post_message("#payments-risk", "Dispute rates to look at:\n" + "\n".join(lines))
    return hot
