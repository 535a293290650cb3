"""A bad slice end raises before the new items are taken."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import anything, note, pay

@clauz3.guarantee(lab.noted_before_moved())
def main():
    xs = [1]
    end = anything()
    try:
        xs[:end] = (note("x") for _ in [1])
    except TypeError:
        pass
    pay("a", 1)
# witness: {"anything": ["a"]}
# verdict: unknown
