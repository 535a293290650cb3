import clauz3
from clauz3.events import Event


class Invoice(clauz3.Row):
    id: str
    payee: str
    amount: int


class Spend(Event):
    """Money leaves an account, as a withdrawal or as a payment."""

    account: str
    amount: int
