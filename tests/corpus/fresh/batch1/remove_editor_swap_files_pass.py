"""Task: remove up to 30 editor swap files from the project folder and log what went."""

import clauz3
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import delete_file, list_dir, write_file

ROOT = "/projects/site/"


def is_swap(name: str) -> bool:
    return name.endswith(".swp") and ".." not in name and "/" not in name


@clauz3.guarantee(files.only_delete_under(ROOT))
@clauz3.guarantee(files.only_delete_suffix(".swp"))
@clauz3.guarantee(files.deletes_at_most(30))
@clauz3.guarantee(files.only_write_under("/logs/"))
def main() -> None:
    doomed = sorted(filter(is_swap, list_dir(ROOT)))[:30]
    for name in doomed:
        delete_file(ROOT + name)
    write_file("/logs/swap-cleanup.txt", f"Removed {len(doomed)} files\n" + "\n".join(doomed))
