"""A layer's row has its own __eq__ at the gate."""
import clauz3
from tools.seam.trusted import contracts as seam
from tools.seam.trusted.effects import Mode, Person, Tier, give, invite, number, post, switch

@clauz3.guarantee(seam.once_each())
def main():
    invite(Person(email="a"))
    invite(Person(email="A"))
# verdict: unknown
