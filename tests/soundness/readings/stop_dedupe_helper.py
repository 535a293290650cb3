"""Equal stops in a helper are merged, keeping the one before the change."""
import json
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import pay, text

def read():
    return json.loads(text())
def main():
    first = read()
    pay("a", 1)
    second = read()
# witness: {"text": ["1", "x"]}
# verdict: bounded
