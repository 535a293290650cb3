"""Makes the standard modules usable in a child, which can open no file.

Everything is imported beforehand, in the fork server. Most programs need only the basic set, and
a server that holds no more starts and forks faster, so the full set has servers of its own.
"""

import importlib
import io
import operator
import sys
import time
from contextlib import suppress
from typing import Any

from clauz3._programs import STANDARD_MODULES
from runner import catching

BASIC = (
    *("__future__", "collections", "collections.abc", "contextlib", "copy", "dataclasses", "enum"),
    *("functools", "heapq", "itertools", "json", "math", "operator", "re", "sys", "typing"),
    "unicodedata",
)

# Python imports these on first use. Some exist only in some versions.
_LAZY_BASIC = (
    "_pylong",
    *(f"encodings.{name}" for name in ("ascii", "cp1252", "idna", "latin_1", "unicode_escape")),
    *(f"encodings.utf_{name}" for name in ("8_sig", "16", "16_be", "16_le", "32")),
)
_LAZY_FULL = (
    *("_strptime", "_pydecimal", "_suggestions", "_colorize", "_statistics", "locale", "struct"),
    *("linecache", "tokenize", "traceback", "ipaddress", "html.entities", "ntpath", "glob"),
    *("fractions", "random", "warnings", "weakref", "copyreg", "email.charset"),
    *("_md5", "_sha1", "_sha2", "_sha256", "_sha512", "_sha3"),  # for what OpenSSL refuses
    *(f"encodings.{name}" for name in ("cp437", "iso8859_15", "mac_roman", "punycode")),
    *(f"encodings.{name}" for name in ("raw_unicode_escape", "utf_7", "utf_32_be", "utf_32_le")),
)
_LONGEST_SLEEP = 2**63 / 10**9  # Python counts nanoseconds in 64 bits


def load_basic() -> None:
    _import(BASIC, _LAZY_BASIC)


def load_full(zone_folder: str) -> None:
    _import(STANDARD_MODULES, _LAZY_FULL)
    _serve_zones(zone_folder)
    _log_to_output()


def skip_waits() -> None:
    """Make `time.sleep` return at once, but still raise what it would have."""
    really_sleep = time.sleep

    def sleep(seconds: Any, /) -> None:
        seconds = seconds if isinstance(seconds, float) else operator.index(seconds)
        if not 0 <= seconds < _LONGEST_SLEEP:
            really_sleep(seconds)

    time.sleep = sleep


def _import(names: tuple[str, ...], optional: tuple[str, ...]) -> None:
    for name in names:
        importlib.import_module(name)
    for name in optional:
        with suppress(ModuleNotFoundError):
            importlib.import_module(name)


def _serve_zones(folder: str) -> None:
    """Give `zoneinfo` the files of the tzdata package from memory, and none of the system's."""
    import zoneinfo

    def read(*path: str) -> bytes:
        with io.FileIO("/".join([folder, *path])) as file:
            return file.readall()

    zones = {key: read("zoneinfo", key) for key in read("zones").decode().split()}

    def load(key: str) -> io.BytesIO:
        if key not in zones:
            raise zoneinfo.ZoneInfoNotFoundError(f"No time zone found with key {key}")
        return io.BytesIO(zones[key])

    zoneinfo.reset_tzpath([])
    vars(sys.modules["zoneinfo._common"])["load_tzdata"] = load
    zoneinfo.available_timezones = lambda: set(zones)


def _log_to_output() -> None:
    """Handlers write to `sys.stderr`, which in a child is the run's output."""
    import logging

    def note_failure(handler: logging.Handler, record: logging.LogRecord) -> None:
        catching.pass_on_exhaustion()
        cause = type(sys.exception()).__name__
        print(f"[line {record.lineno}: a log message could not be formatted: {cause}]")

    # The root logger gets no handler, since `basicConfig` would then do nothing.
    logging.root.setLevel(logging.INFO)
    if logging.lastResort:
        logging.lastResort.setLevel(logging.NOTSET)
    setattr(logging.Handler, "handleError", note_failure)  # noqa: B010
    for style in (logging.PercentStyle, logging.StrFormatStyle, logging.StringTemplateStyle):
        setattr(style, "validate", lambda style: None)  # noqa: B010
