"""Triggers by which the database itself refuses to change or delete a record.

The one change that they allow is to erase an audit event's content.
"""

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
