"""The library's functions and methods, grouped by what they do with labels.

Some do less than the default, which lets a page say which fields are used. Some do more, by
changing their arguments. Where functions and methods share a table, a method begins with a dot.
"""

import io
from collections import deque

from prover.python.library import METHODS


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


METHOD_NAMES = frozenset(name for _, name in METHODS).union(
    *(map(dir, (str, bytes, list, dict, set, deque, io.StringIO)))
)
LOGGING = _names("debug info warning error exception critical setLevel flush")
WRITING = LOGGING | _names("write writelines writerow writerows writeheader")
REMOVING = _names("remove discard clear reverse rotate sort")
# Methods that change their object, or may. A name that no table has is taken to as well.
CHANGING = (
    WRITING
    | REMOVING
    | _names("append appendleft add insert extend update setdefault pop popleft popitem")
    | _names("read readline readlines seek truncate close")
)
CALLING = _names("sub subn sort _replace")  # the methods that may call what they are given
CHANGING_MODULES = ("heapq.heap", "bisect.insort", "logging.")
STATEFUL = ("itertools.", "functools.", "csv.", "io.", "type()")  # using what they give does work
LAZY = _names("iter map filter zip enumerate reversed finditer")
TESTS = _names("bool isinstance callable any all") | {
    f".{name}" for name in dir(str) if name.startswith("is") or name.endswith("swith")
}
# These give a new value that cannot be changed, and holds no other.
SCALARS = _names(
    "str int float repr ascii format round abs chr ord hex bin oct bytes json.dumps"
) | {
    f".{name}"
    for name in (*dir(str), "isoformat", "strftime", "quantize", "getvalue", "hexdigest")
    if "split" not in name and name != "maketrans"
}
SCALAR_MODULES = ("datetime.", "decimal.", "time.", "html.", "base64.", "unicodedata.")
COLLECTING = _names("list tuple set frozenset sorted collections.deque")
SELECTING = _names("iter reversed itertools.islice itertools.chain")
FILTERING = _names("filter itertools.takewhile itertools.dropwhile itertools.filterfalse")
