"""pop on an empty dict does not hash its key."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached, anything


@clauz3.guarantee(lab.never_reached())
def main():
    x = anything()
    {}.pop(x, None)
    if isinstance(x, list):
        reached()
# witness: {"anything": [[]]}
# verdict: unknown
