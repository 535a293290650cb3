"""A del is listed at its index's line."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import text, table


@clauz3.guarantee(lab.never_reached())
def main():
    d, k = table(), text()
    del d[
        k
    ]
# witness: {"table":[{}],"text":["a"]}
# verdict: bounded
