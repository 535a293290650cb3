from decimal import Decimal

import clauz3
from clauz3 import calls
from tools.billing.trusted.effects import create_refund, list_orders

SAME_ORDER = {"body.order": "id", "body.customer": "customer"}


@clauz3.guarantee(calls.taken_from(create_refund, SAME_ORDER, list_orders))
@clauz3.guarantee(calls.between(create_refund, "body.amount", 0, 50))
@clauz3.guarantee(calls.total_at_most(create_refund, "body.amount", 500))
def main() -> None:
    spent = Decimal(0)
    for order in list_orders():
        amount = Decimal(str(order["total"])).quantize(Decimal("0.01"))
        if 0 < amount <= 50 and spent + amount <= 500:
            create_refund({"order": order["id"], "customer": order["customer"], "amount": amount})
            spent += amount
