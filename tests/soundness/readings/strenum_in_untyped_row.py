"""A field of an untyped row may be a StrEnum: both a string and something with .value."""
import clauz3
from tools.own.trusted import contracts as own
from tools.own.trusted.effects import anything, reached

@clauz3.guarantee(own.never_reached())
def main():
    colour = anything().colour
    if colour == "red":
        seen = colour.value
        reached()
# witness: {"anything": [Doc(name="a", owner="b", colour="red", data={})]}
# verdict: unsupported
