"""A handler's name, deleted on one path, uncovers an unlisted builtin."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import flag, reached

vars = 1
if flag():
    del vars
@clauz3.guarantee(lab.never_reached())
def main():
    seen = vars
    if not isinstance(seen, int):
        reached()
# witness: {"flag": [True]}
# verdict: unsupported
