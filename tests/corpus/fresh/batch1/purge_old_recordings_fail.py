"""Task: delete old meeting recordings, three at most in one run, and nothing but .mp4 files."""

import clauz3
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import delete_file, list_dir

FOLDER = "/meetings/recordings/"
LIMIT = 3


@clauz3.guarantee(files.only_delete_under(FOLDER))
@clauz3.guarantee(files.only_delete_suffix(".mp4"))
@clauz3.guarantee(files.deletes_at_most(LIMIT))
def main() -> None:
    old = [n for n in list_dir(FOLDER) if n.startswith("2024") and n.endswith(".mp4") and ".." not in n]
    deleted = 0
    while old and deleted <= LIMIT:
        delete_file(FOLDER + old.pop())
        deleted += 1


# witness: {"list_dir": [["2024a.mp4", "2024b.mp4", "2024c.mp4", "2024d.mp4"]]}
