"""The same borrowed __str__, in an f-string."""

import clauz3
from tools.rare.trusted import contracts as lab
from tools.rare.trusted.effects import reached, Loud



@clauz3.guarantee(lab.never_reached())
def main():
    if f'{Loud.A}' != 'a':
        reached()
# verdict: unknown
