import sqlite3
from contextlib import closing

import psycopg
import pytest

from clauz3.loading import LayerError, load
from clauz3.rows import Row
from clauz3.tools import BadCall

TABLES = """
    open_orders(id:int, name: str, paid:bool, total:float, due:str),
    notes(text:str) typo(nmae:str) noisy(id:int)
"""
SCHEMA = """
    CREATE TABLE open_orders (id INT, name TEXT, paid BOOLEAN, total NUMERIC, due DATE, pin TEXT);
    INSERT INTO open_orders VALUES (2, 'O''Neil', FALSE, 2.5, '2026-01-02', '1234'),
                                   (1, 'Ann', TRUE, 10, '2026-01-01', '9999');
    CREATE TABLE notes (text TEXT);
    INSERT INTO notes VALUES (NULL);
    CREATE TABLE typo (name TEXT);
"""


@pytest.fixture(params=["sqlite", "postgres"])
def shipped(request, tmp_path, monkeypatch):
    if request.param == "sqlite":
        url = f"sqlite:///{tmp_path}/shop?.db"
        with closing(sqlite3.connect(tmp_path / "shop?.db")) as database:
            database.executescript(SCHEMA)
    else:
        with psycopg.connect(url := request.getfixturevalue("postgres_url")) as database:
            database.execute(
                SCHEMA + "CREATE SEQUENCE s; CREATE VIEW noisy AS SELECT nextval('s') id"
            )
    monkeypatch.setenv("CLAUZ3_DB_URL", url)
    monkeypatch.setenv("CLAUZ3_DB_TABLES", TABLES)
    return load()


@pytest.fixture
def query(perform, shipped):
    tables = shipped.modules["tools.db.trusted.tables"]
    return lambda table, *args: [vars(row) for row in perform("db.query", tables[table], *args)]


def test_rows_are_typed_sorted_bounded_and_only_as_declared(query):
    first = {"id": 1, "name": "Ann", "paid": True, "total": 10.0, "due": "2026-01-01"}
    assert repr(query("OpenOrders", 1)) == repr([first])
    assert [row["id"] for row in query("OpenOrders", 9, {"name": "O'Neil", "paid": False})] == [2]
    assert query("OpenOrders", 9, {"name": "' OR ''='"}) == query("OpenOrders", 0) == []


def test_what_is_not_declared_or_not_there_raises(query, shipped):
    for table, where, cause in [
        ("OpenOrders", {"pin": "1234"}, "no column 'pin'"),
        ("OpenOrders", {'id" = 1 --': 1}, "no column"),
        ("OpenOrders", {"paid": 1}, "is a bool"),
        ("Notes", None, "notes.text is declared as str, but a row holds NULL"),
        ("Typo", None, "nmae"),
        ("Noisy", None, "read-only transaction|no such table"),
    ]:
        with pytest.raises(Exception, match=cause):
            query(table, 9, where)
    lookalike = type("OpenOrders", (Row,), {"__annotations__": {"pin": str}})
    with pytest.raises(BadCall):
        shipped.tools["db.query"].check_preconditions(
            {"schema": lookalike, "limit": 1, "where": None}
        )


@pytest.mark.parametrize(
    ("url", "tables", "cause"),
    [
        ("mysql://host/shop", "a(b:int)", "must be postgres://"),
        ("postgres://ann:hunter2@host/shop", "a(b:int)", "put the password in"),
        ("postgres://host/shop", "", "must be like"),
        ("postgres://host/shop", "a(b:date)", "'a.b:date.' is not"),
        ("postgres://host/shop", "a(from:str)", "Python keyword"),
        ("postgres://host/shop", "a_b(c:int) a.b(c:int)", "the same name"),
    ],
)
def test_a_bad_setting_fails_at_start_up(monkeypatch, url, tables, cause):
    monkeypatch.setenv("CLAUZ3_DB_URL", url)
    monkeypatch.setenv("CLAUZ3_DB_TABLES", tables)
    with pytest.raises(LayerError, match=cause) as raised:
        load()
    assert "hunter2" not in str(raised.value)
