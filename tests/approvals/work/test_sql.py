"""The SQL that is written by hand: how much of it a request needs, and what it locks."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.contrib.auth.models import Group
from django.db import IntegrityError, connection, connections, transaction
from django.test.utils import CaptureQueriesContext

import approvals
from approvals.base import governed
from approvals.base.audit import log
from approvals.base.sql import locks, rows
from approvals.governance.policies import matching
from approvals.lifecycle import brakes, counters, submission
from approvals.models import Agent, Call, Heartbeat, Receipt, Request, Run, Tally
from approvals.web.api.requests import HOLD_HEADER
from approvals.workers import slots, tasks
from records.audit import GENESIS
from tests.harness.sources import program


def test_it_is_all_in_one_place():
    root = Path(approvals.__file__).parent
    raw = re.compile(r"\.cursor\(|\.raw\(|RawSQL|RunSQL|rows\.(fetch|execute)\(|\bWrite\(")
    found = {path.parent for path in root.rglob("*.py") if raw.search(path.read_text())}
    assert found == {root / "base/sql", root / "base/sql/postgresql"}


def test_a_row_is_loaded_as_the_orm_loads_it(ran, proved, django_assert_num_queries):
    request = ran(program('send_email("zoë@example.com", "100%s")'), intent="'%s' \\ é")
    for model in Request, Run, Call, Agent:
        theirs = model.objects.get()
        ours = rows.one(model, pk=theirs.pk)
        for field in model._meta.concrete_fields:
            assert repr(getattr(ours, field.attname)) == repr(getattr(theirs, field.attname))
    waiting = proved()
    with django_assert_num_queries(2):
        joined = rows.one(Request, "receipt", "run", "agent", "agent__owner", pk=request.pk)
        assert (joined.run.receipt_id, joined.run.request) == (joined.receipt.id, joined)
        assert joined.agent.owner.username == "otto"
        assert not hasattr(rows.one(Request, "receipt", "run", pk=waiting.pk), "run")
    with pytest.raises(Request.DoesNotExist):
        rows.one(Request, pk="clr_0")


def test_writes_are_made_together_or_not_at_all(commits, agent):
    def beat(part):
        return rows.insert(Heartbeat(part=part, at=agent.created_at))

    assert not rows.write(rows.update(Agent, {"scopes": ["a"]}, name="nobody"), beat("a"))
    assert rows.write(rows.update(Agent, {"scopes": ["b"]}, name=agent.name), beat("b"))
    with pytest.raises(IntegrityError):
        rows.write(rows.update(Agent, {"scopes": ["c"]}, name=agent.name), beat("c"), beat("b"))
    assert (Agent.objects.get().scopes, Heartbeat.objects.get().part) == (["b"], "b")


def test_the_database_hashes_an_event_as_a_verifier_does(commits):
    subjects = ["", 'a"\\/b', "\x01\b\t\n\f\r\x1f\x7f", "é請\u2028\U0001f600", "%s"]
    with transaction.atomic():
        for subject in subjects:
            log.record("test", None, subject, text="\0é")
        with pytest.raises(ZeroDivisionError), transaction.atomic():
            log.record("undone", None, "x") / 0
    events = list(log.events())
    assert [(each.seq, each.subject) for each in events] == list(enumerate(subjects, 1))
    assert [each.hash for each in events] == [each.expected_hash() for each in events]
    assert [each.prev for each in events] == [GENESIS.hash, *(each.hash for each in events[:-1])]


def test_what_is_kept_lasts_until_any_change(policy, agent, owner, admin, rule, named_list, budget):
    changes = [
        *(policy, named_list, lambda: rule(("email.at_most", 1)), lambda: budget(1)),
        *(lambda: brakes.pause(admin), lambda: brakes.resume(admin)),
        lambda: Agent.objects.update(tools=[]),
        lambda: owner.groups.add(Group.objects.get(name="reviewer")),
        lambda: type(owner).objects.update(is_active=False),
    ]
    versions = [governed.version(), *((each(), governed.version())[1] for each in changes)]
    assert len(set(versions)) == len(versions)
    for approvals_needed in 2, 3:
        policy(approvals=approvals_needed)
        with governed.as_of_now():
            assert matching.in_force()[0].approvals == approvals_needed
            with CaptureQueriesContext(connection) as again:
                matching.in_force()
        assert not again


@pytest.mark.parametrize("change", ["cancel", "suspend", "policy", "budget"])
def test_a_move_without_locks_yields_to_what_changed_just_before_its_write(
    commits, submitted, agent, admin, rule, policy, budget, monkeypatch, change
):
    def meanwhile():
        try:
            changes[change]()
        finally:
            connections.close_all()

    def moving(*arguments, **details):
        if rows.is_lockless() and not tried:
            with ThreadPoolExecutor(1) as pool:
                tried.append(pool.submit(meanwhile).result(60))
        return record(*arguments, **details)

    rule(("email.at_most", 9))
    request, record, tried = submitted(), log.record, []
    changes = {
        "cancel": lambda: submission.cancel(request.id, agent),
        "suspend": lambda: brakes.suspend(agent, admin),
        "policy": lambda: policy(approvals=2),
        "budget": lambda: budget(0, tools=["email.send_email"], sum=""),
    }
    monkeypatch.setattr(log, "record", moving)
    tasks.prove(request.id)
    state = {"cancel": "cancelled", "suspend": "rejected"}.get(change, "pending")
    assert (tried, Request.objects.get().state, Receipt.objects.count()) == ([None], state, 0)


def test_compacting_the_tallies_keeps_their_sums():
    Tally.objects.bulk_create(Tally(metric="m", label=n % 2, count=2, total=n) for n in range(300))
    counters.compact()
    sums = Tally.objects.order_by("label").values_list("count", "total")
    assert list(sums) == [(300, sum(range(0, 300, 2))), (300, sum(range(1, 300, 2)))]


@pytest.fixture
def statements(api, rule):
    """Takes a new program to its outcome as an agent does, and lists what the database was sent."""
    rule(("email.at_most", 9))

    def of(calls):
        body = {"program": program(*(f'send_email("a{n}@example.com", "")' for n in range(calls)))}
        sent = []

        def keep(execute, sql, *rest):
            sent.extend(sql.split("; "))
            return execute(sql, *rest)

        with CaptureQueriesContext(connection) as logged:
            with connection.execute_wrapper(keep):
                made = api.send("requests", body).json()["id"]
                wait = f"/api/v1/requests/{made}/wait?after=1&until=attention"
                assert api.get(wait, headers={HOLD_HEADER: "offered"}).status_code == 204
                tasks.prove(made)
                with slots.sharing(4):
                    tasks.run(made)
                outcome = api.get(wait, headers={HOLD_HEADER: "offered"}).json()
            # The outcome's COMMIT is logged a second time, though the driver then sends nothing.
            sent += [each["sql"] for each in logged if each["sql"] in ("BEGIN", "COMMIT")][:-1]
        assert (outcome["state"], len(outcome["run"]["calls"])) == ("succeeded", calls)
        return sent

    of(1)  # so that governance is cached
    return of


def test_how_many_statements_a_request_and_a_call_take(commits, statements):
    one, five = statements(1), statements(5)
    most = (45, 4) if rows.on_postgres() else (75, 12)  # SQLite has no statement of several writes
    assert len(one) <= most[0], "\n".join(each[:100] for each in one)
    assert len(five) - len(one) <= 4 * most[1]


def _held(key):
    text = """SELECT count(*) FILTER (WHERE granted), count(*) FILTER (WHERE NOT granted)
              FROM pg_locks
              WHERE locktype = 'advisory' AND (classid::int8 << 32) + objid::int8 = %s"""
    with connection.connection.cursor() as cursor:
        return cursor.execute(text, [key]).fetchone()


def test_only_the_outcome_is_written_with_the_chain_locked(commits, statements):
    under_lock = []

    def watch(execute, sql, *rest):
        if rows.on_postgres() and _held(locks.CHAIN)[0]:
            under_lock.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(watch):
        statements(2)
    outcome = 'UPDATE "approvals_run" SET "outcome" = %s WHERE "approvals_run"."id" = %s; COMMIT'
    assert under_lock == [outcome] * rows.on_postgres()
