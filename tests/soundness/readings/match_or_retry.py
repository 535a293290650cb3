"""After an alternative matches and the rest fails, later alternatives are not tried."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import note, pay

class K:
    @property
    def a(self):
        return 1
    @property
    def b(self):
        note("x")
        return 2
@clauz3.guarantee(lab.noted_before_moved())
def main():
    k = K()
    match [1, 0]:
        case [k.a | k.b, 5]:
            pass
    pay("a", 1)
# verdict: unknown
