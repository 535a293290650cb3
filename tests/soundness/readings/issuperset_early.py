"""issuperset stops at the first missing item."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached, anything


@clauz3.guarantee(lab.never_reached())
def main():
    x = anything()
    {1}.issuperset([2, x])
    if isinstance(x, dict):
        reached()
# witness: {"anything": [{}]}
# verdict: unknown
