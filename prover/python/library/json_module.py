"""`json.dumps` and `json.loads`."""

import json
import re
from types import NoneType

from prover.logic.terms import Function
from prover.python import dicts, formatting, heap, untyped
from prover.python.accessors import options, pairs_in, samples, site_of, term_of, type_of, unmixed
from prover.python.comparing import are_ordered, describe
from prover.python.containers import DICTS, contents, resolved
from prover.python.library.registry import models
from prover.python.machine import Machine
from prover.python.native import NotKnown, check_size, check_types, fold, native
from prover.python.values import SCALARS, UNKNOWN, Ref, Sym, Value


@models(json.dumps)
def _dumps(
    m: Machine,
    obj: Value,
    *,
    indent: Value = None,
    sort_keys: Value = False,
    ensure_ascii: Value = True,
    separators: Value = None,
    default: Value = None,
) -> Value:
    names = ("indent", "sort_keys", "ensure_ascii", "separators")
    given = zip(names, (indent, sort_keys, ensure_ascii, separators), strict=True)
    try:
        settings = {name: native(m, value) for name, value in given}
    except NotKnown:
        m.refuse("`json.dumps` with settings that are not constants")
    if default not in (None, str):
        m.refuse("`json.dumps` with a `default` other than `str`", "Convert the values first.")
    check_size(abs(indent) if type(indent) is int else 0, 100)
    try:
        json.dumps({"trial": [0]}, **settings)
    except (TypeError, ValueError):  # whether they are noticed depends on the value
        m.refuse("`json.dumps` with these settings")
    if not _is_encodable(m, obj, bool(settings["sort_keys"]), default is str, set()):
        m.may_raise("the value may not be one that JSON can hold")
    try:
        return fold(m, json.dumps, native(m, obj), default=default, **settings)
    except NotKnown:
        return formatting.some_text(m)


def _is_encodable(
    m: Machine, value: Value, sort_keys: bool, anything: bool, above: set[object]
) -> bool:
    for _, option in options(value):
        kind, inside = type_of(unmixed(option)), []
        if kind is object or (site_of(option) and heap.identity(resolved(m, option)) is not None):
            is_odd = heap.ODD_KEYS in m.hazards or (
                not anything and m.hazards & {heap.ROWS, heap.RICH}
            )
            if (
                is_odd or not heap.is_unchanged(m) or heap.MOVES in m.hazards
            ):  # it may contain itself
                return False
        elif kind in DICTS:
            pairs = pairs_in(samples(dicts.items(m, option)))
            keys, inside = [key for key, _ in pairs], [item for _, item in pairs]
            kinds = {type_of(each) for key in keys for _, each in options(key)}
            if not kinds <= {*SCALARS, NoneType} or (sort_keys and not are_ordered(keys)):
                return False
        elif kind in (list, tuple):
            inside = list(samples(contents(m, option)))
        elif kind not in (*SCALARS, NoneType) and not (anything and option is not UNKNOWN):
            return False
        owner = {option if type(option) is Ref else site_of(option)} - {None}
        if owner & above or not all(
            _is_encodable(m, each, sort_keys, anything, above | owner) for each in inside
        ):
            return False
    return True


@models(json.loads)
def _loads(m: Machine, s: Value) -> Value:
    def of(source: Value) -> Value:
        if type_of(source) is not str:
            check_types(m, json.loads, source)
            m.refuse(f"`json.loads` of {describe(source)}")
        if type(source) is str:
            check_size(max(map(len, re.findall(r"\d+", source)), default=0), 1000)
            return fold(m, json.loads, source)
        m.may_raise("the text may not be JSON", json.JSONDecodeError)
        # Each call makes new lists and dicts. The text is here only for the search to follow.
        return Sym(Function("parsed", object)(*m.turns, term_of(source)))

    return m.cases(untyped.expected(m, s, str, or_rich=True), of)
