"""What a program can do with files. Paths start at the root, and look like `reports/may.txt`."""

import clauz3
from clauz3.events import performs

from . import disk
from .events import Delete, Read, Write
from .paths import is_plain


@clauz3.settings
def current() -> clauz3.Settings:
    root = disk.root()
    return clauz3.Settings({"root": str(root)}, f"These are real files, in {root}.")


@clauz3.requires(lambda path: is_plain(path))
@performs(lambda path: Read(path))
@clauz3.trusted(read_only=True, local=True)
@clauz3.shown("Read a file", labels={"path": "File"})
def read_file(path: str) -> str:
    """Read a text file, in UTF-8, UTF-16 or Windows-1252."""
    return disk.read(path)


@clauz3.requires(lambda folder: folder == "." or is_plain(folder))
@clauz3.ensures(lambda result: all("/" not in name and is_plain(name) for name in result))
@performs(lambda folder: Read(folder))
@clauz3.trusted(read_only=True, local=True)
@clauz3.shown("List a folder", labels={"folder": "Folder"})
def list_files(folder: str) -> list[str]:
    """List the names of the files in a folder.

    They are sorted, and leave out folders and links. The root is ".".
    """
    return disk.names(folder)


@clauz3.requires(lambda path, text: is_plain(path))
@performs(lambda path: Write(path))
@clauz3.trusted(reversibility="irreversible")
@clauz3.shown(
    "Write a file",
    noun="file written/files written",
    labels={"path": "File", "text": "Text"},
    text="text",
)
def write_file(path: str, text: str) -> None:
    """Write a text file, replacing any that is there, and making any missing folders."""
    disk.write(path, text)


@clauz3.requires(lambda source, destination: is_plain(source) and is_plain(destination))
@performs(lambda source, destination: [Read(source), Write(destination)])
@clauz3.trusted(reversibility="compensatable")
@clauz3.shown(
    "Copy a file",
    noun="file copied/files copied",
    labels={"source": "Original", "destination": "Copy"},
)
def copy_file(source: str, destination: str) -> None:
    """Copy a file to a path where there is none yet, making any missing folders."""
    disk.copy(source, destination)


@clauz3.requires(lambda path: is_plain(path))
@performs(lambda path: Delete(path))
@clauz3.trusted(reversibility="irreversible")
@clauz3.shown("Delete a file", noun="file deleted/files deleted", labels={"path": "File"})
def delete_file(path: str) -> None:
    """Delete a file."""
    disk.delete(path)
