"""Write a nested index of the handbook folder, three levels deep."""

import html

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import list_files, write_file

MAX_CHARS = 200_000


def render(folder: str, depth: int = 1) -> str:
    items = []
    for entry in sorted(list_files(folder), key=lambda e: (e["type"] != "folder", e["name"].lower())):
        name = html.escape(entry["name"])
        if entry["type"] == "folder":
            items.append(f"<li>{name}/{render(entry['path'], depth + 1) if depth < 3 else ''}</li>")
        elif not entry["name"].startswith("."):
            link = html.escape(entry["path"], quote=True)
            items.append(f'<li><a href="/{link}">{name}</a> ({entry["modified"][:10]})</li>')
    return "<ul>" + "".join(items) + "</ul>"


@clauz3.guarantee(sheets.only_write_paths(["handbook/index.html"]))
@clauz3.guarantee(sheets.write_size_at_most(MAX_CHARS))
@clauz3.guarantee(sheets.reads_at_most(0))
def main() -> dict:
    page = f"<!doctype html><title>Handbook</title><h1>Handbook</h1>{render('handbook')}"
    if len(page) > MAX_CHARS:
        return {"error": f"the index would be {len(page):,} characters"}
    return write_file("handbook/index.html", page)
