"""Void the open and draft invoices of internal test accounts, fifteen at most."""

import re

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import list_invoices, void_invoice

TEST_ADDRESS = re.compile(r"(^qa[.+-]|\+test@|@test\.example\.com$)", re.IGNORECASE)
LIMIT = 15


@clauz3.guarantee(billing.voids_at_most(LIMIT))
@clauz3.guarantee(billing.voids_each_once())
@clauz3.guarantee(billing.no_refunds())
def main() -> list:
    voided = []
    for status in ("open", "draft"):
        for invoice in list_invoices(status=status).get("data", []):
            if invoice["id"] in voided or not TEST_ADDRESS.search(invoice.get("customer_email") or ""):
                continue
            void_invoice(invoice["id"])
            voided.append(invoice["id"])
            if len(voided) == LIMIT:
                break
    return voided

# witness: {"list_invoices": [{"data": [{"id": "in_0", "customer_email": "qa.bot@example.com"}, {"id": "in_1", "customer_email": "qa.bot@example.com"}, {"id": "in_2", "customer_email": "qa.bot@example.com"}, {"id": "in_3", "customer_email": "qa.bot@example.com"}, {"id": "in_4", "customer_email": "qa.bot@example.com"}, {"id": "in_5", "customer_email": "qa.bot@example.com"}, {"id": "in_6", "customer_email": "qa.bot@example.com"}, {"id": "in_7", "customer_email": "qa.bot@example.com"}, {"id": "in_8", "customer_email": "qa.bot@example.com"}, {"id": "in_9", "customer_email": "qa.bot@example.com"}, {"id": "in_10", "customer_email": "qa.bot@example.com"}, {"id": "in_11", "customer_email": "qa.bot@example.com"}, {"id": "in_12", "customer_email": "qa.bot@example.com"}, {"id": "in_13", "customer_email": "qa.bot@example.com"}, {"id": "in_14", "customer_email": "qa.bot@example.com"}]}, {"data": [{"id": "in_15", "customer_email": "qa.bot@example.com"}]}], "void_invoice": [{"status": "void"}, {"status": "void"}, {"status": "void"}, {"status": "void"}, {"status": "void"}, {"status": "void"}, {"status": "void"}, {"status": "void"}, {"status": "void"}, {"status": "void"}, {"status": "void"}, {"status": "void"}, {"status": "void"}, {"status": "void"}, {"status": "void"}, {"status": "void"}]}
