"""A raise is listed at the line of its last operand."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import flag


@clauz3.guarantee(lab.never_reached())
def main():
    error = ValueError("x")
    if flag():
        raise (
            error
        )
# witness: {"flag":[True]}
# verdict: bounded
