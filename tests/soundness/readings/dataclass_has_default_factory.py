"""A field called _HAS_DEFAULT_FACTORY hides the sentinel."""
import dataclasses
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

@dataclasses.dataclass
class C:
    x: int = dataclasses.field(default_factory=lambda: 1)
    _HAS_DEFAULT_FACTORY: int = 0

@clauz3.guarantee(lab.never_reached())
def main():
    if C().x != 1:
        reached()
# verdict: unsupported
