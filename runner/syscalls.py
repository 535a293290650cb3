"""The system calls that a program may make."""

import errno
import logging
import sys
import tempfile
from functools import cache

logger = logging.getLogger(__name__)

# Enough to compute, and to talk over the one socket that is already open. None of these opens a
# file or a socket, or starts, signals or inspects a process.
ALLOWED = (
    *("read", "write"),
    *("brk", "mmap", "mremap", "munmap", "mprotect", "madvise", "futex"),
    *("clock_gettime", "gettimeofday", "clock_nanosleep", "nanosleep", "getrandom"),
    *("rt_sigprocmask", "rt_sigreturn", "restart_syscall", "exit", "exit_group"),
)


@cache
def seccomp_filter() -> bytes:
    """The allow-list as a BPF program, or nothing on a system that cannot build one."""
    if sys.platform != "linux":
        return b""
    try:
        import pyseccomp
    except (ImportError, OSError, RuntimeError) as error:
        logger.warning("Programs will run without the kernel sandbox: %s", error)
        return b""
    rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM))
    for name in ALLOWED:
        rules.add_rule(pyseccomp.ALLOW, name)
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
