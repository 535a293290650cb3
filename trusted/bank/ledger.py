"""The demo ledger: a few accounts in a SQLite file in the data folder."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

VERSION = 1
OPENING_BALANCES = {"checking": 2_500, "savings": 10_000, "card": 750}
TIMEOUT = 20  # seconds to wait for another run's transaction


def balance(account: str) -> int:
    with _transaction() as ledger:
        return _balance(ledger, account)


def withdraw(account: str, amount: int) -> None:
    with _transaction() as ledger:
        held = _balance(ledger, account)
        if amount > held:
            raise ValueError(f"{account} holds ${held}, too little to withdraw ${amount}")
        ledger.execute("UPDATE accounts SET balance = ? WHERE name = ?", (held - amount, account))


def _balance(ledger: sqlite3.Connection, account: str) -> int:
    balances: dict[str, int] = dict(ledger.execute("SELECT name, balance FROM accounts"))
    if account not in balances:
        raise LookupError(f"there is no account {account!a}, only {', '.join(sorted(balances))}")
    return balances[account]


@contextmanager
def _transaction() -> Iterator[sqlite3.Connection]:
    if not (data := os.environ.get("CLAUZ3_DATA")):
        raise ValueError("set CLAUZ3_DATA to the folder that holds the demo ledger")
    Path(data).mkdir(mode=0o700, parents=True, exist_ok=True)
    ledger = sqlite3.connect(Path(data, "ledger.sqlite3"), timeout=TIMEOUT)
    with closing(ledger), ledger:
        ledger.execute("BEGIN IMMEDIATE")  # so that two runs cannot both spend the last dollar
        if ledger.execute("PRAGMA user_version").fetchone() == (0,):
            ledger.execute("CREATE TABLE accounts (name TEXT PRIMARY KEY, balance INT NOT NULL)")
            ledger.executemany("INSERT INTO accounts VALUES (?, ?)", OPENING_BALANCES.items())
            ledger.execute(f"PRAGMA user_version = {VERSION}")
        yield ledger
