"""Paths as contract arguments. They are checked as text and never touch the disk."""

from dataclasses import dataclass

from clauz3._path_safety import is_plain_path


def _check(value: object) -> None:
    if type(value) is not str:
        raise TypeError(f"a path is a string, not {type(value).__name__}")
    if not value or "\0" in value or ":" in value or not is_plain_path(value):
        raise ValueError(f"{value!r} is not a plain path")


@dataclass(frozen=True)
class DirectoryPath:
    value: str

    def __post_init__(self) -> None:
        _check(self.value)


@dataclass(frozen=True)
class FilePath:
    value: str

    def __post_init__(self) -> None:
        _check(self.value)
        if self.value == "." or self.value.endswith("/"):
            raise ValueError(f"{self.value!r} names a folder, not a file")
