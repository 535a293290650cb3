"""The gate's copy of a program's row has no base class."""
import clauz3
from tools.edge.trusted import contracts as edge
from tools.edge.trusted.effects import number, Order, post
class R(Order):
    x: int

@clauz3.guarantee(edge.only_orders())
def main():
    post(R(amount=1, x=number()))
# witness: {"number":[1]}
# verdict: unknown
