"""Reads tools' answers off the solver's example of a failure."""

from collections.abc import Iterator
from datetime import UTC, date, datetime
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any

from clauz3._types.rows import is_schema
from prover.check.analysis import Analysis
from prover.logic import text
from prover.logic.solver import Query
from prover.logic.terms import FALSE, Term, any_of
from prover.python import heap, opaque
from prover.python.accessors import as_record, as_seq, is_untyped, site_of, type_of
from prover.python.containers import DICTS
from prover.python.values import Choice, Ref, Sym, Tag, Value
from prover.search.refuting.replay import FAILURE, Script

_LONGEST = 100_000


def example(analysis: Analysis) -> tuple[Script, list[Any]] | None:
    """A script, and other values from the example that may be worth trying in it."""
    calls = analysis.claims.calls
    calls = [call for call in calls if call.tool.returns.name != "None" or call.failed is not FALSE]
    failure = any_of(each.failure for each in analysis.obligations)
    with analysis.solver.query(failure, depth=1) as query:
        for call in calls:
            query.facts.mention(call.path.term)
        for value in (*analysis.run.inputs.values(), *(call.answer for call in calls)):
            for term in _terms(value):
                query.facts.mention(term)
        if not query.possible():
            return None
        script = Script({name: _read(query, value) for name, value in analysis.run.inputs.items()})
        for call in calls:
            if query.value(call.path.term):
                script.answers[call.tool.name].append(
                    FAILURE if query.value(call.failed) else _read(query, call.answer)
                )
        symbols = [term for term in query.facts.terms if term.op == "apply"]
        texts = [
            _spell(query, term) for term in symbols if term.sort is str and text.is_opaque(term)
        ][:40]
        return script, texts + [query.value(term) for term in symbols if term.sort is int][:40]


def _items(value: Value) -> list[Value]:
    if heap.identity(value) is not None:
        return []
    contents = value.contents[0] if type(value) is Ref else as_record(value).fields[1]
    return as_seq(contents).plain or []


def _terms(value: Value) -> Iterator[Term]:
    if type(value) is Sym:
        yield value.term
    elif type(value) is Choice:
        yield from (term for _, option in value.options for term in _terms(option))
    elif site_of(value) or is_schema(type_of(value)) or opaque.is_opaque(value):
        for part in _items(value) if site_of(value) else as_record(value).fields:
            yield from _terms(part)


def _read(query: Query, value: Value) -> Any:
    kind = type_of(value)
    if type(value) is Choice:
        return _read(query, next((o for g, o in value.options if query.value(g)), None))
    if opaque.is_opaque(value):
        return _opaque(kind, [query.value(each) for each in opaque.parts(value)])
    if isinstance(value, str | int | Enum):
        return value
    if type(value) is Sym and not is_untyped(value):
        found = _spell(query, value.term) if kind is str else query.value(value.term)
        return float(found) if isinstance(found, Fraction) else found
    if is_schema(kind):
        fields = zip(kind.__fields__, as_record(value).fields, strict=True)
        return kind(**{name: _read(query, field) for name, field in fields})
    if kind is list:
        return [_read(query, item) for item in _items(value)]
    return {} if kind in DICTS else None


def _opaque(kind: Tag, parts: list[Any]) -> Any:
    if kind is Decimal:
        return Decimal(parts[0].numerator) / parts[0].denominator
    if kind is date:
        return date.fromordinal(min(max(parts[0], 1), opaque.LAST_DAY))
    clock = min(max(parts[1], opaque.DAY), (opaque.LAST_DAY - 2) * opaque.DAY)
    return (datetime.min + clock * opaque.MICROSECOND).replace(tzinfo=UTC if parts[0] else None)


def _spell(query: Query, term: Term) -> str:
    """A string that passes the tests that the example says it does, and differs from others."""
    identity = query.value(term)
    if isinstance(identity, str):
        return identity
    tests = query.facts.tests.get(term, [])
    passed = [test for test in tests if test is not text.LENGTH and query.value(test(term))]
    start, end = (
        max((t.pattern for t in passed if t.name == edge), key=len, default="")
        for edge in ("starts", "ends")
    )
    middle = chr(ord("a") + identity % 26)
    for pattern in sorted((t.pattern for t in passed if t.name == "has"), key=len, reverse=True):
        if pattern not in start + middle + end:
            middle += pattern + "x"
    size = min(query.value(text.length(term)), _LONGEST) if text.LENGTH in tests else 0
    return start + middle.ljust(size - len(start + end), "x") + end
