import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime
from decimal import Decimal

import psycopg
import pytest

from clauz3 import ToolError
from clauz3._contracts.guarantees import BadGuarantee, state
from clauz3._layers.tools import BadCall
from clauz3._loading import LayerError, load
from clauz3._types.rows import Row

TABLES = """
    open_orders(id:int, name: str, paid:bool, total:float, due:str),
    notes(text:str) typo(nmae:str) noisy(id:int)
    invoices(id:int, email:str?, amount:decimal | None, due:date|None, paid_at:datetime|None,
             status:Literal[open, 'paid'], tags:list[str])
    odd(status:Literal[open])
"""
SCHEMA = """
    CREATE TABLE open_orders (id INT, name TEXT, paid BOOLEAN, total NUMERIC, due DATE, pin TEXT);
    INSERT INTO open_orders VALUES (2, 'O''Neil', FALSE, 2.5, '2026-01-02', '1234'),
                                   (1, 'Ann', TRUE, 10, '2026-01-01', '9999');
    CREATE TABLE notes (text TEXT);
    INSERT INTO notes VALUES (NULL);
    CREATE TABLE typo (name TEXT);
    CREATE TABLE invoices (
        id INT, email TEXT, amount NUMERIC(12, 2), due DATE, paid_at TIMESTAMPTZ, status TEXT,
        tags JSONB
    );
    INSERT INTO invoices VALUES
        (1, 'ann@example.com', 19.99, '2026-01-01', '2026-01-02 10:00:00+01:00', 'paid',
         '["é", "b"]'),
        (2, NULL, NULL, NULL, NULL, 'open', '[]');
    CREATE VIEW odd AS SELECT status FROM invoices;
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


PAID = {
    "id": 1,
    "email": "ann@example.com",
    "amount": Decimal("19.99"),
    "due": date(2026, 1, 1),
    "paid_at": datetime(2026, 1, 2, 9, tzinfo=UTC),
    "status": "paid",
    "tags": ["é", "b"],
}
OPEN = dict.fromkeys(PAID) | {"id": 2, "status": "open", "tags": []}


def test_every_type_of_column_can_be_read_and_searched(query):
    assert query("Invoices", 9) == [PAID, OPEN]
    for row in PAID, OPEN:
        for name, value in row.items():
            assert query("Invoices", 9, {name: value}) == [row]
    assert query("Invoices", 9, {"amount": Decimal("19.990")}) == [PAID]


@pytest.mark.parametrize("shipped", ["postgres"], indirect=True)
def test_a_postgres_array_is_a_list(query, postgres_url):
    with psycopg.connect(postgres_url) as database:
        database.execute("ALTER TABLE invoices DROP tags, ADD tags VARCHAR(9)[] DEFAULT '{a,b}'")
    assert [row["tags"] for row in query("Invoices", 1, {"tags": ["a", "b"]})] == [["a", "b"]]


@pytest.mark.parametrize("shipped", ["sqlite"], indirect=True)
def test_a_guarantee_may_name_its_tables(shipped):
    only_tables = shipped.contracts["db.only_tables"]
    guarantee = state(only_tables, [["open_orders", "Notes"]], {}, shipped)
    assert guarantee.text == "Reads only from OpenOrders and Notes in the database."
    with pytest.raises(BadGuarantee, match="must name one row class"):
        state(only_tables, [["orders"]], {}, shipped)


def test_what_is_not_declared_or_not_there_raises(query, shipped):
    for table, where, cause in [
        ("OpenOrders", {"pin": "1234"}, "no column 'pin'"),
        ("OpenOrders", {'id" = 1 --': 1}, "no column"),
        ("OpenOrders", {"paid": 1}, "is a bool"),
        (
            "Notes",
            None,
            "notes.text is declared as str, but a row holds NULL: declare it as text:str.None",
        ),
        ("Odd", None, "odd.status is declared as Literal"),
        ("Invoices", {"due": "2026-01-01"}, "is a date"),
        ("Typo", None, "nmae"),
        ("Noisy", None, "read-only transaction|no such table"),
    ]:
        with pytest.raises(ToolError, match=cause):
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
        ("postgres://host/shop", "a(b:bytes)", "'bytes' is not a type"),
        ("postgres://host/shop", "a(b:int|str)", "has one type"),
        ("postgres://host/shop", "a(b:list[str)", "is not a type"),
        ("postgres://host/shop", "a(b:Literal[x,])", "lists words or numbers"),
        ("postgres://host/shop", 'a(b":int)', "written like email:str"),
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
