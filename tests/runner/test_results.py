"""What `main` returns, and `sys.exit`."""

import json

import pytest

from clauz3._layers.catalogue import Catalogue
from runner.sandbox import Limits, execute

PREAMBLE = """
import clauz3, collections, dataclasses, datetime as dt, decimal, enum, pathlib, sys, zoneinfo

class Item(clauz3.Row):
    tags: list[str]

@dataclasses.dataclass(slots=True)
class Point:
    x: int

class Loud:
    def speak(self, *_):
        print("ran")
    __str__ = __repr__ = __iter__ = __getattr__ = items = utcoffset = speak
    __class__ = property(speak)

class LoudDict(Loud, dict): ...
class LoudZone(Loud, dt.tzinfo): ...

@dataclasses.dataclass
class Lazy:
    x: int = property(Loud.speak, lambda self, value: None)

loop = []
loop.append(loop)
"""


def run(expression, **limits):
    source = f"{PREAMBLE}\ndef main():\n    return {expression}"
    return execute(source, {}, Catalogue(), lambda attempt: None, Limits(**limits))


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        ("None", None),
        ("False", False),
        ("Item(tags=['a']), Point(1)", [{"tags": ["a"]}, {"x": 1}]),
        ("collections.namedtuple('P', 'x y')(1, {10, 9})", {"x": 1, "y": [9, 10]}),
        ("collections.Counter('aa'), {1: 2}.keys()", [{"a": 2}, [1]]),
        ("{1: 'a', '1': 'b', (1, None): 'c'}", {"1": "a", "1'": "b", "[1, null]": "c"}),
        ("dt.date(2030, 1, 2), decimal.Decimal('1.50')", ["2030-01-02", "1.50"]),
        ("dt.datetime(2030, 1, 2, tzinfo=zoneinfo.ZoneInfo('UTC'))", "2030-01-02T00:00:00+00:00"),
        ("enum.Enum('E', {'A': 'a'}).A, dt.timedelta(hours=1)", ["a", "1:00:00"]),
        ("pathlib.PurePosixPath('a/b'), b'a'", ["a/b", "b'a'"]),
        ("float('nan'), 2**70", ["nan", str(2**70)]),
        ("10**9999", "[a number of about 9,999 digits]"),
        (r"{'\0': '\ud800'}", {"\\x00": "\\ud800"}),
        ("loop", ["[contains itself]"]),
        (
            "(print('ran') for _ in 'a'), Loud(), Lazy()",
            ["<generator>", "<Loud>", {"x": "<property>"}],
        ),
        ("LoudDict(a=1), dt.datetime(2030, 1, 1, tzinfo=LoudZone())", [{"a": 1}, "<datetime>"]),
    ],
)
def test_a_result_is_plain_json_and_runs_none_of_the_program(expression, result):
    ending = run(expression)
    assert (ending.kind, ending.result, ending.output) == ("finished", result, "")


@pytest.mark.parametrize(
    "expression", ["'x' * 10**6", "[[[0] * 999] * 999] * 999", "{n: 'x' * 70 for n in range(999)}"]
)
def test_a_long_result_is_cut_with_one_note(expression):
    text = json.dumps(run(expression, result_chars=500).result, separators=(",", ":"))
    assert 400 < len(text) < 700
    assert text.count("[result cut at 500 characters]") == 1


def test_a_deep_result_is_cut():
    deep = "__import__('functools').reduce(lambda inner, _: [inner], range(10**4), [])"
    assert "[nested too deeply]" in json.dumps(run(deep).result)


def test_a_result_beyond_a_limit_does_not_fail_the_run():
    ending = run("'x' * 5000", message_bytes=1000)
    assert ending.kind == "finished"
    assert "could not be read" in ending.result


def test_the_worker_does_not_trust_the_childs_result():
    send = r"sys.stdout.worker.send('returned') or sys.stdout.worker.end(['\0', 'x' * 10**6])"
    first, second = run(send).result
    assert (first, len(second) < 70_000) == ("\\x00", True)


@pytest.mark.parametrize("code", ["", "0", "False"])
def test_a_clean_exit_finishes(code):
    assert run(f"sys.exit({code})").kind == "finished"


@pytest.mark.parametrize("code", ["1", "True", "0.0", "'no invoices'"])
def test_any_other_exit_is_a_failure(code):
    ending = run(f"sys.exit({code})")
    assert (ending.kind, ending.exception) == ("raised", "SystemExit")
    assert ending.message.endswith(f"it exited with {code}")
