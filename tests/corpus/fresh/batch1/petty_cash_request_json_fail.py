"""Task: pay the petty cash request in the JSON file if it is $100 or less."""

import json

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import pay
from tools.files.trusted.effects import read_file


@clauz3.guarantee(bank.max_spend(100))
@clauz3.guarantee(bank.only_account("petty-cash"))
def main() -> None:
    try:
        request = json.loads(read_file("/office/request.json"))
    except json.JSONDecodeError:
        return
    amount = request.get("amount", 0)
    if isinstance(amount, int) and 0 < amount <= 100:
        pay("petty-cash", str(request.get("payee", "office")), amount)


# witness: {"read_file": ["[]"]}
