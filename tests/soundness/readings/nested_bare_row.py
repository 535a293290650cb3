"""A bare Row within a row is taken to be of the call's schema."""
import clauz3
from tools.edge.trusted import contracts as edge
from tools.edge.trusted.effects import reached, Order, boxed

@clauz3.guarantee(edge.never_reached())
def main():
    if not isinstance(boxed(Order).row, Order):
        reached()
# witness: {"boxed":[Box(row=Due(who="a",total=Decimal(100),rate=1.0,n=1,colour=Colour.RED,rank=Rank.ONE))]}
# verdict: unsupported
