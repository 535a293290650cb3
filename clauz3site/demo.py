"""The demo's settings for the layers, none of which reaches beyond the data folder."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

_DATABASE = "demo.sqlite3"
_TABLES = "subscribers(email:str, name:str, active:bool)"
_SUBSCRIBERS = [
    ("ann@example.com", "Ann", True),
    ("bo@example.com", "Bo", True),
    ("cy@example.com", "Cy", False),
]
_FILES = {"notes.txt": "Keep me.\n", "monday.log": "All well.\n", "tuesday.log": "Still well.\n"}


def turn_on_local_layers(data: Path) -> None:
    """The layers read the environment. What the operator has set there stays."""
    local = {
        "CLAUZ3_OUTBOX": data / "outbox",
        "CLAUZ3_LEDGER": data / "ledger.sqlite3",
        "CLAUZ3_FILES_ROOT": data / "files",
    }
    os.environ |= {name: os.environ.get(name) or str(path) for name, path in local.items()}
    if not os.environ.get("CLAUZ3_DB_URL"):
        os.environ |= {
            "CLAUZ3_DB_URL": f"sqlite:///{data / _DATABASE}",
            "CLAUZ3_DB_TABLES": _TABLES,
        }


def make_samples(data: Path) -> None:
    if not (data / "files").exists():
        (data / "files" / "inbox").mkdir(parents=True)
        for name, text in _FILES.items():
            (data / "files" / "inbox" / name).write_text(text)
    if not (data / _DATABASE).exists():
        with closing(sqlite3.connect(data / _DATABASE)) as database, database:
            database.execute("CREATE TABLE subscribers (email TEXT, name TEXT, active BOOLEAN)")
            database.executemany("INSERT INTO subscribers VALUES (?, ?, ?)", _SUBSCRIBERS)
