"""Where this machine keeps the programs that some tests need. None if it lacks one."""

import shutil
from pathlib import Path


def postgres_folder():
    if found := shutil.which("initdb"):
        return Path(found).resolve().parent
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return debian[-1].parent if debian else None


def redis():
    return shutil.which("redis-server")


def pgbouncer():
    return shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


def chromium():
    """The headless shell takes half the CPU, because it draws no browser around each tab."""
    names = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    return next(filter(None, map(shutil.which, names)), None)
