"""Reads and writes models' rows, and sends several writes to Postgres as one statement."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import Choices, Field, Model

from approvals.models.fields import ExactJSONField

M = TypeVar("M", bound=Model)


class Write(NamedTuple):
    """An INSERT or an UPDATE. Its text ends in a condition, so that another can be added."""

    text: str
    values: Sequence[Any]
    keyless: Model | None = None  # a new row, to be given the key that the database chooses

    def only_if(self, condition: str, *values: Any) -> "Write":
        more = [*self.values, *map(plain, values)]
        return self._replace(text=f"{self.text} AND {condition}", values=more)


class NeedsLocks(Exception):
    """What was tried `without_locks` must be done again with them."""


_lockless = ContextVar("lockless", default=False)


@contextmanager
def without_locks() -> Iterator[None]:
    """In this block, to ask for a lock raises `NeedsLocks`."""
    token = _lockless.set(True)
    try:
        yield
    finally:
        _lockless.reset(token)


def is_lockless() -> bool:
    return _lockless.get()


@cache
def on_postgres() -> bool:
    return connection.vendor == "postgresql"


def fetch(text: str, *values: Any) -> list[tuple[Any, ...]]:
    """Run one statement that gives rows."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    if on_postgres():
        return list(database.fetch(text, values))
    with database.cursor() as cursor:
        cursor.execute(text, values)
        return list(cursor.fetchall())


def execute(text: str, *values: Any) -> None:
    with connection.cursor() as cursor:
        cursor.execute(text, values)


def plain(value: Any) -> Any:
    """A value as the database takes it. SQLite keeps a time as text."""
    if isinstance(value, Choices):
        return value.value
    as_text = isinstance(value, datetime) and not on_postgres()
    return connection.ops.adapt_datetimefield_value(value) if as_text else value


def load(model: type[M], *related: str, locking: bool = False, **equal: Any) -> list[M]:
    """The rows whose fields have these values, in no order. A lock lasts until the commit.

    `related` is as for `select_related`, except that `a` must be named before `a__b`.
    """
    if locking and is_lockless():
        raise NeedsLocks
    condition, values = _matching(model, equal)
    lock = " FOR NO KEY UPDATE" if locking and on_postgres() else ""
    select, joins = _selecting(model, related)
    found = []
    for row in fetch(f"{select} WHERE {condition}{lock}", *values):
        made: dict[str, Any] = {"": as_model(model, row)}
        for path, field, start in joins:
            owner = made[path.rpartition("__")[0]]
            made[path] = other = as_model(field.related_model, row[start:])
            field.set_cached_value(owner, other)
            if other and field.one_to_one:
                field.remote_field.set_cached_value(other, owner)
        found.append(made[""])
    return found


def one(model: type[M], *related: str, locking: bool = False, **equal: Any) -> M:
    for row in load(model, *related, locking=locking, **equal):
        return row
    raise model.DoesNotExist(f"There is no such {model._meta.verbose_name}.")  # type: ignore[attr-defined]


def returning(model: type[M], change: Write) -> list[M]:
    """Make one write, and return the rows as it left them."""
    with all_or_nothing():
        changed = fetch(f"{change.text} RETURNING {columns(model)}", *change.values)
    return [as_model(model, row) for row in changed]


def insert(row: Model) -> Write:
    fields = [f for f in row._meta.concrete_fields if not (f.primary_key and row.pk is None)]
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    values = _prepared((field, getattr(row, field.attname)) for field in fields)
    change = insert_into(row._meta.db_table, [str(field.column) for field in fields], values)
    return change._replace(keyless=row if row.pk is None else None)


def insert_into(table: str, names: Sequence[str], values: Sequence[Any]) -> Write:
    listed, gaps = '", "'.join(names), ", ".join(["%s"] * len(names))
    return Write(f'INSERT INTO "{table}" ("{listed}") SELECT {gaps} WHERE true', values)


def save(row: Model, names: Iterable[str]) -> Write:
    """Store these fields of a row that exists."""
    fields = (_field(type(row), name) for name in names)
    return update(type(row), {f.name: getattr(row, f.attname) for f in fields}, pk=row.pk)


def update(model: type[Model], changes: dict[str, Any], **equal: Any) -> Write:
    pairs = [(_field(model, name), value) for name, value in changes.items()]
    settings = ", ".join(f'"{field.column}" = %s' for field, _ in pairs)
    return changing(model, settings, _prepared(pairs), equal)


def changing(model: type[Model], how: str, values: Sequence[Any], equal: dict[str, Any]) -> Write:
    condition, more = _matching(model, equal)
    return Write(f"UPDATE {_table(model)} SET {how} WHERE {condition}", [*values, *more])


def write(first: Write, *rest: Write) -> bool:
    """Make the first write and, only if that changes a row, the rest. Returns whether it did.

    It is all or nothing, in a transaction or not. No two of them may write to one row, and none
    may need to see what another has written.
    """
    changes = (first, *rest)
    if on_postgres():
        steps = [f"w0 AS ({first.text} {_giving(first)})"]
        for number, each in enumerate(rest, 1):
            steps.append(f"w{number} AS ({each.text} AND EXISTS (TABLE w0) {_giving(each)})")
        given = ", ".join(f"(TABLE w{number} LIMIT 1)" for number in range(len(changes)))
        values = (value for each in changes for value in each.values)
        [keys] = fetch(f"WITH {', '.join(steps)} SELECT ARRAY[{given}]", *values)[0]
    else:
        with all_or_nothing():
            keys = [_write_alone(first)]
            keys += [keys[0] and _write_alone(each) for each in rest]
    for each, key in zip(changes, keys, strict=True):
        if each.keyless:
            each.keyless.pk = key
    return keys[0] is not None


def _giving(change: Write) -> str:
    return "RETURNING id" if change.keyless else "RETURNING 1"


def _write_alone(change: Write) -> int | None:
    return next((key for [key] in fetch(f"{change.text} {_giving(change)}", *change.values)), None)


def write_and_commit(last: Write) -> None:
    """End the transaction in the same round trip, unless it is nested in another.

    Nothing more may be written before the `atomic` block ends.
    """
    outermost = on_postgres() and len(connection.atomic_blocks) == 1
    execute(last.text + "; COMMIT" * outermost, *last.values)


def all_or_nothing() -> transaction.Atomic | nullcontext[None]:
    """On SQLite, a transaction for what on Postgres is a single statement."""
    return nullcontext() if on_postgres() else transaction.atomic(savepoint=False)


def _matching(model: type[Model], equal: dict[str, Any]) -> tuple[str, list[Any]]:
    pairs = [(_field(model, name), value) for name, value in equal.items()]
    tests = (f"{_column(field)} {'IS NULL' if v is None else '= %s'}" for field, v in pairs)
    return " AND ".join(tests), _prepared(pair for pair in pairs if pair[1] is not None)


def _prepared(pairs: Iterable[tuple["Field[Any, Any]", Any]]) -> list[Any]:
    """The ORM's own preparing is slow. Our models need it only for JSON and for times."""
    return [f.get_prep_value(v) if isinstance(f, ExactJSONField) else plain(v) for f, v in pairs]


def as_model(model: type[Model], row: Sequence[Any], but: tuple[str, ...] = ()) -> Any:
    """From a row that starts with its `columns`. None where a join found nothing."""
    if row[0] is None:  # its key
        return None
    names, converters = _reading(model, but)
    values = [*row[: len(names)]]
    for index, convert, column in converters:
        values[index] = convert(values[index], column, connection)
    return model.from_db(DEFAULT_DB_ALIAS, names, values)


@cache
def _selecting(model: type[Model], related: tuple[str, ...]) -> tuple[str, list[Any]]:
    """The start of the query, and for each join its path, its field and its first column."""
    models, tables, joins = {"": model}, _table(model), []
    for path in related:
        owner, _, name = path.rpartition("__")
        field: Any = models[owner]._meta.get_field(name)
        joins.append((path, field, sum(len(e._meta.concrete_fields) for e in models.values())))
        key = field if field.concrete else field.field
        models[path] = field.related_model
        tables += (
            f" LEFT JOIN {_table(models[path])} ON {_column(key)} = {_column(key.target_field)}"
        )
    return f"SELECT {', '.join(map(columns, models.values()))} FROM {tables}", joins


@cache
def _reading(model: type[Model], but: tuple[str, ...]) -> tuple[list[str], list[Any]]:
    """Its fields' names, and what the ORM would do to each value, such as parse its JSON."""
    fields = [each for each in model._meta.concrete_fields if each.name not in but]
    converters = [
        (index, convert, each)
        for index, each in enumerate(field.get_col(model._meta.db_table) for field in fields)
        for convert in connection.ops.get_db_converters(each) + each.get_db_converters(connection)
    ]
    return [each.attname for each in fields], converters


@cache
def _field(model: type[Model], name: str) -> "Field[Any, Any]":
    field = model._meta.pk if name == "pk" else model._meta.get_field(name)
    assert isinstance(field, Field)
    return field


@cache
def columns(model: type[Model], but: tuple[str, ...] = ()) -> str:
    return ", ".join(_column(each) for each in model._meta.concrete_fields if each.name not in but)


@cache
def _column(field: "Field[Any, Any]") -> str:
    return f'{_table(field.model)}."{field.column}"'


def _table(model: type[Model]) -> str:
    return f'"{model._meta.db_table}"'
