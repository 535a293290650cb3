"""An alias of a string annotation can name ClassVar."""
import dataclasses
import typing
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

CV = "typing.ClassVar[int]"
@dataclasses.dataclass
class A:
    a: CV = 1
    b: int = 2

@clauz3.guarantee(lab.never_reached())
def main():
    if A(5).b == 5:
        reached()
# verdict: unsupported
