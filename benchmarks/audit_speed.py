"""How fast a million audit events export and verify, and in how much memory.

Run it with `make benchmark-audit`. The events are on Postgres, and the real commands are timed.
"""

import os
import subprocess
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

import psycopg

from records.audit import GENESIS, next_event
from tests.harness.servers import Postgres
from tests.harness.service import CLAUZ3

CONTENT = {"was": "pending", "digest": GENESIS.hash, "reason": "Looks right.", "receipt": "rcp_0"}


def grow(url, head, count):
    with psycopg.connect(url) as database, database.cursor() as cursor:
        columns = "v, seq, at, kind, actor, subject, content_hash, prev, hash, content"
        with cursor.copy(f"COPY approvals_auditevent ({columns}) FROM STDIN") as copy:
            while head.seq < count:
                about = {"actor": "person:ann", "subject": f"clr_{head.seq // 7:024x}"}
                at = datetime.now(UTC)
                event = next_event(head, at=at, kind="request.approved", content=CONTENT, **about)
                copy.write_row(list(vars(event).values()))
                head = event.head
    return head


def timed(*arguments, into):
    """Seconds, start-up included, and peak megabytes."""
    started = time.perf_counter()
    with Path(into).open("wb") as output:
        process = subprocess.Popen([*CLAUZ3, *arguments], stdout=output)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, Path(into).read_text()[:500]
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def main(url):
    timed("setup", into="log")
    timed("manage", "audit", "keys", into="keys.json")
    print("| Events | Command | Events a second | Memory |\n|---|---|---|---|")
    head = GENESIS
    for count in 100_000, 1_000_000:
        head = grow(url, head, count)
        for name, command, into in (
            ("Export", ["manage", "audit", "export"], "audit.jsonl"),
            ("Verify", ["audit", "verify", "audit.jsonl", "--keys", "keys.json"], "log"),
        ):
            seconds, megabytes = timed(*command, into=into)
            print(f"| {count:,} | {name} | {count / seconds:,.0f} | {megabytes:.0f} MB |")


if __name__ == "__main__":
    server = Postgres()
    try:
        with tempfile.TemporaryDirectory() as folder:
            os.environ |= {"CLAUZ3_DATA": folder, "DATABASE_URL": server.new_database()}
            os.chdir(folder)
            main(os.environ["DATABASE_URL"])
    finally:
        server.stop()
