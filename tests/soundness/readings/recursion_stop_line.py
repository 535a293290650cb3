"""A summary lists the line of the recursive call, not the one that raises."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import number

def down(n):
    if n <= 0:
        return 1 // n
    return down(n - 1)
def main():
    down(number())
# witness: {"number": [0]}
# verdict: bounded
