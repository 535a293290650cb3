"""A call of every name that a program can reach in the standard library, on ordinary arguments."""

import itertools
import re

from tests.soundness.grammar.functions import FUNCTIONS
from tests.soundness.grammar.members import MEMBERS
from tests.soundness.grammar.templates import Theme, lines

# How a program spells each owner of members. What follows a slash only tells two apart.
RECEIVERS = {
    **{"str": "$str", "bytes": "$bytes", "int": "($int)", "float": "($float)", "list": "&ints"},
    **{"tuple": "tuple($ints)", "set": "&set", "frozenset": "frozenset($strs)", "dict": "&dict"},
    **{"defaultdict": "&tally", "Counter": "Counter($strs)", "Decimal": "$dec", "date": "$date"},
    **{"datetime": "$time", "time": "$clock", "timedelta": "$span", "PurePosixPath": "$path"},
    "str/template": "#template",
    "deque": "&queue",
    "is_named_tuple": "$pair",
    "ZoneInfo": "ZoneInfo('Asia/Tokyo')",
    "Pattern": "re.compile(#pattern)",
    "Match": "re.search(#pattern, $str + 'ab,1')",
    "Template": "string.Template($str)",
    "ParseResult": "urllib.parse.urlparse($url)",
    "SplitResult": "urllib.parse.urlsplit($url)",
    "Hash": "hashlib.sha256($bytes)",
    "StringIO": "&buffer",
    "TextIOBase": "sys.stdout",
    "Logger": "logging.getLogger('a')",
    "PlainWriter": "csv.writer(&buffer)",
    "Writer": "csv.DictWriter(&buffer, ['a', 'b'], extrasaction='ignore')",
    "Reader": "csv.reader($strs)",
    "DictReader": "csv.DictReader($strs)",
}


def _expanded(text, spelt):
    """A line of `text` is `names: forms`. A form is what follows the name, or has `~` for it."""
    for line in text.strip().splitlines():
        names, _, forms = line.partition(":")
        for name in names.split():
            for form in forms.strip().split(" ; "):
                yield name, (form if "~" in form else f"~{form}").replace("~", spelt + name)


def _calls():
    found = {}
    for module, text in FUNCTIONS.items():
        spelt = {"builtins": "", "datetime": "dates."}.get(module, f"{module}.")
        for name, template in _expanded(text, spelt):
            found.setdefault(f"{module}.{name}", []).append(template)
    for owners, text in MEMBERS.items():
        for owner in owners.split():
            for name, template in _expanded(text, f"{RECEIVERS[owner]}."):
                found.setdefault(f"{owner.partition('/')[0]}().{name}", []).append(template)
    if not hasattr(itertools, "batched"):  # before Python 3.12
        del found["itertools.batched"]
    if not hasattr(re, "prefixmatch"):  # before Python 3.15
        del found["re.prefixmatch"]
    return found


CALLS = _calls()
_EVERY = [each for group in CALLS.values() for each in group]
_ODD = lines("""
    $data ; $data ; $data ; $int ; $float ; $str ; $bool ; $bytes ; $ints ; $strs ; $dict ; $set
    $dec ; $date ; $time ; $span ; $path ; $arr ; $obj ; $row ; $pair ; $member ; $opt ; &buffer
    None ; '' ; b'' ; [] ; () ; {} ; (-1) ; 0 ; True ; (10**30) ; math.nan ; math.inf ; 1e308
    ($int, $str) ; [$float, $int] ; [$dec, $dec] ; [$ints, $ints] ; [$bytes] ; ('a' * 300)
    iter($ints) ; (@str for @str in $strs) ; range(3) ; $dict.items() ; [$bool, $bool] ; &tally
    Decimal('sNaN') ; [$data] ; {$int: $data} ; [$date, $date] ; len ; str ; Entry($str)
""")

LIBRARY = Theme(
    "library",
    constants={
        "bytes": ["b'a'", "b'YQ=='", r"b'\xff'", "b'ME======'", "b'61'"],
        "url": ["'http://u:p@a.b:80/c;d?e=1&e=#f'", "'a/b'", "'//a:x'"],
        "path": ["PurePosixPath('a/b.c')", "PurePosixPath('/')"],
        "codec": [repr(each) for each in ("utf-8", "ascii", "latin-1", "utf-16", "idna", "cp1252")],
        "template": ["'{a}'", "'{}-{a:>3}'", "'{0!r:.2}{{'", "'{a[0]}'", "'{:d}'"],
        "small": ["2", "1", "3", "0", "12"],
    },
    sources={
        "bytes": ["text().encode(errors='replace')", "#bytes"],
        "url": ["text()", "#url + text()", "#url"],
        "path": ["PurePosixPath(text())", "PurePosixPath('a', text())"],
        "clock": ["moment().time()", "moment().timetz()"],
        "queue": ["collections.deque(numbers())", "collections.deque([small()], maxlen=2)"],
        "buffer": ["io.StringIO()", "io.StringIO(text())"],
        "sample": ["[small(), small(), 7]", "numbers()", "[measure(), 1.5]", "[price(), price()]"],
    },
    expressions={"odd": _ODD},
    changes=[*(f"&data = {each}" for each in _EVERY), *["&data = $odd", "&obj['a'] = $odd"] * 20],
    declarations=[f"@data = {each}" for each in _EVERY],
    effects=lines(
        "send(&data) ; note(str(&data)) ; adjust(#str, len(&ints)) ; adjust(#str, &data)"
    ),
)
