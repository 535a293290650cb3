"""Task: pay each child $5 plus $2 for every chore ticked off, $15 a child at most."""

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import pay
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import read_file

CHILDREN = ["eldest", "middle", "youngest"]


def chores_done(child: str) -> int:
    text = read_file(f"/family/chores/{child}.md")
    return sum(1 for line in text.splitlines() if line.startswith("- [x]"))


@clauz3.guarantee(bank.only_payees(CHILDREN))
@clauz3.guarantee(bank.unique_payees())
@clauz3.guarantee(bank.max_spend(45))
@clauz3.guarantee(files.only_read_under("/family/chores/"))
def main() -> None:
    for child in CHILDREN:
        pay("family", child, 5 + 2 * min(chores_done(child), 5))
