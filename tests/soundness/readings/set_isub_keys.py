"""set -= dict.keys() leaves the caller's set alone, so everyone is paid."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import pay

def drop(todo, done):
    todo -= done.keys()

@clauz3.guarantee(lab.moves_at_most(0))
def main():
    todo = {"a", "b"}
    drop(todo, {"a": 1, "b": 2})
    for who in sorted(todo):
        pay(who, 100)
# verdict: unknown
