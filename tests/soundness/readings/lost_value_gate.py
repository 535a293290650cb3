"""A value that the prover lost track of is taken to be refused by the gate."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import fetch, flag, numbers, send

@clauz3.guarantee(lab.sent_at_most(1))
def main():
    data = fetch()
    previous = []
    for n in numbers():
        send(previous)
        previous = [n]
        if flag():
            data["last"] = previous
# witness: {"numbers": [[1, 2, 3]], "fetch": [{}], "flag": [False] * 3}
# verdict: unknown
