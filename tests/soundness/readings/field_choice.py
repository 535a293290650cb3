"""A field's default that is a choice passes for hashable."""
import time
from dataclasses import dataclass
from dataclasses import field
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

@dataclass
class D:
    x: object = field(default=[] if time.time() > 0 else None)

@clauz3.guarantee(lab.never_reached())
def main():
    print(1)
# verdict: unsupported
