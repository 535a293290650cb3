"""The hash error of a dict display comes after later values' calls."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import anything, note

def main():
    key = anything()
    made = {key: 1, "b": note("x")}
# witness: {"anything": [[1]]}
# verdict: bounded
