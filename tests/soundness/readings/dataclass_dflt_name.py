"""A field called _dflt_x hides the factory of x."""
import dataclasses
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

@dataclasses.dataclass
class C:
    x: list = dataclasses.field(default_factory=list)
    _dflt_x: int = 0

@clauz3.guarantee(lab.never_reached())
def main():
    C()
# verdict: unsupported
