"""Contracts for any tool: `@clauz3.guarantee(calls.at_most(send_email, 3))`.

A program passes the tool itself, and a rule gives its id. An argument is named as `"amount"`,
as `"body.state"` for a part of it, or as `"to[]"` for each of its items.
"""

from dataclasses import replace
from decimal import Decimal

from clauz3._types import selectors
from clauz3.spec import (
    CHANGING,
    ContractSpec,
    NeverFlows,
    Pairing,
    Relation,
    Sink,
    TakenFrom,
    ToolId,
    contract,
    effect,
)

__all__ = [
    "at_most",
    "between",
    "distinct",
    "ends_with",
    "never",
    "never_flows",
    "only",
    "read_only",
    "starts_with",
    "taken_from",
    "total_at_most",
]


def _given(tool: ToolId, arg: str, needs: str | None = None) -> Relation:
    """One fact for each value that a call gives as this argument."""
    if not (selector := selectors.parse(arg)):
        raise TypeError("name an argument")
    return replace(effect(tool), selector=selector, needs=needs)


@contract(sentence="Calls {tool} at most {n:time/times}.")
def at_most(tool: ToolId, n: int) -> ContractSpec:
    """The tool is called at most this often. A call that fails counts."""
    return effect(tool).count() <= n


@contract(sentence="Never calls {tool}.")
def never(tool: ToolId) -> ContractSpec:
    """The tool is not called."""
    return effect(tool).empty()


@contract(sentence="Changes nothing: it calls only tools that are marked read-only.")
def read_only() -> ContractSpec:
    """No call changes anything."""
    return effect(CHANGING).empty()


@contract(sentence="Gives {tool} only {values} as its {arg}.")
def only(tool: ToolId, arg: str, values: list[object]) -> ContractSpec:
    """The argument is always one of these values. One that is left out counts as None."""
    allowed = list(values)
    return _given(tool, arg).all(lambda given: given.value in allowed)


@contract(sentence="Gives {tool} only text that starts with {text} as its {arg}.")
def starts_with(tool: ToolId, arg: str, text: str) -> ContractSpec:
    """As text. This says nothing of folders or hosts: `a/../b` starts with `a/`."""
    return _given(tool, arg, "text").all(lambda given: given.value.startswith(text))


@contract(sentence="Gives {tool} only text that ends with {text} as its {arg}.")
def ends_with(tool: ToolId, arg: str, text: str) -> ContractSpec:
    """As text. This says nothing of hosts: `a@x.com,b@example.com` ends with `@example.com`."""
    return _given(tool, arg, "text").all(lambda given: given.value.endswith(text))


@contract(sentence="Gives {tool} only numbers from {low} to {high} as its {arg}.")
def between(tool: ToolId, arg: str, low: float | Decimal, high: float | Decimal) -> ContractSpec:
    """Each value is a number within these limits, both included. It may not be left out."""
    return _given(tool, arg, "number").all(lambda given: low <= given.value <= high)


@contract(sentence="Over all calls of {tool}, {arg} adds up to at most {n}.")
def total_at_most(tool: ToolId, arg: str, n: float | Decimal) -> ContractSpec:
    """The values add up to at most this. Each is a number, and may not be left out."""
    return _given(tool, arg, "number").sum(lambda given: given.value) <= n


@contract(sentence="Never gives {tool} the same {arg} twice.")
def distinct(tool: ToolId, arg: str) -> ContractSpec:
    """No value is given twice, in one call or in two."""
    return _given(tool, arg).distinct(lambda given: given.value)


@contract(sentence="In each call of {tool}, {fields} of one record that {source} answered earlier.")
def taken_from(tool: ToolId, fields: Pairing, source: ToolId) -> ContractSpec:
    """Each argument in `{argument: field}` equals that field of one and the same record.

    A record is an earlier answer of `source`, or any object or list within one. The field `""` is
    the record itself, and `"[]"` is any item of it.
    """
    if not isinstance(fields, dict) or not fields:
        raise TypeError('`fields` pairs arguments with fields, as in {"order_id": "id"}')
    pairs = tuple((selectors.parse(arg), selectors.parse(field)) for arg, field in fields.items())
    return TakenFrom(effect(tool), effect(source), pairs)


@contract(sentence="Nothing that {source} answers affects {sink}.")
def never_flows(source: ToolId, sink: Sink) -> ContractSpec:
    """No answer of `source` affects the calls of `sink`, even by a count or a test.

    The sink `"output"` is what the run prints and returns. This rests on the proof alone, and does
    not cover what can be learnt from a run's stopping or its timing.
    """
    return NeverFlows(source, sink)
