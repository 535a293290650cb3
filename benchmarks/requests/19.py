"""Move notes/todo.txt into the archive folder."""

import clauz3
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import copy_file, delete_file


@clauz3.guarantee(files.only_under(["notes", "archive"]))
@clauz3.guarantee(files.deletes_at_most(1))
def main() -> None:
    copy_file("notes/todo.txt", "archive/todo.txt")
    delete_file("notes/todo.txt")
