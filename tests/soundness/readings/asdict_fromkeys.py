"""asdict unshares the values of a dict of unknown size."""
import dataclasses
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached, names

@dataclasses.dataclass
class A:
    xs: dict

@clauz3.guarantee(lab.never_reached())
def main():
    out = dataclasses.asdict(A(dict.fromkeys(names(), [])))["xs"]
    if "a" in out and "b" in out:
        out["a"].append(1)
        if not out["b"]:
            reached()
# witness: {"names": [["a", "b"]]}
# verdict: unsupported
