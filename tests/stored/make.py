"""Writes what this release stores into a new folder: `python -m tests.stored.make FOLDER`.

Run it once for a release that changes a stored format. Never change a folder that is released.
"""

import gzip
import json
import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.harness import programs, servers, sources
from tests.harness.processes import wait_until
from tests.harness.service import Service

RULE = {
    "name": "small",
    "action": "approve",
    "tools": ["bank.withdraw"],
    "clauses": [{"contract": "bank.max_spend", "args": [5]}],
    "irreversible_ok": True,
}
ROUTE = {"name": "a", "upstream": "https://a.example", "scope": "a", "reversibility": "reversible"}
PASSING = ("django_session", "sign_in_attempts")  # tables that nobody keeps
ORDERS = """from tools.email.trusted.effects import send_email
from tools.files.trusted.effects import read_file
def main() -> int:
    send_email("ann@example.com", "Your order has shipped.")
    days = int(read_file("bo.txt"))
    send_email("bo@example.com", f"Yours is {days} days late.")
    return days
"""
FORMS = {
    "lists": {"name": "phonebook", "text": "zoë@example.com"},
    "budgets": {"name": "cash", "tools": "bank.withdraw", "measure": "calls", "cap": 9}
    | {"window": 1, "unit": 86400},
    "policies": {"name": "mail", "tools": "email.send_email", "approvals": 1},
}


def use(service):
    admin = service.sign_in("ADMIN")
    for kind, definition in ("rules", RULE), ("routes", ROUTE):
        admin.post(kind, json=definition).raise_for_status()
    for kind in "budgets", "policies":
        assert admin.post(f"{service.url}/{kind}/new/", data=FORMS[kind]).status_code == 302
    preview = admin.post(url := f"{service.url}/lists/new/", data=FORMS["lists"]).text
    button = dict([re.search(r'name="(\w+)" value="([^"]*)"[^>]*>Save', preview).groups()])
    assert admin.post(url, data=FORMS["lists"] | button).status_code == 302

    service.decide(first := service.submit(sources.TWO_EMAILS), "request_info", "Why two?")
    service.decide(revised := service.submit(sources.HELLO, intent="Grüße", parent=first))
    service.until(revised, "succeeded")
    assert service.cli("manage", "rotate_key").wait() == 0
    pays = sources.program("withdraw(account, 5)", parameters="account: str")
    for account, state in ("card", "succeeded"), ("nowhere", "failed"):
        service.until(service.submit(pays, inputs={"account": account}), state)
    service.decide(service.submit(sources.HELLO), "reject", "No.")
    service.until(service.submit(sources.OVERSPENDS), "unproved")
    service.agent.post(f"{service.url}/gateway")
    stand(service), resume_as_previewed(service, admin)
    return admin


def stand(service):
    """It is revoked, since one that stood would lapse in time."""
    service.decide(grant := service.submit(sources.REMIND, standing={"days": 1, "runs_per_day": 1}))
    inputs = {"people": ["ann@example.com"], "task": "call Zoë"}
    service.until(service.submit(sources.REMIND, inputs=inputs), "succeeded")
    service.agent.post(f"requests/{grant}/cancel", json={}).raise_for_status()


def resume_as_previewed(service, admin):
    service.decide(first := service.submit(ORDERS))
    service.until(first, "failed")
    (service.data / "files/bo.txt").write_text("3")
    second = service.until(service.submit(ORDERS, resumes=first), "pending")
    preview = admin.post(url := f"requests/{second['id']}/preview", json={}).json()
    wait_until(lambda: admin.get(url).json()["state"] == "done")
    approval = {"decision": "approve", "digest": second["digest"], "preview": preview["id"]}
    admin.post(f"requests/{second['id']}/decision", json=approval).raise_for_status()
    service.until(second["id"], "succeeded")


def write(folder, database_url=None):
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch, "data")
        with Service(data, {"DATABASE_URL": database_url or ""}) as service:
            admin = use(service)
            requests = admin.get("requests").json()["results"]
            (folder / "requests.json").write_text(json.dumps(requests) + "\n")
            (folder / "keys.json").write_bytes(admin.get("keys").content)
            (folder / "audit.jsonl").write_bytes(admin.get("audit").content)
            (folder / "rules.json").write_bytes(admin.get(f"{service.url}/rules/export/").content)
        if database_url:
            dump = [
                programs.postgres_folder() / "pg_dump",
                "--no-owner",
                "--inserts",
                "--no-comments",
            ]
            dump += [f"--exclude-table-data={each}" for each in PASSING]
            sql = subprocess.check_output([*dump, database_url])
        else:
            with closing(sqlite3.connect(data / "clauz3.sqlite3")) as database:
                for each in PASSING:
                    database.execute(f"DELETE FROM {each}")
                sql = "\n".join(database.iterdump()).encode()
        (folder / "database.sql.gz").write_bytes(gzip.compress(sql, mtime=0))


if __name__ == "__main__":
    write(Path(sys.argv[1], "sqlite"))
    with servers.serving("Postgres") as postgres:
        write(Path(sys.argv[1], "postgres"), postgres.new_database())
