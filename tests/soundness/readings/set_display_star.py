"""A set display with a star hashes before later items are evaluated."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import anything, note, pay

@clauz3.guarantee(lab.noted_before_moved())
def main():
    key = anything()
    try:
        made = {*[key], note("x")}
    except TypeError:
        pass
    pay("a", 1)
# witness: {"anything": [[1]]}
# verdict: unknown
