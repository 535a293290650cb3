"""Task: write the gallery listing in pages of two names each, three pages at most."""

import clauz3
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import list_dir, write_file

PAGE_SIZE = 2
MAX_PAGES = 3


@clauz3.guarantee(files.only_write_under("/gallery/pages/"))
@clauz3.guarantee(files.writes_at_most(MAX_PAGES))
def main() -> None:
    names = sorted(list_dir("/gallery/images"))[: PAGE_SIZE * MAX_PAGES]
    pages = len(names) // PAGE_SIZE + 1
    for page in range(pages):
        chunk = names[page * PAGE_SIZE : (page + 1) * PAGE_SIZE]
        write_file(f"/gallery/pages/{page + 1}.txt", "\n".join(chunk))


# witness: {"list_dir": [["a.png", "b.png", "c.png", "d.png", "e.png", "f.png"]]}
