"""NamedTuple forbids overriding _asdict."""
import typing
import clauz3
from tools.lab.trusted import contracts as lab

class T(typing.NamedTuple):
    a: int
    def _asdict(self):
        return 1

@clauz3.guarantee(lab.never_reached())
def main():
    T(1)
# verdict: unsupported
