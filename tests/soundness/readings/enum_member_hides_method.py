"""A StrEnum member called title hides str.title."""
import enum
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import note

class F(enum.StrEnum):
    title = "title"
    body = "body"

@clauz3.guarantee(lab.never_reached())
def main():
    note(F.body.title())
# verdict: unsupported
