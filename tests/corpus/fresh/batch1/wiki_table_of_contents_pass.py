"""Task: build a table of contents from the first heading of every wiki page."""

import clauz3
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import list_dir, read_file, write_file

WIKI = "/wiki/"


def title_of(text: str, fallback: str) -> str:
    for line in text.splitlines():
        if line.startswith("# "):
            return line[2:].strip()
    return fallback


@clauz3.guarantee(files.only_read_under(WIKI))
@clauz3.guarantee(files.only_write_under(WIKI))
@clauz3.guarantee(files.writes_at_most(1))
def main() -> None:
    entries = []
    for name in sorted(list_dir(WIKI)):
        if ".." in name or not name.endswith(".md") or name == "index.md":
            continue
        title = title_of(read_file(f"{WIKI}{name}"), name.removesuffix(".md"))
        entries.append(f"- [{title}]({name})")
    write_file(f"{WIKI}index.md", "\n".join(["# Contents", ""] + entries))
