"""The demo ledger: a few accounts, payees and invoices in a SQLite file."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from clauz3 import ToolError

VERSION = 1
OPENING_BALANCES = {"checking": 2_500, "savings": 10_000, "card": 750}
PAYEES = ("Electric Co", "Landlord", "Water Works")
INVOICES = (("INV-1", "Electric Co", 120), ("INV-2", "Water Works", 45), ("INV-3", "Landlord", 900))
TIMEOUT = 20  # seconds to wait for another run's transaction


def balance(account: str) -> int:
    with _transaction() as ledger:
        return _balance(ledger, account)


def payees() -> list[str]:
    with _transaction() as ledger:
        return _payees(ledger)


def unpaid() -> list[tuple[str, str, int]]:
    with _transaction() as ledger:
        return _unpaid(ledger)


def withdraw(account: str, amount: int) -> None:
    with _transaction() as ledger:
        _take(ledger, account, amount)


def pay(account: str, payee: str, amount: int, invoice: str, key: str) -> None:
    with _transaction() as ledger:
        if payee not in (known := _payees(ledger)):
            raise ToolError(f"there is no payee {payee!a}, only {', '.join(known)}")
        if invoice and (invoice, payee, amount) not in _unpaid(ledger):
            raise ToolError(f"there is no unpaid invoice {invoice!a} of ${amount} from {payee}")
        _take(ledger, account, amount)
        payment = key, account, payee, amount, invoice
        ledger.execute("INSERT INTO payments VALUES (?, ?, ?, ?, ?)", payment)


def _payees(ledger: sqlite3.Connection) -> list[str]:
    return [name for (name,) in ledger.execute("SELECT name FROM payees ORDER BY name")]


def _unpaid(ledger: sqlite3.Connection) -> list[tuple[str, str, int]]:
    query = "SELECT * FROM invoices WHERE id NOT IN (SELECT invoice FROM payments) ORDER BY id"
    return ledger.execute(query).fetchall()


def _take(ledger: sqlite3.Connection, account: str, amount: int) -> None:
    held = _balance(ledger, account)
    if amount > held:
        raise ToolError(f"{account} holds ${held}, too little to withdraw ${amount}")
    ledger.execute("UPDATE accounts SET balance = ? WHERE name = ?", (held - amount, account))


def _balance(ledger: sqlite3.Connection, account: str) -> int:
    balances: dict[str, int] = dict(ledger.execute("SELECT name, balance FROM accounts"))
    if account not in balances:
        raise ToolError(f"there is no account {account!a}, only {', '.join(sorted(balances))}")
    return balances[account]


@contextmanager
def _transaction() -> Iterator[sqlite3.Connection]:
    path = Path(os.environ["CLAUZ3_LEDGER"])
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    ledger = sqlite3.connect(path, timeout=TIMEOUT)
    with closing(ledger), ledger:
        try:
            ledger.execute("BEGIN IMMEDIATE")  # so that two runs cannot both spend the last dollar
        except sqlite3.Error as error:
            raise ToolError(f"the ledger cannot be used: {error}") from error
        if ledger.execute("PRAGMA user_version").fetchone() == (0,):
            _open(ledger)
        yield ledger


def _open(ledger: sqlite3.Connection) -> None:
    for table in (
        "accounts (name TEXT PRIMARY KEY, balance INT NOT NULL)",
        "payees (name TEXT PRIMARY KEY)",
        "invoices (id TEXT PRIMARY KEY, payee TEXT NOT NULL, amount INT NOT NULL)",
        "payments (key TEXT PRIMARY KEY, account TEXT, payee TEXT, amount INT, invoice TEXT)",
    ):
        ledger.execute(f"CREATE TABLE {table}")
    ledger.executemany("INSERT INTO accounts VALUES (?, ?)", OPENING_BALANCES.items())
    ledger.executemany("INSERT INTO payees VALUES (?)", zip(PAYEES))
    ledger.executemany("INSERT INTO invoices VALUES (?, ?, ?)", INVOICES)
    ledger.execute(f"PRAGMA user_version = {VERSION}")
