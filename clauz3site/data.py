"""The data folder. Imports only the standard library, because the command line reads it too."""

import os
import secrets
import sys
import tempfile
from pathlib import Path

SECRET_KEY_FILE = "secret-key"


def data_folder() -> Path:
    """CLAUZ3_DATA, or else the place where this platform keeps a user's application data."""
    if chosen := os.environ.get("CLAUZ3_DATA"):
        try:
            return Path(chosen).expanduser().resolve()
        except RuntimeError as error:  # such as for ~nobody-known
            raise OSError(f"CLAUZ3_DATA cannot be {chosen!r}: {error}") from error
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support" / "clauz3"
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "clauz3"


def write_private(path: Path, text: str) -> None:
    """Replace the file in one step with one that only this account can read."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as draft:
        draft.write(text)
    Path(draft.name).replace(path)


def prepare_data_folder() -> None:
    """Make the folder, and Django's secret key unless the environment supplies one."""
    folder = data_folder()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not os.environ.get("CLAUZ3_SECRET_KEY") and not (folder / SECRET_KEY_FILE).exists():
        write_private(folder / SECRET_KEY_FILE, secrets.token_urlsafe(50))
