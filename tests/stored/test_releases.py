"""What each release stored opens whole in today's code."""

import gzip
import json
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from records import export, kept, keys
from tests.harness import programs
from tests.harness.deployment import Deployment

FOLDERS = sorted(path.parent for path in Path(__file__).parent.glob("*/*/keys.json"))
assert FOLDERS
each_release = pytest.mark.parametrize("folder", FOLDERS, ids=lambda f: f"{f.parent.name}-{f.name}")


def stored(folder):
    public = keys.from_jwks(json.loads((folder / "keys.json").read_text()))
    requests = json.loads((folder / "requests.json").read_text())
    return public, requests, (folder / "audit.jsonl").read_bytes().splitlines()


def holds(now, then):
    """Later releases may add fields."""
    if isinstance(then, dict):
        return all(name == "url" or holds(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@each_release
def test_its_receipts_and_its_export_verify(folder):
    public, requests, audit = stored(folder)
    signed = [d for r in requests if r["receipt"] for d in kept.verify(json.dumps(r), public)]
    assert len(signed) == 2 * sum(bool(each["run"]) for each in requests) >= 6
    assert export.verify(audit, public, kept.heads(signed)).events == len(audit) - 1


@each_release
def test_its_database_migrates_and_shows_the_same(folder, tmp_path, request):
    sql, environment = gzip.decompress((folder / "database.sql.gz").read_bytes()), {}
    if folder.name == "postgres":
        url = environment["DATABASE_URL"] = request.getfixturevalue("postgres_url")
        psql = [programs.postgres_folder() / "psql", "--quiet", "--set=ON_ERROR_STOP=1", url]
        subprocess.run(psql, input=sql, check=True, stdout=subprocess.DEVNULL)
    else:
        (tmp_path / "data").mkdir()
        with closing(sqlite3.connect(tmp_path / "data" / "clauz3.sqlite3")) as database:
            database.executescript(sql.decode())

    _, requests, audit = stored(folder)
    with Deployment(tmp_path / "data", environment, {"web": ["web"]}) as service:
        assert "Every part needs the same two files" in service.process.output  # Its key is new.
        assert "REDIS_URL is not set" in service.process.output
        admin = service.sign_in("ADMIN")
        assert holds(admin.get("requests").json()["results"], requests)
        lines = admin.get("audit").content.splitlines()
        assert lines[: len(audit) - 1] == audit[:-1]
        assert export.verify(lines, keys.from_jwks(admin.get("keys").json())).events >= len(audit)
        pages = [f"requests/{each['id']}" for each in requests]
        pages += [
            f"{kind}/1" for kind in ("rules", "lists", "budgets", "policies", "routes", "agents")
        ]
        assert {admin.get(f"{service.url}/{page}/").status_code for page in pages} == {200}
        for exported in folder.glob("rules.json"):
            page = admin.post(f"{service.url}/rules/import/", data={"text": exported.read_text()})
            assert "Unchanged: small." in page.text
