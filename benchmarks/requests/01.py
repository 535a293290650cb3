"""Clear the .log files out of tmp."""

import clauz3
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import delete_file, list_files


@clauz3.guarantee(files.only_under(["tmp"]))
def main() -> None:
    for name in list_files("tmp")[:100]:
        if name.endswith(".log"):
            delete_file(f"tmp/{name}")
