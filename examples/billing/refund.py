import clauz3
from clauz3 import calls
from tools.billing.trusted.effects import create_refund, list_orders


@clauz3.guarantee(calls.between(create_refund, "body.amount", 0, 50))
@clauz3.guarantee(calls.at_most(create_refund, 10))
def main() -> None:
    for order in list_orders(customer="ann@example.com")[:10]:
        if 0 < order["total"] <= 50:
            create_refund(
                {"order": order["id"], "customer": order["customer"], "amount": order["total"]}
            )
