"""A waiting iterator over a typed dict that is emptied, then moved."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import anything

def main():
    data = anything()
    if isinstance(data, list):
        d = {"a": 1}
        pairs = enumerate(d.items())
        d.clear()
        data.append(d)
        for pair in pairs:
            pass
# witness: {"anything": [[]]}
# verdict: unknown
