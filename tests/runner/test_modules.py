"""The standard modules, in a child that can open no file.

To try another Python, name its executable in SANDBOX_PYTHON. It needs no packages.
"""

import contextlib
import io
import os
import sys
import time

import pytest

from clauz3._layers.catalogue import Catalogue
from clauz3._programs import STANDARD_MODULES
from runner import launching
from runner.sandbox import Limits, execute

# For each module, an expression that reaches what it imports or opens only on first use.
USES = {
    "__future__": "__future__.annotations.compiler_flag",
    "base64": "base64.b85encode(b'ab'), base64.a85encode(b'ab'), base64.b32decode('ME======')",
    "bisect": "bisect.bisect([1, 3], 2)",
    "calendar": "calendar.month_name[1], calendar.day_abbr[0], calendar.month(2030, 1)",
    "collections": "collections.Counter('aab').most_common(1), collections.UserDict(a=1).copy()",
    "collections.abc": "isinstance([], collections.abc.Sequence)",
    "contextlib": "contextlib.suppress(KeyError).__exit__(KeyError, KeyError(), None)",
    "copy": "copy.deepcopy([{1}, range(2), type('A', (), {})().__dict__])",
    "csv": "list(csv.DictReader(['a,b', '1,2'])), csv.Sniffer().sniff('a;b\\n1;2').delimiter",
    "dataclasses": "dataclasses.asdict(dataclasses.make_dataclass('P', ['x'], slots=True)([1]))",
    "datetime": "f\"{datetime.datetime.strptime('2 May 2030 +0100', '%d %B %Y %z'):%A %c}\"",
    "decimal": "f\"{decimal.Decimal('-0.001'):z,.2f} {decimal.Decimal(1234):n}\"",
    "difflib": "difflib.get_close_matches('ab', ['abc']), list(difflib.ndiff(['a'], ['b']))",
    "email.utils": "email.utils.parseaddr('A <a@b>'), email.utils.formataddr(('É', 'a@b'))",
    "enum": "list(enum.StrEnum('E', 'a b')), enum.Flag('F', 'a b')(3)",
    "fnmatch": "fnmatch.filter(['a.csv', 'b'], '*.csv')",
    "functools": "functools.singledispatch(str)(1), functools.cache(abs)(-1)",
    "hashlib": "[hashlib.new(n, b'a').hexdigest() for n in ('md5', 'sha1', 'sha3_256', 'blake2b')]",
    "heapq": "heapq.nlargest(2, [1, 3, 2]), list(heapq.merge([1], [0]))",
    "html": "html.unescape('&eacute;&#65;'), html.escape('<')",
    "io": "io.TextIOWrapper(io.BytesIO(b'a')).read(), io.StringIO('a\\nb').readlines()",
    "itertools": "[list(each) for each in itertools.tee('ab')]",
    "json": "json.loads('[1]'.encode('utf-32')), len(str(int('9' * 20000) // 10**7000))",
    "logging": "logging.getLevelName(20)",
    "math": "math.isqrt(10**40)",
    "operator": "operator.itemgetter(0)('a')",
    "os.path": "os.path.splitext(os.path.basename('a/b.c')), os.path.commonpath(['a/b', 'a'])",
    "pathlib": "pathlib.PurePath('/a/b.c').match('*.c'), pathlib.PurePath('a').with_suffix('.b')",
    "posixpath": "posixpath.normpath('a/../b')",
    "re": r"re.findall(r'\N{BULLET}', '•')",
    "statistics": "statistics.stdev([1, 3, 5]), statistics.NormalDist().inv_cdf(0.5)",
    "string": "string.Template('$a').substitute(a=1), string.capwords('a b')",
    "sys": "sys.maxsize",
    "textwrap": "textwrap.shorten('a b c d e f g', 9)",
    "time": "time.strptime('2030', '%Y').tm_wday, time.monotonic() > 0, time.time() > 10**9",
    "typing": "typing.get_type_hints(typing.NamedTuple('P', [('x', 'int')]))",
    "unicodedata": "unicodedata.name('é'), unicodedata.normalize('NFKD', 'é')",
    "urllib.parse": "[urllib.parse.urlsplit(each).hostname for each in ('//[::1]/', '//é')]",
    "zoneinfo": "zoneinfo.ZoneInfo('Asia/Tokyo')",
}


@pytest.fixture(scope="module", autouse=True)
def python():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "executable", os.environ.get("SANDBOX_PYTHON", sys.executable))
        patch.setattr(launching, "_idle", {False: [], True: []})
        yield


def run(source, **limits):
    return execute(f"{source}\ndef main(): pass", {}, Catalogue(), print, Limits(**limits))


@pytest.mark.parametrize("module", STANDARD_MODULES)
def test_a_module_works_as_it_does_outside(module):
    source = f"import {module}\nprint({USES[module]})"
    with contextlib.redirect_stdout(io.StringIO()) as outside, unlimited_digits():
        exec(source, {})
    ending = run(source)
    assert (ending.message, ending.output) == ("The program finished.", outside.getvalue())


@contextlib.contextmanager
def unlimited_digits():
    usual = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    yield
    sys.set_int_max_str_digits(usual)


@pytest.mark.parametrize("first", ["", "import csv"], ids=["basic", "full"])
@pytest.mark.parametrize(
    "claim",
    [
        "str(huge) == f'{huge}' == '%d' % huge == repr([huge])[1:-1] == '9' * 60_000",
        "int('9' * 60_000) == huge",
        "divmod(huge, half) == (huge // half, huge % half) == (half + 2, 0)",
        "round(huge, -30_000) == huge + 1",
    ],
)
def test_huge_ints_work(first, claim):
    """From Python 3.12, each of these imports `_pylong`, which in turn imports `decimal`."""
    ending = run(f"{first}\nhuge, half = 10**60_000 - 1, 10**30_000 - 1\nprint({claim})")
    assert (ending.message, ending.output) == ("The program finished.", "True\n")


def test_a_simple_program_gets_only_the_basic_modules_even_after_another():
    probe = "import sys; print('logging' in sys.modules)"
    assert [run(each).output for each in (f"import csv; {probe}", probe)] == ["True\n", "False\n"]


def test_every_zone_is_there_and_local_time_is_utc():
    ending = run("""
import datetime, time, zoneinfo
print(len({zoneinfo.ZoneInfo(key) for key in zoneinfo.available_timezones()}) > 500)
print(datetime.datetime(2050, 7, 1, tzinfo=zoneinfo.ZoneInfo("Europe/Paris")).utcoffset())
print(datetime.datetime.now().astimezone().tzname(), datetime.datetime.fromtimestamp(0))
print(datetime.date.today().year > 2020, zoneinfo.TZPATH)
zoneinfo.ZoneInfo("Mars/Olympus")
""")
    assert ending.output == "True\n2:00:00\nUTC 1970-01-01 00:00:00\nTrue ()\n"
    assert ending.exception == "ZoneInfoNotFoundError"


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("log.debug('no'); log.info('a %s', 1)", "a 1\n"),
        ("logging.info('a')", "INFO:root:a\n"),
        ("logging.basicConfig(level=10, format='> %(message)s'); log.debug('a')", "> a\n"),
        ("log.info('%d', 'x')", "[line 2: a log message could not be formatted: TypeError]\n"),
        ("logging.basicConfig(format='%(oops'); log.info('a')", "could not be formatted"),
        ("try: log.nmae\nexcept AttributeError: log.exception('a')", "no attribute 'nmae'"),
        ("import json\ntry: json.loads('{')\nexcept ValueError: log.exception('a')", "Expecting"),
    ],
)
def test_logging_goes_to_the_output(source, output):
    ending = run(f"import logging; log = logging.getLogger(__name__)\n{source}")
    assert ending.kind == "finished"
    assert output in ending.output
    assert not ending.output.startswith("no")


def test_sleep_waits_and_counts_against_the_limit():
    started = time.monotonic()
    assert run("import time; time.sleep(0.2)").kind == "finished"
    assert time.monotonic() - started >= 0.2
    assert run("import time; time.sleep(5)", seconds=0.2).kind == "limit"


@pytest.mark.parametrize(
    ("seconds", "exception"),
    [
        ("3600", None),
        ("-1", "ValueError"),
        ("float('nan')", "ValueError"),
        ("'1'", "TypeError"),
        ("1e300", "OverflowError"),
    ],
)
def test_without_waits_sleep_only_checks_its_argument(seconds, exception):
    ending = run(f"from time import sleep; sleep({seconds})", waits=False, seconds=5)
    assert (ending.kind, ending.exception) == ("raised" if exception else "finished", exception)
