"""The gate replaces no column in a keyword-only default."""
import clauz3
from tools.edge.trusted import contracts as edge
from tools.edge.trusted.effects import due, tell

@clauz3.guarantee(edge.told_from_keyword())
def main():
    tell(due().who)
# witness: {"due":[Due(who="a",total=Decimal(100),rate=1.0,n=1,colour=Colour.RED,rank=Rank.ONE)]}
# verdict: unknown
