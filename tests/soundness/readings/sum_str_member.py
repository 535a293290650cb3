"""sum refuses to start from a str subclass."""
import enum
import clauz3
from tools.lab.trusted import contracts as lab

class C(enum.StrEnum):
    A = "a"

@clauz3.guarantee(lab.never_reached())
def main():
    sum(["b"], C.A)
# verdict: unsupported
