"""Scale the chosen recipes to the number of guests and write one shopping list."""

import json
import math
from collections import defaultdict
from fractions import Fraction

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import read_file, write_file

TO_BASE = {"kg": ("g", 1000), "l": ("ml", 1000), "tbsp": ("ml", 15), "tsp": ("ml", 5)}


def recipe_path(dish: str) -> str:
    stem = "".join(ch if ch.isalnum() else "-" for ch in dish.strip().lower())
    return f"kitchen/recipes/{stem}.json"


@clauz3.guarantee(sheets.only_read_under("kitchen/"))
@clauz3.guarantee(sheets.reads_at_most(9))
@clauz3.guarantee(sheets.only_write_paths(["kitchen/shopping.md"]))
def main() -> int:
    event = json.loads(read_file("kitchen/next-event.json"))
    dishes = event["dishes"]
    if not 1 <= len(dishes) <= 8:
        raise ValueError("a menu has between one and eight dishes")

    needed = defaultdict(Fraction)
    for dish in dishes:
        recipe = json.loads(read_file(recipe_path(dish)))
        factor = Fraction(event["guests"], recipe["serves"])
        for item in recipe["ingredients"]:
            unit, multiplier = TO_BASE.get(item["unit"], (item["unit"], 1))
            needed[item["name"].lower(), unit] += Fraction(str(item["amount"])) * multiplier * factor

    lines = [f"- [ ] {name}: {math.ceil(amount)} {unit}" for (name, unit), amount in sorted(needed.items())]
    write_file("kitchen/shopping.md", "\n".join(lines))
    return len(lines)
