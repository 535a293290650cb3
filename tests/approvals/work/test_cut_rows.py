"""A filter over 30,000 rows, from the proof to what the agent and the reviewer are told."""

import sqlite3
from contextlib import closing

import pytest

from approvals.base import layers
from clauz3cli import report

PROGRAM = """\
from tools.db.trusted.effects import query
from tools.db.trusted.tables import Many

def main():
    found = 0
    for page in range({pages}):
        rows = query(Many, 10000, offset=page * 10000)
        found += len([row for row in rows if row.n % 30 == 0])
    return found
"""


@pytest.fixture(autouse=True)
def many(tmp_path, monkeypatch):
    with closing(sqlite3.connect(path := tmp_path / "many.db")) as database, database:
        database.execute("CREATE TABLE many (n INT)")
        database.executemany("INSERT INTO many VALUES (?)", ([n + 1] for n in range(30_000)))
    monkeypatch.setenv("CLAUZ3_DB_URL", f"sqlite:///{path}")
    monkeypatch.setenv("CLAUZ3_DB_TABLES", "many(n:int)")
    layers.loaded.cache_clear(), layers.refresh()
    yield
    layers.loaded.cache_clear()


def test_a_run_that_saw_only_some_rows_says_so(ran, api, acting_as, reviewer):
    cut, whole = (ran(PROGRAM.format(pages=pages)) for pages in (1, 3))
    assert (whole.state, whole.run.result, whole.reason) == ("succeeded", 1000, "")
    assert (cut.state, cut.run.result) == ("succeeded", 333)
    said = "More rows of many match than the first 10,000"
    assert said in [*report.outcome(api.fetch(f"requests/{cut.id}").json())][-1]
    assert said in acting_as(reviewer).get(cut.get_absolute_url()).text
