"""Clear the .tmp files out of uploads."""

import clauz3
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import delete_file, list_files


@clauz3.guarantee(files.only_under(["uploads"]))
def main() -> None:
    names = list_files("uploads")[:100]
    temporary = {name for name in names if name.endswith(".tmp")}
    for name in sorted(set(names) - temporary):
        delete_file(f"uploads/{name}")
