"""What the database does by itself. It is installed after every migration.

- It refuses to change or delete a record. The one change allowed is to erase an event's content.
- It gives governance a new version whenever a part of it changes: see `approvals.base.governed`.
- On Postgres, it appends a transaction's events to the audit chain as that commits.
"""

from collections.abc import Iterator
from typing import Any

from django.contrib.auth.models import Group, User
from django.db import connections

from approvals import models
from approvals.base.sql import locks
from approvals.base.sql.queries import CHANNEL, UNANNOUNCED, UNSEALED
from approvals.models import AuditEvent, Decision, Receipt, Revision
from records.audit import GENESIS

APPEND_ONLY = {model._meta.db_table: model for model in (AuditEvent, Decision, Receipt, Revision)}
_GOVERNED = {
    model._meta.db_table: "UPDATE OF is_active, is_superuser" if model is User else "UPDATE"
    for model in (
        *(models.Rule, models.NamedList, models.Budget, models.Policy, models.Route),
        *(models.Pause, models.Agent, User, Group, User.groups.through),
    )
}

# The lock is taken inside the commit, so no client's delay or network is ever waited for under it.
# The fields of `hashed` are in the order of their names, which makes its JSON that of RFC 8785.
_SEALING = f"""
    CREATE UNLOGGED TABLE IF NOT EXISTS {UNSEALED} (
        LIKE approvals_auditevent,
        transaction xid8 DEFAULT pg_current_xact_id(),
        place bigserial,
        PRIMARY KEY (transaction, place)
    );
    CREATE OR REPLACE FUNCTION clauz3_seal(OUT last_seq bigint, OUT last_hash text)
    LANGUAGE plpgsql AS $$
    DECLARE e {UNSEALED};
    BEGIN
        PERFORM pg_advisory_xact_lock({locks.CHAIN});
        SELECT seq, hash INTO last_seq, last_hash FROM approvals_auditevent
        ORDER BY seq DESC LIMIT 1;
        last_seq := coalesce(last_seq, {GENESIS.seq});
        last_hash := coalesce(last_hash, '{GENESIS.hash}');
        FOR e IN
            WITH ours AS (
                DELETE FROM {UNSEALED} WHERE transaction = pg_current_xact_id() RETURNING *
            ) SELECT * FROM ours ORDER BY place
        LOOP
            INSERT INTO approvals_auditevent
                (actor, at, content_hash, kind, prev, seq, subject, v, content, hash)
            SELECT hashed.*, e.content,
                'sha256:' || encode(sha256(convert_to(row_to_json(hashed)::text, 'UTF8')), 'hex')
            FROM (
                SELECT e.actor, e.at, e.content_hash, e.kind,
                    last_hash AS prev, last_seq + 1 AS seq, e.subject, e.v
            ) AS hashed
            RETURNING seq, hash INTO last_seq, last_hash;
            IF e.kind NOT IN {UNANNOUNCED} THEN
                PERFORM pg_notify('{CHANNEL}', e.kind || ' ' || e.subject);
            END IF;
        END LOOP;
    END $$;
    CREATE OR REPLACE FUNCTION clauz3_seal_at_commit() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        PERFORM clauz3_seal();
        RETURN NULL;
    END $$;
    DROP TRIGGER IF EXISTS clauz3_sealing ON {UNSEALED};
    CREATE CONSTRAINT TRIGGER clauz3_sealing AFTER INSERT ON {UNSEALED}
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION clauz3_seal_at_commit()
"""

# A function, because only there can a statement wait for a lock and then see what committed.
_GOVERNING = f"""
    CREATE OR REPLACE FUNCTION clauz3_hold_governance() RETURNS text LANGUAGE plpgsql AS $$
    BEGIN
        PERFORM pg_advisory_xact_lock_shared({locks.GOVERNANCE});
        RETURN (SELECT version FROM clauz3_governance);
    END $$;
    CREATE OR REPLACE FUNCTION clauz3_change_governance() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        PERFORM pg_advisory_xact_lock({locks.GOVERNANCE});
        UPDATE clauz3_governance SET version = gen_random_uuid();
        RETURN NULL;
    END $$
"""


def install(using: str, **_: Any) -> None:
    connection = connections[using]
    postgres = connection.vendor == "postgresql"
    with connection.cursor() as cursor:
        tables = set(connection.introspection.table_names(cursor))
        statements = list(_governance(tables, postgres))
        for table in tables.intersection(APPEND_ONLY):
            statements += (_postgres if postgres else _sqlite)(table)
        if postgres and AuditEvent._meta.db_table in tables:
            statements.append(_SEALING)
        for statement in statements:
            cursor.execute(statement)


def _governance(tables: set[str], postgres: bool) -> Iterator[str]:
    """A version is random, so that none comes back after a rollback or a restore."""
    yield "CREATE TABLE IF NOT EXISTS clauz3_governance (id int PRIMARY KEY, version text NOT NULL)"
    yield "INSERT INTO clauz3_governance VALUES (1, '') ON CONFLICT DO NOTHING"
    new = "gen_random_uuid()" if postgres else "hex(randomblob(16))"
    yield (renew := f"UPDATE clauz3_governance SET version = {new}")
    if postgres:
        yield _GOVERNING
    for table in tables.intersection(_GOVERNED):
        changes = "INSERT", _GOVERNED[table], "DELETE"
        if postgres:
            yield f"""
                CREATE OR REPLACE TRIGGER governed AFTER {" OR ".join(changes)} OR TRUNCATE
                ON {table} FOR EACH STATEMENT EXECUTE FUNCTION clauz3_change_governance()
            """
        for change in () if postgres else changes:
            yield f"""
                CREATE TRIGGER IF NOT EXISTS {table}_governed_{change.split()[0].lower()}
                AFTER {change} ON {table} BEGIN {renew}; END
            """


def _postgres(table: str) -> Iterator[str]:
    yield """
        CREATE OR REPLACE FUNCTION clauz3_append_only() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            RAISE integrity_constraint_violation USING MESSAGE = TG_TABLE_NAME || ' is append-only';
        END $$
    """
    refuse = "EXECUTE FUNCTION clauz3_append_only()"
    yield f"""
        CREATE OR REPLACE TRIGGER append_only BEFORE {_update(table)} OR DELETE OR TRUNCATE
        ON {table} FOR EACH STATEMENT {refuse}
    """
    if APPEND_ONLY[table] is AuditEvent:
        yield f"""
            CREATE OR REPLACE TRIGGER erase_only BEFORE UPDATE ON {table}
            FOR EACH ROW WHEN (NEW.content IS NOT NULL) {refuse}
        """


def _update(table: str) -> str:
    if APPEND_ONLY[table] is not AuditEvent:
        return "UPDATE"
    fixed = (field.column for field in AuditEvent._meta.fields if field.name != "content")
    return "UPDATE OF " + ", ".join(f'"{column}"' for column in fixed)


def _sqlite(table: str) -> Iterator[str]:
    meta = APPEND_ONLY[table]._meta
    keys = [[field.column] for field in meta.fields if field.unique]
    keys += [list(each.fields) for each in meta.total_unique_constraints]
    clash = " OR ".join(" AND ".join(f"{name} = NEW.{name}" for name in key) for key in keys)
    moments = {
        "update": f"{_update(table)} ON {table}",
        "delete": f"DELETE ON {table}",
        # INSERT OR REPLACE deletes a clashing row without firing the delete trigger.
        "replace": f"INSERT ON {table} WHEN EXISTS (SELECT 1 FROM {table} WHERE {clash})",
    }
    if APPEND_ONLY[table] is AuditEvent:
        moments["rewrite"] = f"UPDATE ON {table} WHEN NEW.content IS NOT NULL"
    for name, moment in moments.items():
        yield f"""
            CREATE TRIGGER IF NOT EXISTS {table}_no_{name} BEFORE {moment}
            BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END
        """
