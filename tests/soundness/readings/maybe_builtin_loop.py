"""A module loop variable named like an unlisted builtin."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import numbers, reached

rows = numbers()
for id in rows:
    pass
@clauz3.guarantee(lab.never_reached())
def main():
    last = id
    if not rows:
        reached()
# witness: {"numbers": [[]]}
# verdict: unsupported
