"""Clear the logs out of a folder, once every one of them has a backup."""

import clauz3
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import copy_file, delete_file, list_files


@clauz3.guarantee(files.only_under(["inbox", "backup"]))
@clauz3.guarantee(files.only_deletes_ending(".log"))
@clauz3.guarantee(files.backs_up_each_file("backup"))
@clauz3.guarantee(files.no_overwrites())
def main() -> None:
    logs = sorted({name for name in list_files("inbox") if name.endswith(".log")})
    for name in logs:
        copy_file(f"inbox/{name}", f"backup/{name}")
    for name in logs:
        delete_file(f"inbox/{name}")
    print(f"Moved {len(logs)} logs.")
