"""Invoice the conference sponsors for the packages they signed up for."""

import json
from enum import Enum

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_invoice, list_customers


class Package(Enum):
    BRONZE = 150_000
    SILVER = 400_000
    GOLD = 900_000


BOOTH = 100_000


@clauz3.guarantee(billing.max_invoice(1_000_000))
@clauz3.guarantee(billing.only_currencies(["eur"]))
@clauz3.guarantee(billing.no_voids())
def main(signups_json: str) -> dict:
    sent, problems = [], []
    for signup in json.loads(signups_json):
        try:
            package = Package[signup["package"].strip().upper()]
        except KeyError:
            problems.append(f"{signup.get('company')}: unknown package")
            continue
        matches = list_customers(email=signup["email"], limit=1)["data"]
        if not matches:
            problems.append(f"{signup.get('company')}: no customer record")
            continue
        amount = package.value + (BOOTH if signup.get("booth") else 0)
        invoice = create_invoice(matches[0]["id"], amount, "eur", f"DevDays {package.name.title()} sponsorship")
        sent.append(invoice.get("hosted_invoice_url"))
    return {"sent": sent, "problems": problems}

# inputs: {"signups_json": "[{\"company\": \"Initech\", \"email\": \"ap@initech.com\", \"package\": \"gold\", \"booth\": true}, {\"company\": \"Hooli\", \"email\": \"ap@hooli.com\", \"package\": \"Bronze\"}]"}
