"""dict() treats whatever has keys as a mapping."""
import typing
import clauz3
from tools.lab.trusted import contracts as lab

class T(typing.NamedTuple):
    keys: tuple
    rest: tuple

@clauz3.guarantee(lab.never_reached())
def main():
    dict(T(("a", 1), ("b", 2)))
# verdict: unsupported
