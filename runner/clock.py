"""In a child: a clock that starts at a given time, and moves only while the program sleeps.

A preview and the run that is pinned to it share one, so that a date in a mail is the same in both.
"""

import datetime
import gc
import sys
import time
from typing import Any

# A finer clock would let a program sleep for a secret length of time, and read the secret back
# from the clock, which flows do not follow.
_STEP = 0.25  # seconds
_REPLACED: list[object] = []  # kept alive, since the interpreter's caches may still point at them


def set_to(start: int) -> None:
    """`start` is in seconds since the epoch."""
    now, slept = float(start), 0.0
    really_sleep, gmtime, strftime = time.sleep, time.gmtime, time.strftime

    def sleep(seconds: Any, /) -> None:
        nonlocal now, slept
        really_sleep(seconds)
        slept += seconds
        now = start + slept // _STEP * _STEP

    def fields(seconds: float | None = None, /) -> time.struct_time:
        return gmtime(now if seconds is None else seconds)

    def local_fields(seconds: float | None = None, /, *, of: Any = time.localtime) -> Any:
        return of(now if seconds is None else seconds)

    vars(time).update(
        dict.fromkeys(("time", "monotonic", "perf_counter"), lambda: now),
        **dict.fromkeys(("time_ns", "monotonic_ns"), lambda: int(now * 10**9)),
        sleep=sleep,
        gmtime=fields,
        localtime=local_fields,
        strftime=lambda form, *when: strftime(form, *when or [local_fields()]),
    )
    _replace(datetime.date, today=lambda cls: cls.fromtimestamp(now))
    _replace(
        datetime.datetime,
        now=lambda cls, tz=None: cls.fromtimestamp(now, tz),
        utcnow=lambda cls: cls.fromtimestamp(now),  # local time is UTC here
    )
    sys._clear_type_cache()


def _replace(kind: type, **methods: Any) -> None:
    """A built-in class refuses `setattr`, and a subclass would not be plain data for a tool."""
    [attributes] = gc.get_referents(vars(kind))
    _REPLACED.extend(attributes[name] for name in methods)
    attributes.update({name: classmethod(method) for name, method in methods.items()})
