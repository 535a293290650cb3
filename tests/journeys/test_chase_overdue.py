"""examples/chase_overdue.py, on 30,000 invoices in Postgres and a real SMTP server."""

import csv
from collections import Counter

import psycopg

from tests.harness.service import ROOT

EXAMPLES = ROOT / "examples"
TABLES = (
    "invoices(id:int, customer_name:str?, email:str?, amount:Decimal?, due_date:date?, status:str)"
)
BAD_ADDRESS = "ap@c277.example, cfo@c277.example"
OWED = """
    SELECT email, count(*)::text, sum(amount)::text FROM invoices
    WHERE status = 'open' AND email IS NOT NULL AND amount IS NOT NULL AND due_date < %s::date - 30
    GROUP BY email
"""


def test_it_skips_the_bad_address_and_mails_the_rest_once(start, postgres_url, smtp_server):
    with psycopg.connect(postgres_url) as database:
        database.execute((EXAMPLES / "invoices.sql").read_text())
    service = start(CLAUZ3_DB_URL=postgres_url, CLAUZ3_DB_TABLES=TABLES, **smtp_server.environment)

    request_id = service.submit((EXAMPLES / "chase_overdue.py").read_text())
    service.decide(request_id)
    done = service.until(request_id, "succeeded")

    [report] = service.data.glob("files/reports/overdue-*.csv")
    with psycopg.connect(postgres_url) as database:
        rows = database.execute(OWED, [report.stem.removeprefix("overdue-")])
        owed = {email: [count, total] for email, count, total in rows}
    assert owed.pop(BAD_ADDRESS) and len(owed) > 300

    assert Counter(to for each, _ in smtp_server.received for to in each) == dict.fromkeys(owed, 1)
    heading, *lines = csv.reader(report.read_text().splitlines())
    assert heading == ["customer", "email", "invoices", "total"]
    assert sorted(line[1:] for line in lines) == sorted([to, *sums] for to, sums in owed.items())

    failed = [each for each in done["run"]["calls"] if each["status"] != "done"]
    assert [each["arguments"]["addr"] for each in failed] == [BAD_ADDRESS]
    assert f"could not mail {BAD_ADDRESS}" in done["run"]["output"]
    assert "1 of its" in service.sign_in().get(done["url"]).text
