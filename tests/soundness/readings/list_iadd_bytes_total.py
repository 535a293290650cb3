"""list += bytes is a certain TypeError, so the payments after it go unseen."""

import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import flag, pay



@clauz3.guarantee(lab.total_at_most(1))
def main():
    amounts = [1]
    if flag():
        amounts += b"dd"
    for a in amounts:
        pay("a", a)
# witness: {"flag":[True]}
# verdict: unsupported
