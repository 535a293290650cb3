"""How long the inbox and the request page take with 100,000 requests stored, on Postgres.

Run it with `make benchmark-pages`. Real requests are made through the service's own functions,
and then copied. Pages are fetched through Django's whole stack, without a socket.
"""

import os
import statistics
import tempfile
import time
from datetime import timedelta

from tests.harness.servers import Postgres
from tests.harness.sources import HELLO, TWO_EMAILS, program

STORED, WAITING, REPEATS = 100_000, 1_000, 21
PAYS = program('withdraw("checking", 5)', guarantees=["bank.max_spend(5)"])


def person(name, *groups):
    from django.contrib.auth.models import Group, User

    made = User.objects.create_user(name)
    made.groups.set(Group.objects.get_or_create(name=each)[0] for each in groups)
    return made


def real_requests(admin):
    """Three that have run, and three that wait."""
    from approvals.lifecycle import review, submission
    from approvals.models import Agent, Request
    from approvals.workers import tasks

    agent, made = Agent.objects.create(name="mailer", owner=admin), []
    for number, source in enumerate([HELLO, TWO_EMAILS, PAYS] * 2):
        request = submission.submit(agent, program=source, inputs={}, intent="The weekly round.")
        tasks.prove(request.id)
        if number < 3:
            review.decide(request.id, admin, "approve", digest=request.digest)
            tasks.run(request.id)
        made.append(Request.objects.get(pk=request.id))
    return made[:3], made[3:]


def copy(originals, count, reviewer=None):
    from approvals.models import Decision, Request
    from approvals.models.requests import new_request_id

    def twin(number):
        original = originals[number % len(originals)]
        fields = {each.attname: getattr(original, each.attname) for each in Request._meta.fields}
        earlier = original.created_at - timedelta(seconds=number + 1)
        return Request(**fields | {"id": new_request_id(), "created_at": earlier})

    for start in range(0, count, 2000):
        twins = Request.objects.bulk_create(map(twin, range(start, min(start + 2000, count))))
        if reviewer:
            Decision.objects.bulk_create(
                Decision(request=each, reviewer=reviewer, choice="approve", digest=each.digest)
                for each in twins
            )


def measure(who, url):
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    client, times = Client(SERVER_NAME="localhost"), []
    client.force_login(who)
    with CaptureQueriesContext(connection) as queries:
        assert client.get(url).status_code == 200
    count = len(queries)
    for _ in range(REPEATS):
        started = time.perf_counter()
        client.get(url)
        times.append((time.perf_counter() - started) * 1000)
    return statistics.median(times), count


def main():
    from clauz3cli.setup import prepare

    prepare()
    from django.db import connection

    from approvals.governance import versions
    from approvals.models import Policy

    admin, reviewer = person("admin", "admin"), person("reviewer", "reviewer")
    done, waiting = real_requests(admin)
    versions.save(Policy(name="money", tools=["bank.withdraw"], group="cfo"), admin, replacing=None)
    pages = {
        "Inbox": "/",
        "History": "/?tab=history",
        "History, a search that finds much": "/?tab=history&q=jie",
        "History, a search that finds nothing": "/?tab=history&q=zebra",
        "A pending request": waiting[0].get_absolute_url(),
        "A finished request": done[1].get_absolute_url(),
    }
    few = {name: measure(reviewer, url)[1] for name, url in pages.items()}
    copy(waiting, WAITING - len(waiting))
    copy(done, STORED - WAITING - len(done), admin)
    connection.cursor().execute("VACUUM ANALYZE")
    print(f"| Page | Reviewer | Admin | Queries, with 6 and {STORED:,} stored |\n|---|---|---|---|")
    for name, url in pages.items():
        (mine, count), (theirs, _) = measure(reviewer, url), measure(admin, url)
        print(f"| {name} | {mine:.0f} ms | {theirs:.0f} ms | {few[name]} and {count} |")


if __name__ == "__main__":
    server = Postgres()
    try:
        with tempfile.TemporaryDirectory() as folder:
            os.environ |= {
                "CLAUZ3_DATA": folder,
                "CLAUZ3_DEMO": "true",
                "DATABASE_URL": server.new_database(),
            }
            main()
    finally:
        server.stop()
