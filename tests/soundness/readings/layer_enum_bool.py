"""A layer's enum has its own __bool__ at the gate."""
import clauz3
from tools.seam.trusted import contracts as seam
from tools.seam.trusted.effects import Mode, Person, Tier, give, invite, number, post, switch

@clauz3.guarantee(seam.once_each())
def main():
    switch(Mode.OFF)
# verdict: unsupported
