"""Tools as `clauz3 layer connect` writes them, and two with rows. There are no contracts."""

from decimal import Decimal

import clauz3


class Order(clauz3.Row):
    id: int
    customer: str
    total: int


@clauz3.trusted(read_only=True)
def list_orders(page: int | None = None) -> object: ...


@clauz3.trusted(read_only=True)
def get_order(id: object) -> object: ...


@clauz3.trusted(read_only=True)
def typed_orders() -> list[Order]: ...


@clauz3.trusted(read_only=True)
def names() -> list[str]: ...


@clauz3.trusted
def refund(body: dict) -> object: ...


@clauz3.trusted
def pay(order: int, customer: str, amount: int | float | Decimal | None = None) -> object: ...


@clauz3.trusted
def mail(to: list[str], text: str = "", cc: list[str] | None = None) -> None: ...


@clauz3.trusted
def create(name: str) -> object: ...


@clauz3.trusted
def upload(name: str) -> str: ...


@clauz3.trusted
def share(file: object) -> None: ...
