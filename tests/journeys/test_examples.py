"""The stories in examples/, on Postgres, Redis, real workers, an SMTP server and an HTTP server."""

import json
import sqlite3
from contextlib import closing

import psycopg
import pytest

from clauz3cli.main import main
from tests.harness.listener import Listener
from tests.harness.service import ROOT

EXAMPLES = ROOT / "examples"
SUBSCRIBERS = """
    CREATE TABLE subscribers (email TEXT, name TEXT, active BOOLEAN);
    INSERT INTO subscribers VALUES ('ann@example.com', 'Ann', TRUE),
        ('cy@example.com', 'Cy', FALSE),
        ('bo@example.com', 'Bo', TRUE), ('ann@example.com', 'Annie', TRUE),
        ('bo@exampLE.com', 'Bob', TRUE);
"""


@pytest.fixture(scope="module")
def api():
    server = Listener(b"disk full\n", b"ticket 7")
    yield server
    server.stop()


@pytest.fixture(scope="module")
def stack(start_for_file, postgres, api, tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    for site in "blog", "shop":
        (folder / "sites" / site).mkdir(parents=True)
    with psycopg.connect(shop := postgres.new_database()) as database:
        database.execute(SUBSCRIBERS)
    return start_for_file(
        stack=True,
        folder=folder,
        CLAUZ3_DB_URL=shop,
        CLAUZ3_DB_TABLES="subscribers(email:str, name:str, active:bool)",
        CLAUZ3_HTTP_HOSTS=f"http://{api.host}",
        CLAUZ3_HTTP_HEADERS=json.dumps({f"http://{api.host}": {"X-Key": "s3cret-key"}}),
        CLAUZ3_LAYERS=str(EXAMPLES),
        SITES_FOLDER=str(folder / "sites"),
    )


def run(service, name):
    host = service.environment["CLAUZ3_HTTP_HOSTS"].removeprefix("http://")
    source = (EXAMPLES / name).read_text().replace("127.0.0.1:8766", host)
    service.decide(request_id := service.submit(source))
    return service.until(request_id, "succeeded")


def test_a_capped_bill(service):
    done = run(service, "capped_bill.py")
    with closing(sqlite3.connect(service.data / "ledger.sqlite3")) as ledger:
        paid = ledger.execute("SELECT key, invoice, amount FROM payments").fetchall()
    assert paid == [(f"{done['receipt']['id']}-2", "INV-1", 120)]


def test_a_newsletter_from_a_database(service):
    run(service, "newsletter.py")
    sent = [(to.lower(), mail["Subject"]) for [to], mail in service.smtp.received]
    assert sent == [("ann@example.com", "Our news"), ("bo@example.com", "Our news")]


def test_a_folder_tidied_with_backups_first(service):
    run(service, "tidy_folder.py")
    root = service.data / "files"
    left = sorted(str(path.relative_to(root)) for path in root.glob("*/*"))
    assert left == ["backup/monday.log", "backup/tuesday.log", "inbox/notes.txt"]


def test_an_http_call(service, api):
    done = run(service, "http_call.py")
    headers, body = api.received[1]
    assert (json.loads(body), headers["X-Key"]) == ({"title": "Status: disk full"}, "s3cret-key")
    assert done["run"]["output"] == "ticket 7\n" and "s3cret" not in json.dumps(done)


def test_a_teams_own_layer_with_an_end_state(service):
    done = run(service, "own_layer.py")
    assert done["guarantees"][0]["text"].startswith("If the run finishes, every site")
    assert [path.name for path in service.data.parent.glob("sites/*/*")] == ["index.html"] * 2
    assert main(["layer", "check", str(EXAMPLES / "tools/site")]) == 0


def test_the_catalogue_shows_each_layers_digest(service):
    page = service.sign_in().get(f"{service.url}/tools/").text
    layers = service.agent.get("tools").json()["layers"]
    assert [each["name"] for each in layers] == ["bank", "db", "email", "files", "http", "site"]
    assert all(each["digest"] in page for each in layers) and "s3cret" not in page
    assert layers[1]["rows"][0]["fields"] == {"email": "str", "name": "str", "active": "bool"}
