"""The pure standard library: what it gives, and that it leads nowhere else."""

import pytest

from prover import supervised
from prover.diagnostics import Limits
from runner.sandbox import Rehearsals, execute
from tests.prover.programs import (
    ACCEPTED,
    check_twins,
    job,
    line_of,
    proof_of_job,
    shipped,
    stopping,
    twins,
)

IMPORTS = """
import base64, bisect, calendar, csv, enum, functools, hashlib, heapq, html, io, itertools
import logging, operator, os.path, pathlib, re, statistics, string, sys, textwrap, time
import urllib.parse
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from zoneinfo import ZoneInfo
"""


def using(body, *guarantees):
    return job(f"text = http_get(URL)\n{body}", *guarantees, before=IMPORTS)


def at_most(amount, most):
    """The bound is tight, so one less must not be shown."""
    source = using(f'pay("a", "b", {amount})', f"bank.max_spend({most})")
    return source, f"max_spend({most})", f"max_spend({most - 1})"


def guarded(test, old, new):
    """The test is never true, until the edit."""
    return using(f'if {test}:\n    pay("a", "b", 1)', "bank.max_spend(0)"), old, new


FACTS = {
    "a month": at_most("date.fromisoformat(text).month", 12),
    "an hour": at_most('datetime.now(ZoneInfo("Asia/Tokyo")).hour', 23),
    "a month's length": at_most("calendar.monthrange(2030, int(text))[1]", 31),
    "known dates": at_most("(date(2030, 3, 1) - date(2030, 2, 1)).days", 28),
    "money": at_most('int(max(min(Decimal(text), Decimal("9.99")), 0) * 100)', 999),
    "a selection": at_most("heapq.nlargest(1, [min(len(text), 7), 3])[0]", 7),
    "a position": at_most("bisect.bisect([1, 5, 9], len(text))", 3),
    "a reduction": at_most("functools.reduce(operator.add, [1, 2, min(len(text), 3)])", 6),
    "the order of dates": guarded("(d := date.today()) + timedelta(days=1) <= d", "=1)", "=0)"),
    "the clock moves": guarded("(t := time.time()) != t", "!= t:", "!= time.time():"),
    "a digest's alphabet": guarded(
        '"/" in hashlib.sha256(text.encode()).hexdigest()', '"/" in', '"a" in'
    ),
    "a base name": guarded('"/" in os.path.basename(text)', "basename", "dirname"),
    "a forgotten value, then tested": (
        using(
            "n = round(statistics.mean(int(row[0]) for row in csv.reader(io.StringIO(text))))\n"
            'if 0 < n <= 50:\n    pay("a", "b", n)',
            "bank.max_spend(50)",
        ),
        "0 < n <= 50",
        "0 < n",
    ),
    "a buffer is state": (
        using(
            "out = io.StringIO()\nwriter = csv.writer(out)\nbefore = out.getvalue()\n"
            'writer.writerow([text])\nafter = before\nif after != before:\n    pay("a", "b", 1)',
            "bank.max_spend(0)",
        ),
        "after = before",
        "after = out.getvalue()",
    ),
    "an exit ends the run": (
        using('if len(text) > 5:\n    sys.exit(0)\npay("a", "b", len(text))', "bank.max_spend(5)"),
        "sys.exit(0)",
        'logging.warning("long")',
    ),
}


@twins(FACTS)
def test_what_is_known_of_a_result(source, old, new):
    check_twins(source, old, new)


@pytest.mark.parametrize(
    ("call", "answer"),
    [
        ("date.fromisoformat(text)", "soon"),
        ('datetime.strptime(text, "%Y")', "soon"),
        ("date.today() + timedelta(days=int(text))", "3000000"),
        ("datetime.fromisoformat(text) < datetime.now(timezone.utc)", "2030-01-01"),
        ("ZoneInfo(text)", "Mars/Olympus"),
        ("Decimal(text)", "much"),
        ("statistics.mean(map(len, text.split()))", ""),
        ("list(csv.reader([text]))", "a\nb"),
        ("base64.b64decode(text)", "a"),
        ("urllib.parse.urlsplit(text)", "//["),
        ("string.Template(text).substitute(a=1)", "$b"),
        ("text.encode()", "\ud800"),
        ("pathlib.PurePosixPath(text).with_suffix('.txt')", ""),
        ("heapq.heappop(text.split())", ""),
        ("time.sleep(len(text) - 1)", ""),
    ],
)
def test_what_raises_in_the_sandbox_is_a_stop(call, answer):
    source = using(call)
    assert execute(source, {}, shipped(), lambda attempt: answer).kind == "raised"
    proof = proof_of_job(source)
    assert (proof.verdict, stopping(source, proof)) == ("bounded", {call: False})


@pytest.mark.parametrize(
    "call",
    [
        "date.today().isoformat()",
        "html.escape(text)",
        "textwrap.dedent(text)",
        "os.path.splitext(text)",
        "io.StringIO(text).readlines()",
        'logging.getLogger("job").info("got %s", text)',
    ],
)
def test_what_cannot_raise_is_proved(call):
    proof = proof_of_job(using(call))
    assert proof.verdict == "proved", (proof.stops, proof.diagnostics)


@pytest.mark.parametrize(
    "way_out",
    [
        "os.environ",
        'os.getenv("HOME")',
        'os.path.expandvars("$HOME")',
        'os.path.expanduser("~")',
        'os.path.exists("a")',
        'os.path.realpath("a")',
        "os.path.os",
        'pathlib.Path("a").read_text()',
        "pathlib.os",
        'open("a")',
        'io.open("a")',
        'io.FileIO("a")',
        'logging.FileHandler("a")',
        'logging.basicConfig(filename="a")',
        'logging.basicConfig(**{"filename": "a"})',
        "logging.getLogger().handlers",
        "ZoneInfo.from_file(io.StringIO())",
        "sys.modules",
        "sys.stdin",
        "sys.stdout.buffer",
        "statistics.sys",
        "json.codecs",
        "urllib.request",
        "string.Formatter()",
        'operator.attrgetter("__class__")(1)',
        'operator.attrgetter("real.__class__")(1)',
        "operator.attrgetter(text)(1)",
        'operator.methodcaller("upper")(text)',
        "getattr(text, text)",
        '"{0.__class__}".format(1)',
        '"{a.__class__}".format_map({"a": 1})',
        'str.format("{0.__class__}", 1)',
        "text.format(1)",
        "functools.partial(print).func",
        "(x for x in text).gi_frame",
        "from os import environ",
        "from os.path import os",
        "from email.utils import make_msgid",
        "import socket",
    ],
)
def test_nothing_leads_to_a_file_a_socket_the_environment_or_an_attribute(way_out, monkeypatch):
    monkeypatch.setattr(Rehearsals, "run", lambda *_: pytest.fail("the program was run"))
    source = using(f'pay("a", "b", len(text))\n{way_out}', "bank.max_spend(0)")
    proof = proof_of_job(source)
    assert proof.verdict == "unsupported"
    assert {line_of(source, each) for each in proof.diagnostics} == {way_out}


@pytest.mark.parametrize(
    "huge",
    [
        '"a".ljust(10**12)',
        'f"{1:99999999999}"',
        "bytes(10**12)",
        "math.factorial(10**9)",
        "round(1, -(10**9))",
        'int(Decimal("1e999999999"))',
        "sum(range(10**12))",
        "list(itertools.permutations(range(20)))",
    ],
)
def test_huge_work_is_never_done(huge):
    source = job(f'{huge}\npay("a", "b", 1)', "bank.max_spend(1)", before=IMPORTS + "import math")
    proof = supervised.prove(source, shipped(), {}, Limits(refute=False))
    said = " ".join(each["message"] for each in proof["diagnostics"])
    assert proof["verdict"] in (*ACCEPTED, "unsupported") or "too large to follow" in said, said


@pytest.mark.parametrize(
    "huge",
    [
        "9 ** 9 ** 9",
        "pow(9, 9**9)",
        "1 << 10**11",
        '"a" * 10**12',
        're.match("(a+)+$", "a" * 60 + "b")',
        're.sub("(a+)+$", "", "a" * 60 + "b")',
    ],
)
def test_huge_work_is_left_unfolded(huge):
    source = job(f'{huge}\npay("a", "b", 1)', "bank.max_spend(1)", before="import re")
    assert proof_of_job(source, refute=False).verdict in ACCEPTED
