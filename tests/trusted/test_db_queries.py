"""Ranges, order, pages and JSON, with the same answers from Postgres and from SQLite."""

import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal

import psycopg
import pytest

from clauz3 import ToolError
from clauz3._declarations import permit
from clauz3._declarations.run_warnings import collecting_warnings
from clauz3._loading import load
from tests.prover.programs import program, proof_of

TABLES = """
    bills(id:int, total:Decimal?, due:date?, at:datetime?, name:str, meta:json)
    many(n:int, kind:int) twins(kind:int) docs(body:dict, lines:list[dict]) odd(due:date, doc:json)
"""
SCHEMA = """
    CREATE TABLE bills (id INT, total TEXT, due DATE, at TIMESTAMPTZ, name TEXT, meta JSON);
    INSERT INTO bills VALUES
        (1, '9.5', '2026-01-31', '2026-01-01 10:00:00+02:00', 'b', '{"plan": "pro", "n": 1}'),
        (2, '10.00', '2026-02-01', '2026-01-01T09:00:00Z', 'a', '{"n": true, "é''%s": [1.5, {}]}'),
        (3, '100', '2025-12-01', '2026-01-01 09:00:00.000001+00:00', 'b', '7'),
        (4, NULL, NULL, NULL, 'a', NULL);
    CREATE TABLE many AS
        WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 30000)
        SELECT n, n % 30 AS kind FROM c;
    CREATE VIEW twins AS SELECT kind FROM many WHERE n <= 90;
    CREATE TABLE docs (body JSONB, lines JSONB);
    INSERT INTO docs VALUES ('{"a": 0.5}', '[{"b": 0.5, "a": "[1]"}]');
    CREATE TABLE odd (due TEXT, doc TEXT);
    INSERT INTO odd VALUES ('soon', '{');
"""
NINE = datetime(2026, 1, 1, 9, tzinfo=UTC)


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def url(request, tmp_path_factory):
    if request.param == "postgres":
        with psycopg.connect(url := request.getfixturevalue("postgres").new_database()) as database:
            database.execute(SCHEMA)
        return url
    with closing(sqlite3.connect(path := tmp_path_factory.mktemp("db") / "shop.db")) as database:
        database.executescript(SCHEMA)
    return f"sqlite:///{path}"


@pytest.fixture
def shipped(url, monkeypatch):
    monkeypatch.setenv("CLAUZ3_DB_URL", url)
    monkeypatch.setenv("CLAUZ3_DB_TABLES", TABLES)
    return load()


@pytest.fixture
def query(shipped):
    tool, tables = shipped.tools["db.query"], shipped.modules["tools.db.trusted.tables"]

    def ask(table, limit=9, **more):
        arguments = tool.bind([tables[table], limit], more)
        tool.check_preconditions(arguments)
        with permit.granted("rcp_test"):
            return tool.check_answer(arguments, tool.perform(arguments))

    return ask


def test_ranges_and_order_go_by_meaning_and_not_by_spelling(query):
    for asked, ids in [
        ({"ranges": {"total": {">": Decimal("9.5"), "<=": 100}}}, [2, 3]),
        ({"ranges": {"total": {"<": Decimal("10.000000000000000001")}}}, [1, 2]),
        ({"ranges": {"due": {">=": date(2026, 1, 1), "<": date(2026, 2, 1)}}}, [1]),
        ({"ranges": {"at": {">": NINE}}}, [3]),
        ({"ranges": {"at": {"<=": NINE.astimezone(timezone(timedelta(hours=-5)))}}}, [1, 2]),
        ({"ranges": {"id": {">": 1}, "name": {">": "a"}}}, [3]),
        ({"ranges": {"id": {"<": 4}}, "where": {"name": "a"}}, [2]),
        ({"order_by": ["total"]}, [1, 2, 3, 4]),
        ({"order_by": ["-total"]}, [3, 2, 1, 4]),
        ({"order_by": ["-at"]}, [3, 2, 1, 4]),
        ({"order_by": ["name", "due"]}, [2, 4, 3, 1]),
        ({"order_by": ["-id"], "offset": 1, "limit": 2}, [3, 2]),
        ({"offset": 10**30}, []),
    ]:
        assert [row.id for row in query("Bills", **asked)] == ids, asked


def test_json_is_read_and_searched(query):
    second = {"n": True, "é'%s": [1.5, {}]}
    assert [row.meta for row in query("Bills")] == [{"plan": "pro", "n": 1}, second, 7, None]
    for where, ids in [
        ({"meta": 7}, [3]),
        ({"meta": None}, [4]),
        ({"meta.plan": "pro"}, [1]),
        ({"meta.plan": None}, [2, 3, 4]),
        *(({"meta.n": equal}, [1, 2]) for equal in (1, 1.0, True)),  # as only_where compares
        ({"meta.n": "1"}, []),
        ({"meta.é'%s.0": 1.5}, [2]),
    ]:
        assert [row.id for row in query("Bills", where=where)] == ids, where
    lines = [{"a": "[1]", "b": 0.5}]
    [row] = query("Docs", where={"body.a": 0.5})
    assert (row.body, row.lines) == ({"a": 0.5}, lines)


def test_a_mistake_is_named_and_leaves_nothing_out_quietly(query):
    for table, asked, cause in [
        ("Bills", {"ranges": {"id": {"= 1 OR 1 <": 1}}}, "a range has <, <=, >, >="),
        ("Bills", {"ranges": {"pin": {"<": 1}}}, "no column 'pin'"),
        ("Bills", {"ranges": {"due": {"<": "2026-01-01"}}}, "is a date"),
        ("Bills", {"ranges": {"due": {"<": None}}}, "is a date, and None is not"),
        ("Bills", {"ranges": {"meta.n": {"<": 1}}}, "only `where` can look inside"),
        ("Bills", {"order_by": ["id; --"]}, "no column"),
        ("Bills", {"order_by": ["meta"]}, "has no order"),
        ("Bills", {"where": {"name.first": "a"}}, "not JSON"),
        ("Bills", {"where": {"meta.n": Decimal(1)}}, "is compared with text"),
        ("Bills", {"where": {"meta": {"n": 1}}}, "is compared with text"),
        ("Docs", {"where": {"lines": []}}, "declare it as json"),
        ("Odd", {"ranges": {"due": {"<": date(2027, 1, 1)}}}, "odd.due is declared|type date"),
        ("Odd", {"where": {"doc.a": 1}}, "the query failed"),
    ]:
        with pytest.raises(ToolError, match=cause):
            query(table, **asked)


def test_a_limit_that_cuts_the_rows_is_never_silent(query):
    with collecting_warnings() as warnings:
        assert len(query("Many", 1000, where={"kind": 0})) == 1000  # exactly all of them
        assert len(query("Many", 3, order_by=["-n"], if_more="ignore")) == 3
        assert warnings == {}
        assert sum(row.kind == 0 for row in query("Many", 10_000)) == 333
        query("Many", 10_000, where={"kind": 0}, offset=10_000)  # goes on from another query
        [said] = warnings.values()
        assert said.startswith("More rows of many match than the first 10,000")
    with pytest.raises(ToolError, match="More rows of many match than the first 999"):
        query("Many", 999, where={"kind": 0}, if_more="raise")


def test_pages_give_every_row_once_and_warn_only_if_they_stop_short(query):
    with collecting_warnings() as warnings:
        pages = [query("Twins", 7, order_by=["-kind"], offset=n) for n in range(0, 84, 7)]
        assert ["first 84" in each for each in warnings.values()] == [True]
        pages.append(query("Twins", 7, order_by=["-kind"], offset=84))
        assert warnings == {}
    assert [row.kind for page in pages for row in page] == sorted([*range(30)] * 3, reverse=True)


PAGING = """
    for page in range(5):
        rows = query(Many, 100, {"kind": 0}, {"n": {">": 5}}, ["-n"], offset=page * 100)
        print(rows)
        if len(rows) < 100:
            break
"""
HEADER = """\
import clauz3
from tools.db.trusted import contracts as db
from tools.db.trusted.effects import query
from tools.db.trusted.tables import Many
"""


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
def test_the_contracts_hold_a_program_that_pages(shipped):
    promises = [
        "db.only_tables([Many])",
        "db.only_where(Many, {'kind': 0})",
        "db.rows_at_most(500)",
    ]
    source = program(PAGING, *promises, header=HEADER)
    assert proof_of(source, {}, shipped).verdict == "proved"
    for old, new in ("range(5)", "range(6)"), ('{"kind": 0}', "None"), ("page * 100", "page - 1"):
        wrong = proof_of(source.replace(old, new), {}, shipped, refute=False)
        assert wrong.verdict in ("unknown", "refuted"), new
