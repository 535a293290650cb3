"""Task: merge the ingredients of the weekday meals into one shopping list, leaving out what is in the pantry."""

import clauz3
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import read_file, write_file

DAYS = "mon tue wed thu fri".split()


def items(path: str) -> list[str]:
    return [line.strip("-* ").lower() for line in read_file(path).splitlines() if line.strip()]


@clauz3.guarantee(files.only_read_under("/kitchen/"))
@clauz3.guarantee(files.only_write_under("/kitchen/lists/"))
@clauz3.guarantee(files.writes_at_most(1))
def main() -> None:
    pantry = set(items("/kitchen/pantry.txt"))
    needed = {}
    for day in DAYS:
        for item in items(f"/kitchen/meals/{day}.txt"):
            if item not in pantry:
                needed[item] = needed.get(item, 0) + 1
    write_file("/kitchen/lists/shopping.txt", "".join(f"{n} x {item}\n" for item, n in sorted(needed.items())))
