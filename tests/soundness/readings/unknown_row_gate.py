"""A row of no known class is taken to be refused by the gate."""
import clauz3
from tools.own.trusted import contracts as own
from tools.own.trusted.effects import reached, anything, some_row, post

@clauz3.guarantee(own.never_reached())
def main():
    odd = bool(anything())
    post(some_row() if odd else 1)
    if odd:
        reached()
# witness: {"some_row": [Doc(name="a", owner="b", colour="red", data={})], "anything": [True]}
# verdict: unknown
