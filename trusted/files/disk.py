"""The file operations. Each walks down from the root by descriptor and follows no link, so a
link that appears between a check and its use leads nowhere.
"""

import os
import secrets
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from clauz3 import ToolError, _decoding, idempotency_key, run_warnings

from .paths import is_plain

MOST_BYTES = 2**20  # of a file that a program reads
MOST_NAMES = 10_000
TIMEOUT = 20  # seconds, for a copy


class Unconfirmed(Exception):
    """A change was made, but the disk has not confirmed it."""


@contextmanager
def _known_failures() -> Iterator[None]:
    """Each operation takes effect in one step, so an error before that step has changed no file."""
    try:
        yield
    except (OSError, ValueError) as error:
        raise ToolError(str(error)) from error


@contextmanager
def _after_the_change() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unconfirmed(f"the change was made, but may not last: {error}") from error


def root() -> Path:
    if not (setting := os.environ.get("CLAUZ3_FILES_ROOT")):
        return Path("no folder yet")
    folder, data = Path(setting), os.environ.get("CLAUZ3_DATA")
    if not folder.is_absolute():
        raise ValueError(f"CLAUZ3_FILES_ROOT must be an absolute path, not {setting!a}")
    for own in filter(None, (data, os.environ.get("CLAUZ3_SIGNING_KEY"))):
        if Path(own).resolve().is_relative_to(folder.resolve()):
            raise ValueError(f"CLAUZ3_FILES_ROOT must not hold the service's keys, in {own}")
    return folder


@_known_failures()
def read(path: str) -> str:
    with _reading(path) as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise ValueError(f"{path!a} is larger than {MOST_BYTES:,} bytes")
    try:
        text, guess = _decoding.of_file(content)
    except _decoding.NotText as error:
        raise ValueError(f"{path!a} {error}") from None
    if guess and guess.startswith("utf"):
        raise ValueError(f"{path!a} looks like UTF-16 with no byte order mark. Save it as UTF-8")
    if guess:
        run_warnings()[idempotency_key()] = f"{path!a} is not UTF-8, so it was read as {guess}."
    return text


@_known_failures()
def names(folder: str) -> list[str]:
    with _folder([] if folder == "." else _segments(folder)) as here, os.scandir(here) as entries:
        found = sorted(each.name for each in entries if each.is_file(follow_symlinks=False))
    if len(found) > MOST_NAMES:
        raise ValueError(f"{folder!a} holds more than {MOST_NAMES:,} files")
    return found


@_known_failures()
def write(path: str, text: str) -> None:
    content = text.encode()
    with _writing(path, replace=True) as file:
        file.write(content)


@_known_failures()
def copy(source: str, destination: str) -> None:
    deadline = time.monotonic() + TIMEOUT
    with _reading(source) as old, _writing(destination, replace=False) as new:
        os.fchmod(new.fileno(), os.fstat(old.fileno()).st_mode & 0o777)
        while chunk := old.read(MOST_BYTES):
            if time.monotonic() > deadline:
                raise TimeoutError(f"copying {source!a} took over {TIMEOUT} s, so no copy was made")
            new.write(chunk)


@_known_failures()
def delete(path: str) -> None:
    *parents, name = _segments(path)
    with _folder(parents) as here:
        _require_file(os.lstat(name, dir_fd=here), path)
        os.unlink(name, dir_fd=here)
        with _after_the_change():
            os.fsync(here)


def _segments(path: str) -> list[str]:
    if not is_plain(path):
        raise ValueError(f"{path!a} is not a plain path beneath the root")
    # Python reads "\udcc3\udca9" as the bytes of "é", which would give one file two spellings.
    if (usual := os.fsdecode(os.fsencode(path))) != path:
        raise ValueError(f"{path!a} is another spelling of {usual!a}")
    return path.split("/")


def _require_file(status: os.stat_result, path: str) -> None:
    if not stat.S_ISREG(status.st_mode):
        raise ValueError(f"{path!a} is a folder, a link or a device, and not a file")


@contextmanager
def _folder(segments: list[str], make: bool = False) -> Iterator[int]:
    here = os.open(root(), os.O_RDONLY | os.O_DIRECTORY)
    try:
        for name in segments:
            if make:
                with suppress(FileExistsError):
                    os.mkdir(name, dir_fd=here)
                    os.fsync(here)
            parent = here
            here = os.open(name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
            os.close(parent)
        yield here
    finally:
        os.close(here)


@contextmanager
def _reading(path: str) -> Iterator[BinaryIO]:
    *parents, name = _segments(path)
    with _folder(parents) as here:
        _require_file(os.lstat(name, dir_fd=here), path)
        # Without O_NONBLOCK, a pipe put here since the check would hang the worker.
        opened = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=here)
    with os.fdopen(opened, "rb") as file:
        _require_file(os.fstat(opened), path)
        yield file


@contextmanager
def _writing(path: str, replace: bool) -> Iterator[BinaryIO]:
    """The file appears whole or not at all, and its other hard links keep what they had."""
    *parents, name = _segments(path)
    draft = f".clauz3-{secrets.token_hex(8)}"
    with _folder(parents, make=True) as here:
        opened = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666, dir_fd=here)
        try:
            with os.fdopen(opened, "wb") as file:
                with suppress(FileNotFoundError):
                    _require_file(old := os.lstat(name, dir_fd=here), path)
                    if not replace:
                        raise FileExistsError(f"{path!a} exists, and a copy replaces nothing")
                    os.fchmod(opened, old.st_mode & 0o777)
                yield file
                file.flush()
                os.fsync(opened)
            put = os.rename if replace else os.link  # a link fails if the name has been taken
            put(draft, name, src_dir_fd=here, dst_dir_fd=here)
        finally:
            with suppress(OSError):  # a draft that is left over must not turn success into failure
                os.unlink(draft, dir_fd=here)
        with _after_the_change():
            os.fsync(here)
