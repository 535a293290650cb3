"""A dict display hashes its keys only after all its values are evaluated."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import anything, reached

@clauz3.guarantee(lab.never_reached())
def main():
    key = anything()
    if isinstance(key, list):
        made = {key: 1, "b": reached()}
# witness: {"anything": [[1]]}
# verdict: unknown
