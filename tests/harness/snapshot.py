"""What a service has stored in Postgres and in its data folder, to be put back while it runs."""

import psycopg

from tests.harness.processes import wait_until

# Heartbeats describe the running processes, so old ones would make them look dead.
_TABLES = """
    SELECT tablename FROM pg_tables
    WHERE schemaname = 'public' AND tablename <> 'approvals_heartbeat'
"""


class Snapshot:
    def __init__(self, database_url, folder):
        self._folder, self._rows = folder, {}
        self._files = {
            path: path.read_bytes() if path.is_file() else None for path in folder.rglob("*")
        }
        with psycopg.connect(database_url) as database:
            for [table] in database.execute(_TABLES).fetchall():
                with database.cursor().copy(f"COPY {table} TO STDOUT") as copy:
                    self._rows[table] = b"".join(copy)

    def restore(self, database_url):
        """Ids are not used again, so nothing that the service has cached by id goes stale."""
        with psycopg.connect(database_url) as database:
            wait_until(
                lambda: _lock_requests_if_idle(database), explain=lambda: "It is still busy."
            )
            database.execute("SET session_replication_role = replica")  # no triggers, no key checks
            for table, rows in self._rows.items():
                database.execute(f"DELETE FROM {table}")
                with database.cursor().copy(f"COPY {table} FROM STDIN") as copy:
                    copy.write(rows)
        self._restore_files()

    def _restore_files(self):
        for path in sorted(set(self._folder.rglob("*")) - self._files.keys(), reverse=True):
            path.rmdir() if path.is_dir() else path.unlink()
        for path, content in sorted(self._files.items()):
            if content is None:
                path.mkdir(exist_ok=True)
            elif not path.exists() or path.read_bytes() != content:
                path.write_bytes(content)


def _lock_requests_if_idle(database):
    """While we hold these locks, no worker can start a run."""
    states = {
        state for [state] in database.execute("SELECT state FROM approvals_request FOR UPDATE")
    }
    if busy := states & {"proving", "running"}:
        database.rollback()
    return not busy
