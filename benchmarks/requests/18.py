"""Delete the oldest dump in dumps. Their names begin with the date."""

import clauz3
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import delete_file, list_files


@clauz3.guarantee(files.only_under(["dumps"]))
@clauz3.guarantee(files.deletes_at_most(1))
def main() -> None:
    names = list_files("dumps")
    if names:
        delete_file(f"dumps/{min(names)}")
