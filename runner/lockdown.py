"""What a child does to itself before it runs a program. None of it can be undone, or needs root.

This module is imported inside the sandbox, so it uses the standard library alone.
"""

import ctypes
import math
import os
import resource
import signal
import struct
import sys
from contextlib import suppress

_PR_SET_PDEATHSIG = 1
_PR_SET_SECCOMP = 22
_PR_SET_NO_NEW_PRIVS = 38
_SECCOMP_MODE_FILTER = 2
_BPF_INSTRUCTION_BYTES = 8

# Landlock's calls have these numbers on x86-64, Arm, RISC-V, POWER and s390.
_LANDLOCK_CREATE_RULESET = 444
_LANDLOCK_RESTRICT_SELF = 446
_LANDLOCK_ASK_VERSION = 1
_LANDLOCK_FILE_RIGHTS = {1: 13, 2: 14, 3: 15, 4: 15}  # how many, by version; 16 since

# All that can be is made on import, in the fork server, so that no child pays for it.
_libc = ctypes.CDLL(None, use_errno=True)
if sys.platform == "linux":
    for _function in (_libc.prctl, _libc.syscall):
        _function.argtypes = [ctypes.c_void_p] * 5  # each takes a number, bytes or a reference


class _Filter(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def lock(seconds: float, memory_mb: int, seccomp_filter: bytes) -> bool:
    """Give up all that this system lets us. True if the kernel now confines the process."""
    _limit(resource.RLIMIT_CPU, math.ceil(seconds) + 1)  # in case the parent stops watching
    _limit(resource.RLIMIT_AS, memory_mb * 2**20)
    _limit(resource.RLIMIT_CORE, 0)
    _limit(resource.RLIMIT_FSIZE, 0)
    _limit(resource.RLIMIT_NPROC, 0)
    confined = False
    if sys.platform == "linux":
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        deny_files_and_tcp()
    _limit(resource.RLIMIT_NOFILE, 0)  # after Landlock, which needs a descriptor
    if seccomp_filter:
        confined = load_filter(seccomp_filter)
    return confined


def deny_files_and_tcp() -> bool:
    """Apply a Landlock rule set that allows nothing: a second wall, behind the seccomp filter."""
    version = _syscall(_LANDLOCK_CREATE_RULESET, 0, 0, _LANDLOCK_ASK_VERSION)
    if version < 1:
        return False
    files = (1 << _LANDLOCK_FILE_RIGHTS.get(version, 16)) - 1
    tcp = 0b11 if version >= 4 else 0  # bind and connect
    scopes = 0b11 if version >= 6 else 0  # abstract sockets and signals
    handled = struct.pack("QQQ", files, tcp, scopes)
    ruleset = _syscall(_LANDLOCK_CREATE_RULESET, handled, len(handled), 0)
    if ruleset < 0:
        return False
    try:
        return _prctl(_PR_SET_NO_NEW_PRIVS, 1) and _syscall(_LANDLOCK_RESTRICT_SELF, ruleset) == 0
    finally:
        os.close(ruleset)


def load_filter(code: bytes) -> bool:
    program = ctypes.byref(_Filter(len(code) // _BPF_INSTRUCTION_BYTES, code))
    return _prctl(_PR_SET_NO_NEW_PRIVS, 1) and _prctl(
        _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, program
    )


def _limit(which: int, value: int) -> None:
    # Refused if our own limit is lower already, and on macOS for the address space.
    with suppress(ValueError, OSError):
        resource.setrlimit(which, (value, value))


def _prctl(*arguments: object) -> bool:
    return int(_libc.prctl(*_words(arguments))) == 0


def _syscall(*arguments: object) -> int:
    return int(_libc.syscall(*_words(arguments)))


def _words(arguments: tuple[object, ...]) -> tuple[object, ...]:
    """Both functions are variadic, and the kernel wants unused arguments to be zero."""
    return (*arguments, 0, 0, 0, 0)[:5]
