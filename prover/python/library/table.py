"""The pure standard library. A program can reach a name only if it is here or has a model.

Where a function has both, the model is tried first, and its row covers what the model does not.
"""

import base64
import builtins
import calendar
import csv
import datetime as dates
import difflib
import email.utils
import fnmatch
import hashlib
import html
import io
import json
import math
import posixpath
import re
import statistics
import string
import textwrap
import time
import unicodedata
import zoneinfo
from collections import namedtuple
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from pathlib import PurePosixPath as Path
from urllib import parse

from prover.python.library.table_rows import (
    ALIKE,
    FINITE,
    NAIVE_TIME,
    RICH,
    Hash,
    Listed,
    Named,
    PlainWriter,
    Reader,
    Text,
    Whole,
    Writer,
    like_named_tuple,
)

_IsoWeek = like_named_tuple("IsoCalendarDate", "year week weekday")
_Line = namedtuple("_Line", "slope intercept")
_URL, _SPLIT_URL = Named(parse.ParseResult, str), Named(parse.SplitResult, str)
_TIME_FIELDS = "tm_year tm_mon tm_mday tm_hour tm_min tm_sec tm_wday tm_yday tm_isdst"
_TIME_TUPLE = Named(like_named_tuple("struct_time", _TIME_FIELDS), int)
_HEX = Text("0123456789abcdef", 32, 128)

_TIMES = [
    Listed(time, "time monotonic perf_counter", FINITE, (), varies=True),
    Listed(time, "time_ns monotonic_ns", int, (), varies=True),
    Listed(time, "sleep", None),
    Listed(dates, "date", date, (int, int, int), (ValueError, OverflowError), folds=True),
    Listed(dates, "datetime", datetime, folds=True),
    Listed(dates, "time", dates.time, folds=True),
    Listed(dates, "timedelta", timedelta, folds=True),
    Listed(dates, "timezone", timezone, folds=True),
    Listed(zoneinfo, "ZoneInfo", zoneinfo.ZoneInfo),
    Listed(date, "today", date, (), form="classmethod", varies=True),
    Listed(date, "fromisoformat", date, (str,), (ValueError,), "classmethod", folds=True),
    Listed(date, "fromordinal fromisocalendar fromtimestamp", date, form="classmethod"),
    Listed(datetime, "today utcnow", NAIVE_TIME, (), form="classmethod", varies=True),
    Listed(datetime, "now", datetime, form="classmethod", varies=True),
    Listed(datetime, "fromisoformat", datetime, form="classmethod", folds=True),
    Listed(datetime, "strptime fromtimestamp utcfromtimestamp", datetime, form="classmethod"),
    Listed(datetime, "combine fromordinal fromisocalendar", datetime, form="classmethod"),
    Listed(dates.time, "fromisoformat", dates.time, form="classmethod", folds=True),
    *(
        row
        for kind in (date, datetime)
        for row in (
            Listed(kind, "year", Whole(1, 9999), (), form="property", folds=True),
            Listed(kind, "month", Whole(1, 12), (), form="property", folds=True),
            Listed(kind, "day", Whole(1, 31), (), form="property", folds=True),
            Listed(kind, "weekday", Whole(0, 6), (), folds=True),
            Listed(kind, "isoweekday", Whole(1, 7), (), folds=True),
            Listed(kind, "toordinal", Whole(1, date.max.toordinal()), (), folds=True),
            Listed(kind, "isocalendar", Named(_IsoWeek, Whole(0, 10_000)), ()),
            Listed(kind, "replace", kind, folds=True),
        )
    ),
    *(
        row
        for kind in (datetime, dates.time)
        for row in (
            Listed(kind, "hour", Whole(0, 23), (), form="property", folds=True),
            Listed(kind, "minute second", Whole(0, 59), (), form="property", folds=True),
            Listed(kind, "microsecond", Whole(0, 999_999), (), form="property", folds=True),
            Listed(kind, "tzinfo", timezone | zoneinfo.ZoneInfo | None, (), form="property"),
            Listed(kind, "utcoffset dst", timedelta | None),
            Listed(kind, "tzname", str | None),
        )
    ),
    *(Listed(kind, "isoformat", str, folds=True) for kind in (date, datetime, dates.time)),
    *(Listed(kind, "strftime", str) for kind in (date, datetime, dates.time)),
    Listed(datetime, "astimezone", datetime),
    Listed(datetime, "date", date, (), folds=True),
    Listed(datetime, "time timetz", dates.time, ()),
    Listed(datetime, "timestamp", FINITE),
    Listed(dates.time, "replace", dates.time, folds=True),
    Listed(timedelta, "seconds", Whole(0, 86_399), (), form="property", folds=True),
    Listed(timedelta, "microseconds", Whole(0, 999_999), (), form="property", folds=True),
    Listed(zoneinfo.ZoneInfo, "key", str, (), form="property"),
    Listed(calendar, "monthrange", tuple[Whole(0, 6), Whole(28, 31)]),  # type: ignore[misc]
    Listed(calendar, "isleap", bool, (int,)),
    Listed(calendar, "weekday", Whole(0, 6)),
    Listed(calendar, "timegm", ALIKE),
    *(Listed(kind, "timetuple", _TIME_TUPLE, ()) for kind in (date, datetime)),
    Listed(time, "gmtime localtime", _TIME_TUPLE, varies=True),
    Listed(time, "strftime", str, varies=True),
    Listed(email.utils, "parsedate_to_datetime", datetime),
]

_NUMBERS = [
    Listed(builtins, "int", int),
    Listed(builtins, "float", float),
    Listed(builtins, "abs round pow", RICH),
    Listed(builtins, "divmod", tuple[RICH, RICH]),  # type: ignore[valid-type]
    Listed(builtins, "bin hex oct", str, (int,)),
    Listed(math, "floor ceil trunc gcd lcm isqrt comb factorial", int),
    Listed(math, "sqrt fabs log log2 log10 log1p exp pow hypot copysign fmod", float),
    Listed(math, "sin cos tan asin acos atan atan2 radians degrees", float),
    Listed(math, "isclose isfinite isinf isnan", bool),
    Listed(math, "fsum", float, drains=True),
    Listed(float, "is_integer", bool, ()),
    Listed(int, "bit_length", int, ()),
    Listed(statistics, "fmean geometric_mean", float, drains=True),
    Listed(statistics, "mean median median_low median_high mode", ALIKE, drains=True),
    Listed(statistics, "stdev pstdev variance pvariance harmonic_mean", ALIKE, drains=True),
    Listed(statistics, "quantiles multimode", list[ALIKE], drains=True),  # type: ignore[valid-type]
    Listed(statistics, "correlation covariance", float),
    Listed(statistics, "linear_regression", Named(_Line, float)),
    Listed(
        Decimal,
        "quantize normalize to_integral_value to_integral copy_abs sqrt",
        Decimal,
        folds=True,
    ),
    Listed(Decimal, "scaleb copy_negate copy_sign min max", Decimal),
    Listed(Decimal, "is_finite is_nan is_infinite is_zero is_signed", bool, (), folds=True),
]

_TEXT = [
    Listed(str, "capitalize casefold lower upper swapcase title expandtabs translate", str),
    Listed(str, "center ljust rjust zfill strip lstrip rstrip", str),
    Listed(str, "replace removeprefix removesuffix", str),
    Listed(str, "startswith endswith", bool),
    Listed(str, "istitle isidentifier", bool, ()),
    Listed(str, "find rfind index rindex count", Whole(-1, 2**63)),
    Listed(str, "split rsplit splitlines", list[str]),
    Listed(str, "partition rpartition", tuple[str, str, str]),
    Listed(str, "encode", bytes),
    Listed(str, "maketrans", dict, form="classmethod"),
    Listed(builtins, "bytes", bytes),
    Listed(builtins, "ascii", str),
    Listed(bytes, "decode", str),
    Listed(bytes, "hex", str, ()),
    Listed(bytes, "strip lstrip rstrip replace", bytes),
    Listed(re.Pattern, "match fullmatch search", re.Match | None),
    Listed(re.Pattern, "findall", list[RICH]),  # type: ignore[valid-type]
    Listed(re.Pattern, "split", list[str | None]),
    Listed(re.Pattern, "pattern", str, (), form="property"),
    Listed(re.Match, "start end", Whole(-1, 2**63)),
    Listed(re.Match, "span", tuple[int, int]),
    Listed(re.Match, "group groups", RICH),
    Listed(re.Match, "groupdict", dict, ()),
    Listed(re.Match, "lastgroup", str | None, (), form="property"),
    Listed(textwrap, "dedent", str, (str,), folds=True),
    Listed(textwrap, "indent", str, (str, str), folds=True),
    Listed(textwrap, "fill shorten", str, folds=True),
    Listed(textwrap, "wrap", list[str], folds=True),
    Listed(string, "capwords", str, (str,), of_text=True, folds=True),
    Listed(string, "Template", string.Template, folds=True),
    Listed(string.Template, "substitute safe_substitute", str),
    Listed(email.utils, "parseaddr", tuple[str, str], of_text=True),
    Listed(email.utils, "formataddr", str, of_text=True, of_tuple=True),
    Listed(html, "escape", str, (str,), folds=True),
    Listed(html, "unescape", str, of_text=True),
    Listed(unicodedata, "normalize category name", str, of_text=True),
    Listed(unicodedata, "combining", int),
    Listed(fnmatch, "fnmatch fnmatchcase", bool, (str, str)),
    Listed(fnmatch, "filter", list[ALIKE]),  # type: ignore[valid-type]
    Listed(difflib, "get_close_matches", list[ALIKE]),  # type: ignore[valid-type]
    Listed(json, "loads", RICH, keywords=("parse_float", "parse_int", "strict")),
    Listed(parse, "quote quote_plus", str),
    Listed(parse, "urlencode", str),
    Listed(parse, "unquote unquote_plus", str, (str,), of_text=True),
    Listed(parse, "urljoin", str, keywords=(), of_text=True),
    Listed(parse, "urlunparse urlunsplit", str, keywords=(), of_text=True, of_tuple=True),
    Listed(parse, "urlparse", _URL, keywords=(), of_text=True),
    Listed(parse, "urlsplit", _SPLIT_URL, keywords=(), of_text=True),
    Listed(parse, "parse_qs", dict, keywords=("keep_blank_values",), of_text=True),
    Listed(
        parse, "parse_qsl", list[tuple[str, str]], keywords=("keep_blank_values",), of_text=True
    ),
    *(
        row
        for kind in (parse.ParseResult, parse.SplitResult)
        for row in (
            Listed(kind, "hostname username password", str | None, form="property", of_text=True),
            Listed(kind, "port", int | None, form="property"),
            Listed(kind, "geturl", str, of_text=True),
        )
    ),
    Listed(posixpath, "normpath", str, (str,), of_text=True, folds=True),
    Listed(Path, "name stem suffix", str, (), form="property", folds=True),
    Listed(Path, "parent", Path, (), form="property", folds=True),
    Listed(Path, "suffixes", list[str], (), form="property", folds=True),
    Listed(Path, "parts", tuple[str, ...], (), form="property", folds=True),
    Listed(Path, "joinpath relative_to", Path, folds=True),
    # These can give a path whose name is "." or has a "/", which no model of a path allows for.
    Listed(Path, "with_name with_stem with_suffix", RICH, folds=True),
    Listed(Path, "is_absolute", bool, (), folds=True),
    Listed(Path, "match is_relative_to", bool),
    Listed(base64, "b64encode urlsafe_b64encode b32encode b16encode", bytes, (bytes,)),
    Listed(base64, "b64decode urlsafe_b64decode b32decode b16decode", bytes),
    Listed(hashlib, "md5 sha1 sha224 sha256 sha384 sha512 sha3_256", Hash),
    Listed(Hash, "update", None),
    Listed(Hash, "hexdigest", _HEX, ()),
    Listed(Hash, "digest", bytes, ()),
]

_BUFFERS = [
    Listed(io, "StringIO", io.StringIO, (str,)),
    Listed(io.StringIO, "getvalue read readline", str, ()),
    Listed(io.StringIO, "readlines", list[str], ()),
    Listed(io.StringIO, "write", int, (str,)),
    Listed(io.StringIO, "writelines", None, drains=True),
    Listed(io.StringIO, "seek tell truncate", int),
    Listed(io.TextIOBase, "write", int, (str,)),
    Listed(io.TextIOBase, "flush", None, ()),
    Listed(csv, "writer DictWriter", Writer),
    Listed(Writer, "writerow writeheader", int, drains=True),
    Listed(PlainWriter, "writerow", int, ((list, tuple),), drains=True),
    *(Listed(kind, "writerows", None, drains=True) for kind in (Writer, PlainWriter)),
    *(Listed(kind, "line_num", int, (), form="property") for kind in (Reader, csv.DictReader)),
]

TABLE = [*_TIMES, *_NUMBERS, *_TEXT, *_BUFFERS]
