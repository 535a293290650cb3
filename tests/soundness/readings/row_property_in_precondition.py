"""A precondition sees a property that the gate's copy of the row lacks."""
import clauz3
from tools.edge.trusted import contracts as edge
from tools.edge.trusted.effects import number, file
class R(clauz3.Row):
    x: int
    @property
    def amount(self):
        return 1

@clauz3.guarantee(edge.never_reached())
def main():
    file(R(x=number()))
# witness: {"number":[1]}
# verdict: unsupported
