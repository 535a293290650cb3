"""A layer's enum borrows str.__str__, which is no Python function."""

import clauz3
from tools.rare.trusted import contracts as lab
from tools.rare.trusted.effects import reached, Loud



@clauz3.guarantee(lab.never_reached())
def main():
    if str(Loud.A) != 'a':
        reached()
# verdict: unknown
