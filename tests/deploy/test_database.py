"""Our backend on a database with unhelpful defaults, reached directly and through PgBouncer."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import UTC, datetime

import environ
import psycopg
import pytest
from django.db.utils import ConnectionHandler

from tests.harness.processes import wait_until
from tests.harness.servers import serving
from tests.harness.service import CLAUZ3

DEFAULTS = {
    "default_transaction_isolation": "serializable",
    "idle_in_transaction_session_timeout": "1h",
    "TimeZone": "Asia/Tokyo",
}
IN_FORCE = """SELECT current_setting('transaction_isolation'),
    current_setting('idle_in_transaction_session_timeout'), current_setting('TimeZone')"""
OURS = "read committed", "20s", "UTC"
each_way = pytest.mark.parametrize("url", ["direct", "session", "transaction"], indirect=True)


@pytest.fixture
def url(request, postgres, postgres_url):
    with psycopg.connect(postgres_url) as owner:
        for name, value in DEFAULTS.items():
            owner.execute(f"ALTER DATABASE {owner.info.dbname} SET {name} = '{value}'")
        owner.execute("CREATE TABLE counter AS SELECT 0 AS n")
    if request.param == "direct":
        yield postgres_url
        return
    with serving("PgBouncer", postgres, request.param) as pooler:
        pooled = pooler.in_front_of(postgres_url)
        with psycopg.connect(pooled) as one, psycopg.connect(pooled) as two:
            one.execute("SELECT 1"), two.execute("SELECT 1")  # so that it has two sessions
        yield pooled


@pytest.fixture
def connect(url, django_db_blocker):
    def connecting(query=""):
        given = environ.Env.db_url_config(url + query) | {"ENGINE": "approvals.base.sql.postgresql"}
        database = ConnectionHandler({"default": given})["default"]
        database.inc_thread_sharing()
        return opened.enter_context(closing(database))

    with django_db_blocker.unblock(), ExitStack() as opened:
        yield connecting


def as_the_orm(database, text):
    with database.cursor() as cursor:
        return cursor.execute(text).fetchall()


def by_hand(database, text):
    return database.fetch(text, [])


@each_way
def test_each_statement_has_our_settings_in_a_transaction_or_not(connect):
    database = connect()
    for autocommit in True, False:
        database.set_autocommit(autocommit)
        for ask in [as_the_orm, by_hand] * 5:
            assert [ask(database, IN_FORCE), ask(database, IN_FORCE)] == [[OURS]] * 2
            database.commit()
    noon = datetime(2030, 1, 1, 12, tzinfo=UTC)
    assert database.fetch("SELECT %s, %s::text", [noon, "100%s'"]) == [(noon, "100%s'")]


@each_way
@pytest.mark.parametrize("ask", [as_the_orm, by_hand])
def test_a_lone_write_that_waited_for_a_row_sees_what_was_committed(connect, postgres_url, ask):
    add, database = "UPDATE counter SET n = n + 1 RETURNING n", connect()
    with ThreadPoolExecutor(1) as pool, psycopg.connect(postgres_url) as first:
        first.execute(add)
        second = pool.submit(ask, database, add)
        waiting = "SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
        wait_until(lambda: first.execute(waiting).fetchone() or second.done())
    assert second.result() == [(2,)]


@each_way
def test_rows_can_be_read_in_chunks(connect):
    with connect().chunked_cursor() as cursor:
        cursor.execute("SELECT generate_series(1, 3)")
        assert [cursor.fetchmany(1) for _ in range(3)] == [[(1,)], [(2,)], [(3,)]]


@pytest.mark.parametrize("url", ["transaction"], indirect=True)
def test_the_poolers_other_clients_keep_their_own_settings(url, connect):
    assert by_hand(connect(), IN_FORCE) == [OURS]
    with psycopg.connect(url, autocommit=True, prepare_threshold=None) as other:
        assert {other.execute(IN_FORCE).fetchone() for _ in range(4)} == {(*DEFAULTS.values(),)}


@pytest.mark.parametrize("url", ["direct"], indirect=True)
@pytest.mark.parametrize(
    ("option", "limit"),
    [
        ("search_path%3Dpublic", "20s"),
        ("default_transaction_isolation%3Dserializable", "20s"),
        ("idle_in_transaction_session_timeout%3D45s", "45s"),
    ],
)
def test_options_in_the_url_change_the_idle_limit_only_by_naming_it(connect, option, limit):
    database = connect(f"?options=-c%20{option}")
    assert by_hand(database, IN_FORCE) == [("read committed", limit, "UTC")]


def test_setup_migrates_through_a_pooler_unless_that_has_no_transactions(
    postgres, postgres_url, tmp_path
):
    def set_up(mode):
        with serving("PgBouncer", postgres, mode) as pooler:
            given = {"DATABASE_URL": pooler.in_front_of(postgres_url), "CLAUZ3_DATA": tmp_path}
            command = [*CLAUZ3, "setup"]
            return subprocess.run(command, env=os.environ | given, capture_output=True, text=True)

    migrated = set_up("transaction")
    assert (migrated.returncode, migrated.stderr) == (0, "")
    refused = set_up("statement")
    [line] = refused.stderr.splitlines()
    assert refused.returncode and "statement pooling mode" in line
