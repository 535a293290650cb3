"""set(untyped list) and a typed unhashable key leave later code unvisited."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import pay

@clauz3.guarantee(lab.moves_at_most(1))
def main():
    try:
        made = {(1, [2]): 1, "b": pay("a", 1)}
    except TypeError:
        pay("a", 1)
# verdict: unknown
