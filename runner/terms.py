"""What a receipt holds a run to besides its guarantees: rules' clauses, worst case, budgets."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from clauz3._contracts.guarantees import Guarantee
from clauz3._contracts.json_form import Entries, guarantee_of
from clauz3._layers.catalogue import Catalogue
from clauz3._types import selectors
from records.receipts import Receipt, sealed
from runner.worst_case import WorstCaseMonitor


def rule_clauses(
    receipt: Receipt, catalogue: Catalogue, lists: Iterable[Sequence[str]]
) -> dict[Guarantee, str]:
    """Each with its rule's name. A list counts only if it has the digest that was signed."""
    by_digest = {each.digest: each for each in map(Entries.of, lists)}
    clauses: dict[Guarantee, str] = {}
    for rule in receipt.rules:
        digests = {name: signed["digest"] for name, signed in rule["lists"].items()}
        named = {name: by_digest[digest] for name, digest in digests.items() if digest in by_digest}
        clauses |= {guarantee_of(each, catalogue, named): rule["name"] for each in rule["clauses"]}
    return clauses


def worst_case_monitor(
    receipt: Receipt, catalogue: Catalogue, worst_case: Sequence[Mapping[str, Any]] | None
) -> WorstCaseMonitor | None:
    """A receipt of the first release signs none. The one given still binds: it can only refuse."""
    if receipt.worst_case is not None and sealed(worst_case or ()) != receipt.worst_case:
        raise ValueError("the worst case is not the one that was signed")
    return None if worst_case is None else WorstCaseMonitor(worst_case, catalogue)


class Allowance:
    """What is left of each reservation. A budget that an admin lifted has none."""

    def __init__(self, receipt: Receipt) -> None:
        self._budgets = [each for each in receipt.budgets if each["reserved"] is not None]
        self._spent = [Fraction(0)] * len(self._budgets)

    def spend(self, tool: str, arguments: Mapping[str, Any]) -> str | None:
        """Count a call that is about to happen, or name the budget that it would overdraw."""
        for index, budget in enumerate(self._budgets):
            if tool in budget["tools"]:
                try:
                    amounts = selectors.amounts(arguments, budget["sum"]) if budget["sum"] else [1]
                except TypeError:  # what it would cost is not known
                    return str(budget["name"])
                self._spent[index] += sum(amounts)
                if self._spent[index] > budget["reserved"]:
                    return str(budget["name"])
        return None

    def failed(self, tool: str, arguments: Mapping[str, Any]) -> None:
        """The call just counted failed. It still costs, and a negative amount gives none back."""
        for index, budget in enumerate(self._budgets):
            if tool in budget["tools"] and budget["sum"]:
                self._spent[index] -= selectors.credit(arguments, budget["sum"])
