"""The wire keeps a program's enum, so a union converts it on its second pass."""
import enum
import clauz3
from tools.own.trusted import contracts as own
from tools.own.trusted.effects import tag

class Mine(enum.StrEnum):
    A = "a"
@clauz3.guarantee(own.never_open())
def main():
    tag([Mine.A])
# verdict: unknown
