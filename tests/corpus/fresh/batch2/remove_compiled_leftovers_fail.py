"""Task: delete the .log files left in the build folder, and nothing else."""

import re

import clauz3
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import delete_file, list_dir

BUILD = "/project/build/"


@clauz3.guarantee(files.only_delete_under(BUILD))
@clauz3.guarantee(files.only_delete_suffix(".log"))
def main() -> None:
    for name in list_dir(BUILD):
        if re.fullmatch(r"[\w-]+.log", name):
            delete_file(BUILD + name)


# witness: {"list_dir": [["changelog"]]}
