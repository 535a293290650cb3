"""The queries that every request runs, and that are more than a look-up by fields."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.conf import settings
from django.db import connection
from django.db.models import Model

from approvals.base.sql import rows
from approvals.base.sql.rows import Write, fetch, on_postgres, plain
from approvals.models import Call, Check, Job, Request, Run, State
from approvals.models.requests import OPEN
from records.audit import GENESIS, Event, Head

CHANNEL = "clauz3_audit"  # on Postgres, each event's kind and subject are announced here
UNANNOUNCED = ("call.started", "call.finished")  # They are many, and never end a wait.
UNSEALED = "clauz3_unsealed"  # on Postgres, where an event waits for its commit
_VERSION = "(SELECT version FROM clauz3_governance)"


# The audit chain


def head() -> Head:
    last = fetch("SELECT seq, hash FROM approvals_auditevent ORDER BY seq DESC LIMIT 1")
    return Head(*last[0]) if last else GENESIS


def events_after(seq: int, most: int) -> list[tuple[int, str, str]]:
    text = "SELECT seq, kind, subject FROM approvals_auditevent WHERE seq > %s ORDER BY seq"
    return fetch(f"{text} LIMIT %s", seq, most)


def add_event(event: Event, table: str = "approvals_auditevent") -> Write:
    fields = vars(event)
    return rows.insert_into(table, list(fields), list(fields.values()))


def seal() -> Head:
    """Append this transaction's events now, and not at its commit. The chain stays locked."""
    return Head(*fetch("SELECT * FROM clauz3_seal()")[0]) if on_postgres() else head()


def can_listen() -> bool:
    database: Any = connection
    return on_postgres() and database.has_own_session()


def announcements(quiet_seconds: float) -> Iterator[Sequence[str]]:
    """If we `can_listen`, each new event's kind and subject. The first is empty: we have begun."""
    rows.execute(f"LISTEN {CHANNEL}")
    yield ()
    while True:
        for notice in connection.connection.notifies(timeout=quiet_seconds):
            yield notice.payload.split(" ", 1)
        fetch("SELECT 1")  # which raises if the connection has died


# Governance: see approvals.base.governed


def governance_version(hold: bool = False) -> str:
    return str(fetch(f"SELECT {_held_version() if hold else _VERSION}")[0][0])


def if_governance_is(version: str, change: Write) -> Write:
    """It then holds governance, as `governance_version` can."""
    return change.only_if(f"{_held_version()} = %s", version)


def _held_version() -> str:
    return "clauz3_hold_governance()" if on_postgres() else _VERSION


def last_change_to_a_route() -> int | None:
    found: int | None = fetch("SELECT max(id) FROM approvals_revision WHERE kind = 'route'")[0][0]
    return found


# Agents


def load_of(agent_id: int, since: datetime, but: str) -> tuple[int, int]:
    """How many requests it has made since then, and how many it has open, `but` for that one."""
    count = "SELECT count(*) FROM approvals_request WHERE agent_id = %s"
    listed = ", ".join(f"'{each}'" for each in OPEN)  # in the text, so that their index is used
    text = f"SELECT ({count} AND created_at > %s), ({count} AND id <> %s AND state IN ({listed}))"
    [(recent, still_open)] = fetch(text, agent_id, plain(since), agent_id, but)
    return recent, still_open


def grants_for(request: Request) -> list[str]:
    """The ids of all that its agent was ever granted for this very source, oldest first."""
    text = (
        "SELECT id FROM approvals_request "
        "WHERE agent_id = %s AND granted_at IS NOT NULL AND program = %s ORDER BY granted_at, id"
    )
    return [pk for [pk] in fetch(text, request.agent_id, request.program)]


def calls_cut_short(
    runs: Collection[int], first: int, last: int, keep: int
) -> Iterator[tuple[Call, tuple[str, int], tuple[str, int]]]:
    """Those with these numbers, in order, with the start and size of their arguments and answers.

    The call itself would load those whole, if it were asked for them.
    """
    size, long = "octet_length" if on_postgres() else "length", ("arguments", "answer")
    starts = ", ".join(f"substr({name}, 1, {keep:d}), {size}({name})" for name in long)
    text = (
        f"SELECT {starts}, {rows.columns(Call, but=long)} FROM approvals_call "
        f"WHERE run_id IN ({', '.join(['%s'] * len(runs))}) AND number BETWEEN %s AND %s "
        "ORDER BY run_id, number"
    )
    found = fetch(text, *runs, first, last)
    return ((rows.as_model(Call, row[4:], but=long), row[:2], row[2:4]) for row in found)


# Django's cache


def clear_expired(now: datetime) -> None:
    """Django deletes an entry only when it is read again, or when the table is full."""
    table = settings.CACHES["default"]["LOCATION"]
    rows.execute(f"DELETE FROM {table} WHERE expires < %s", plain(now))


# Work


class Waiting(NamedTuple):
    table: str
    pk: str
    agent: int | None  # None for what people asked for
    route: str
    governance: str  # its version, read at the same time


def waiting(
    state: str, jobs: Sequence[type[Job]], now: datetime, table: str, pk: str
) -> list[Waiting]:
    """What a worker could take now, oldest first. Of requests, one for each agent and route.

    That is the oldest, unless the one with this `table` and `pk` is among them. Only that one
    is listed if it has been tried before, so that attempts are as far apart as sweeps.
    """

    def own(model: type[Model]) -> str:
        return pk if model._meta.db_table == table else ""

    may_start = "NOT held AND NOT EXISTS (SELECT 1 FROM approvals_pause)"
    parts = [
        f"""
        SELECT 'approvals_request', id, agent_id, route, created_at FROM (
            SELECT id, agent_id, route, created_at, row_number() OVER (
                PARTITION BY agent_id, route ORDER BY id = %s DESC, created_at
            ) AS place
            FROM approvals_request
            WHERE state = '{State(state)}' AND (claimed_until IS NULL OR claimed_until <= %s)
            AND (attempts = 0 OR id = %s) AND {may_start if state == State.APPROVED else "true"}
        ) AS line WHERE place = 1"""
    ]
    values = [own(Request), plain(now), own(Request)]
    for job in jobs:
        name, agent = job._meta.db_table, "agent_id" if job is Check else "NULL"
        parts.append(
            f"SELECT '{name}', CAST(id AS text), {agent}, '', created_at FROM {name} "
            "WHERE finished_at IS NULL AND due_at <= %s AND (attempts = 0 OR CAST(id AS text) = %s)"
        )
        values += [plain(now), own(job)]
    text = f"SELECT *, {_VERSION} FROM ({' UNION ALL '.join(parts)}) AS work ORDER BY created_at"
    return [Waiting._make((*row[:4], row[5])) for row in fetch(text, *values)]


def lease(
    model: type[Model], column: str, now: datetime, until: datetime, equal: Mapping[str, Any]
) -> Write:
    """Count an attempt and take the lease, unless another worker has it. Commit it alone."""
    how = f"attempts = attempts + 1, {column} = %s"
    taking = rows.changing(model, how, [plain(until)], dict(equal))
    if on_postgres():  # It need not reach the disk before the first write that rests on it does.
        taking = taking.only_if("set_config('synchronous_commit', 'off', true) = 'off'")
    return taking.only_if(f"({column} IS NULL OR {column} <= %s)", now)


def renew_for_a_call(run: Run, now: datetime, until: datetime, governance: str) -> Write:
    """It changes nothing if the lease has lapsed, the run is stopped or governance has changed."""
    renewal = rows.update(Run, {"lease_until": until}, pk=run.pk, finished_at=None, stopped_by=None)
    return if_governance_is(governance, renewal.only_if("lease_until > %s", now))


def renew_for_a_result(run: Run, now: datetime, until: datetime) -> Write:
    """It finds any run that has not ended, but does not revive a lease that has lapsed."""
    how = "lease_until = CASE WHEN lease_until > %s THEN %s ELSE lease_until END"
    return rows.changing(Run, how, [plain(now), plain(until)], {"pk": run.pk, "finished_at": None})
