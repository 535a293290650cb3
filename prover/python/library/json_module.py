"""`json.dumps` and `json.loads`."""

import json
import re
from types import NoneType

from clauz3.kinds import ANYTHING
from prover.python import dicts, formatting
from prover.python.answers import arbitrary
from prover.python.comparing import check_sortable, describe
from prover.python.containers import DICTS, contents
from prover.python.library.registry import models
from prover.python.machine import Machine
from prover.python.native import NotKnown, check_size, fold, native
from prover.python.values import SCALARS, UNKNOWN, Value, options, samples, type_of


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
    settings = {
        "indent": indent,
        "sort_keys": sort_keys,
        "ensure_ascii": ensure_ascii,
        "separators": separators,
    }
    try:
        settings = {name: native(m, value) for name, value in settings.items()}
    except NotKnown:
        m.refuse("`json.dumps` with settings that are not constants")
    if default not in (None, str):
        m.refuse("`json.dumps` with a `default` other than `str`")
    check_size(abs(indent) if type(indent) is int else 0, 100)
    with m.uncatchable():  # whether bad settings are noticed depends on the value
        fold(m, json.dumps, {"trial": [0]}, **settings)
    _check_encodable(m, obj, bool(settings["sort_keys"]), default is str)
    try:
        return fold(m, json.dumps, native(m, obj), default=default, **settings)
    except NotKnown:
        return formatting.some_text(m)


def _check_encodable(m: Machine, value: Value, sort_keys: bool, anything: bool) -> None:
    for _, one in options(value):
        kind, inside = type_of(one), []
        if kind in DICTS:
            pairs = list(samples(dicts.items(m, one)))
            keys, inside = [key for key, _ in pairs], [item for _, item in pairs]
            if not {type_of(each) for key in keys for _, each in options(key)} <= {
                *SCALARS,
                NoneType,
            }:
                m.refuse("`json.dumps` of a dict with such keys", "Use strings as keys.")
            if sort_keys:
                check_sortable(m, keys)
        elif kind in (list, tuple):
            inside = list(samples(contents(m, one)))
        elif kind not in (*SCALARS, NoneType) and not (anything and one is not UNKNOWN):
            m.refuse(f"`json.dumps` of {describe(one)}", "Use lists, dicts, strings and numbers.")
        for item in inside:
            _check_encodable(m, item, sort_keys, anything)


@models(json.loads)
def _loads(m: Machine, source: Value, /) -> Value:
    if type_of(source) is not str:
        m.refuse(f"`json.loads` of {describe(source)}")
    if type(source) is str:
        check_size(max(map(len, re.findall(r"\d+", source)), default=0), 1000)
        return fold(m, json.loads, source)
    m.raise_if(
        m.fresh("malformed", bool), json.JSONDecodeError, "it may not be JSON", "Catch ValueError."
    )
    return arbitrary(m, ANYTHING, from_json=True)
