"""The same merging of stops, in an unrolled loop."""
import json
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import pay, text

def main():
    for who in ["a", "b"]:
        data = json.loads(text())
        pay(who, 1)
# witness: {"text": ["1", "x"]}
# verdict: bounded
