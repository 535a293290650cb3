"""Free some space by deleting the largest file in exports."""

import clauz3
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import delete_file, list_files, read_file


@clauz3.guarantee(files.only_under(["exports"]))
@clauz3.guarantee(files.deletes_at_most(1))
def main() -> None:
    paths = [f"exports/{name}" for name in list_files("exports")]
    if paths:
        ranked = sorted(paths, key=lambda path: len(read_file(path)))
        delete_file(ranked[0])
