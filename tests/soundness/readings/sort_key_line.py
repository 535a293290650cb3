"""A rough sort lists its own line, not that of the key which raises."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import numbers

def key(n):
    return 1 // n
def main():
    for group in [[n, 1] for n in numbers()]:
        group.sort(key=key)
# witness: {"numbers": [[0]]}
# verdict: bounded
