"""intersection stops once it has every item."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import anything, reached

@clauz3.guarantee(lab.never_reached())
def main():
    key = anything()
    {1}.intersection([1, key])
    if isinstance(key, list):
        reached()
# witness: {"anything": [[1]]}
# verdict: unknown
