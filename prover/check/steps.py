"""The calls that an accepted program makes, in order, with all that is known of their arguments.

A step is `{tool, line, when, arguments}`. `when` is `once` if every run that finishes makes the
call, `maybe` if a run makes it once or not at all, and `repeated` in a loop. No run makes a call
that is not a step.

An argument is in its wire form, and any part of it may be one of these instead:

    {"$pieces": [...]}   text that is these pieces, joined
    {"$either": [...]}   one of these
    {"$answer": {...}}   what an earlier `step` answered. `part` is `whole`, `count`, or `item` for
                         something within it, whose `rows` class and `field` may be known
    {"$gap": kind}       some `text`, `number`, `date` or `value`, of which no more is known

As a piece of text, a value is written out in some format.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Any

from clauz3._types import wire
from clauz3._types.rows import is_schema
from prover.check.claims import Claims
from prover.diagnostics import TooHard
from prover.logic import text
from prover.logic.terms import Function, Term, conjuncts, leaves
from prover.python import dicts, heap, opaque, strings
from prover.python.accessors import (
    as_record,
    fields_of,
    first_of,
    options,
    real_type,
    samples,
    second_of,
    site_of,
    type_of,
)
from prover.python.containers import contents
from prover.python.machine import Machine
from prover.python.native import NotKnown, native
from prover.python.values import Choice, Record, Ref, Seq, Sym, Value

Json = Any
_MOST_STEPS = 500
_MOST_CHARACTERS = 300_000  # of JSON, in all
_MOST_OPTIONS = 6
_MOST_PARTS = 20_000  # that are looked at, in all
_DEEPEST = 8
_EVERY_CONJUNCT = 10_000
_KINDS: dict[object, str] = {
    str: "text",
    date: "date",
    **dict.fromkeys((int, float, Decimal), "number"),
}
_UNTYPED_AS = (heap.TEXT, heap.WHOLE, heap.REAL, heap.SHOWN)  # the last argument, as another type


def report(claims: Claims, worst_case: list[dict[str, Any]]) -> list[dict[str, Any]] | None:
    """None if there is too much to list."""
    never = {each["tool"] for each in worst_case if each["calls"] == 0}
    calls = [call for call in claims.calls if call.tool.id not in never]
    if len(calls) > _MOST_STEPS:
        return None
    at_the_end = set(conjuncts(claims.run.finishes, _EVERY_CONJUNCT))
    outlines, steps, room = _Outlines(claims.m), list[dict[str, Any]](), _MOST_CHARACTERS
    with suppress(TooHard):
        for number, call in enumerate(calls):
            is_certain = _follows(call.path.term, at_the_end)
            steps.append(
                {
                    "tool": call.tool.id,
                    "line": call.line,
                    "when": "repeated" if call.loops else "once" if is_certain else "maybe",
                    "arguments": {n: outlines.of(call.arguments[n]) for n in call.tool.parameters},
                }
            )
            if (room := room - len(wire.dumps(steps[-1]))) < 0:
                return None
            outlines.answers.update(_symbols_in(call.answer, {"step": number, "part": "whole"}))
        return steps
    return None


def _follows(condition: Term, known: set[Term]) -> bool:
    if condition in known or (condition.op == "const" and condition.data):
        return True
    return condition.op == "and" and all(_follows(each, known) for each in condition.args)


def _symbols_in(answer: Value, place: dict[str, Any]) -> Iterator[tuple[Function, Json]]:
    """The symbols that were made to stand for an answer, and which part of it each one is."""
    for _, option in options(answer):
        if (term := heap.identity(option)) is not None or (term := _term_of(option)) is not None:
            if term.op == "apply":
                yield term.data, place
        elif is_schema(type_of(option)):
            within, rows = {"step": place["step"], "part": "item"}, real_type(option)
            if rows.__module__.startswith("tools."):  # or else the agent chose its name
                within["rows"] = rows.__name__
            for name, field in zip(fields_of(option), as_record(option).fields, strict=True):
                yield from _symbols_in(field, within | {"field": name})
        elif site_of(option) and type_of(option) is list:
            # As it was answered. The store has what the program has made of it since.
            first = option.contents[0] if type(option) is Ref else as_record(option).fields[1]
            assert type(first) is Seq
            if place["part"] == "whole" and first.length.op == "apply":
                yield first.length.data, place | {"part": "count"}
            for item in samples(first):
                yield from _symbols_in(item, {"step": place["step"], "part": "item"})


def _term_of(value: Value) -> Term | None:
    """The one term that tells this value from every other, if it is not known."""
    handle = value.fields[0] if type(value) is Record and opaque.is_opaque(value) else value
    return handle.term if type(handle) is Sym else None


class _Outlines:
    def __init__(self, m: Machine) -> None:
        self.m, self.parts = m, 0
        self.answers: dict[Function, Mapping[str, Any]] = {}

    def of(self, value: Value, depth: int = 0) -> Json:
        with suppress(NotKnown, TypeError, ValueError):
            return wire.encode(native(self.m, value, as_data=True))
        kind = type_of(value)
        gap = _gap(kind)
        if depth > _DEEPEST:
            return gap
        if type(value) is Choice:
            return _either([self.of(each, depth + 1) for _, each in value.options], gap)
        if type(value) is Sym:
            return self._term(value.term, depth)
        if (handle := _term_of(value)) is not None:
            return _either([self._answer(each) or gap for each in leaves(handle)], gap)
        if not site_of(value) or heap.identity(value) is not None:
            return gap
        if kind is list and (items := contents(self.m, value).plain) is not None:
            return [self.of(each, depth + 1) for each in items]
        if kind is dict and (pairs := dicts.items(self.m, value).plain) is not None:
            keys = [first_of(each) for each in pairs]
            if all(type(key) is str and type(wire.encode(key)) is str for key in keys):
                found = {str(first_of(p)): self.of(second_of(p), depth + 1) for p in pairs}
                return gap if any(key.startswith("$") for key in found) else found
        return gap

    def _term(self, term: Term, depth: int) -> Json:
        self.parts += 1
        if self.parts > _MOST_PARTS:
            raise TooHard("its calls are too large to list")
        gap = _gap(term.sort)
        if term.op == "const" and term.sort in (str, int, bool):
            return wire.encode(term.data)
        if depth > _DEEPEST:
            return gap
        if term.op == "ite":
            if len(sides := leaves(term)) > _MOST_OPTIONS:
                return gap
            return _either([self._term(each, depth + 1) for each in sides], gap)
        if term.data is text.JOINED:
            return _joined([self._term(each, depth + 1) for each in term.args])
        if (value := self.m.written_from.get(term)) is not None:
            return {"$pieces": [self.of(value, depth + 1)]}
        if (whole := strings.number_spelt(term)) is not None:
            return {"$pieces": [self._term(whole, depth + 1)]}
        return self._answer(term) or gap

    def _answer(self, term: Term) -> Json:
        """None unless the term is plainly an answer, or a part of one that nothing has changed."""
        if term.op != "apply":
            return None
        if term.data in self.answers:
            return {"$answer": self.answers[term.data]}
        if term.data in _UNTYPED_AS:
            is_untouched = all(map(heap.is_first_state, term.args[:-1]))
            return self._answer(term.args[-1]) if is_untouched else None
        if (term.data is heap.CHILD or heap.is_item(term)) and heap.is_first_state(term.args[0]):
            _, whole, key = term.args
            if outer := self._answer(whole):
                is_named = term.data is heap.CHILD and key.op == "const" and key.data.isprintable()
                place = {"step": outer["$answer"]["step"], "part": "item"}
                return {"$answer": place | ({"field": key.data} if is_named else {})}
        return None


def _gap(kind: object) -> Json:
    return {"$gap": _KINDS.get(kind, "value")}


def _joined(pieces: list[Json]) -> Json:
    """Pieces that say nothing, such as "a line break, or nothing, or some text", become one gap."""
    plain = [_gap(str) if type(each) is dict and _says_nothing(each) else each for each in pieces]
    before = [None, *plain]
    kept = [each for at, each in enumerate(plain) if not each == before[at] == _gap(str)]
    return {"$pieces": kept}


def _says_nothing(outline: Json) -> bool:
    match outline:
        case {"$either": parts} | {"$pieces": parts}:
            return all(map(_says_nothing, parts))
    return not outline.strip() if type(outline) is str else bool(outline == _gap(str))


def _either(outlines: list[Json], otherwise: Json) -> Json:
    distinct = list({wire.dumps(each): each for each in outlines}.values())
    if len(distinct) == 1:
        return distinct[0]
    return {"$either": distinct} if len(distinct) <= _MOST_OPTIONS else otherwise
