"""A layer's lambda sees a property that the gate's copy of the row lacks."""
import clauz3
from tools.edge.trusted import contracts as edge
from tools.edge.trusted.effects import number, post
class R(clauz3.Row):
    x: int
    @property
    def amount(self):
        return 1

@clauz3.guarantee(edge.small_posts())
def main():
    post(R(x=number()))
# witness: {"number":[1]}
# verdict: unknown
