"""Triggers by which the database itself refuses to change or delete a record."""

from collections.abc import Iterator
from typing import Any

from django.db import connections

from approvals.models import AuditEvent, Decision, Receipt, Revision

APPEND_ONLY = {model._meta.db_table: model for model in (AuditEvent, Decision, Receipt, Revision)}


def install(using: str, **_: Any) -> None:
    connection = connections[using]
    statements = _postgres if connection.vendor == "postgresql" else _sqlite
    with connection.cursor() as cursor:
        for table in set(APPEND_ONLY).intersection(connection.introspection.table_names(cursor)):
            for statement in statements(table):
                cursor.execute(statement)


def _postgres(table: str) -> Iterator[str]:
    yield """
        CREATE OR REPLACE FUNCTION clauz3_append_only() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            RAISE integrity_constraint_violation USING MESSAGE = TG_TABLE_NAME || ' is append-only';
        END $$
    """
    yield f"""
        CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON {table}
        FOR EACH STATEMENT EXECUTE FUNCTION clauz3_append_only()
    """


def _sqlite(table: str) -> Iterator[str]:
    meta = APPEND_ONLY[table]._meta
    keys = [[field.column] for field in meta.fields if field.unique]
    keys += [list(each.fields) for each in meta.total_unique_constraints]
    clash = " OR ".join(" AND ".join(f"{name} = NEW.{name}" for name in key) for key in keys)
    moments = {
        "update": f"UPDATE ON {table}",
        "delete": f"DELETE ON {table}",
        # INSERT OR REPLACE deletes a row that shares any unique key, without firing that trigger.
        "replace": f"INSERT ON {table} WHEN EXISTS (SELECT 1 FROM {table} WHERE {clash})",
    }
    for name, moment in moments.items():
        yield f"""
            CREATE TRIGGER IF NOT EXISTS {table}_no_{name} BEFORE {moment}
            BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END
        """
