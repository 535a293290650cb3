"""A dict view is an unhashable default."""
import dataclasses
import clauz3
from tools.lab.trusted import contracts as lab

@dataclasses.dataclass
class A:
    x: object = {}.keys()

@clauz3.guarantee(lab.never_reached())
def main():
    A()
# verdict: unsupported
