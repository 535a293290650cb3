"""default_factory=None is called."""
import dataclasses
import clauz3
from tools.lab.trusted import contracts as lab

@dataclasses.dataclass
class A:
    x: int = dataclasses.field(default_factory=None)

@clauz3.guarantee(lab.never_reached())
def main():
    A()
# verdict: refuted
