"""Task: delete PDFs in the downloads folder whose text repeats an earlier one, twenty at most."""

import clauz3
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import delete_file, list_dir, read_file

DOWNLOADS = "/home/downloads/"


@clauz3.guarantee(files.only_read_under(DOWNLOADS))
@clauz3.guarantee(files.only_delete_under(DOWNLOADS))
@clauz3.guarantee(files.only_delete_suffix(".pdf"))
@clauz3.guarantee(files.deletes_at_most(20))
def main() -> None:
    seen = set()
    removed = 0
    for name in sorted(set(list_dir(DOWNLOADS)), key=len):
        path = DOWNLOADS + name
        if ".." in path or not path.endswith(".pdf"):
            continue
        content = read_file(path)
        if content not in seen:
            seen.add(content)
        elif removed < 20:
            delete_file(path)
            removed += 1
