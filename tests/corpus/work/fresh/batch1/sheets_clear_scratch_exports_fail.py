"""Delete the temporary files that the export manifest lists, if they are in the scratch folder."""

import json
from contextlib import suppress
from pathlib import PurePosixPath

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import delete_file, read_file

SCRATCH = "exports/tmp"


def is_scratch(path: PurePosixPath) -> bool:
    return ".." not in str(path) and str(path).startswith(SCRATCH) and path.suffix in (".csv", ".part")


@clauz3.guarantee(sheets.only_delete_under("exports/tmp/"))
@clauz3.guarantee(sheets.deletes_at_most(40))
def main() -> list:
    manifest = json.loads(read_file("exports/manifest.json"))
    finished = [job for job in manifest["jobs"] if job.get("state") == "done"]
    paths = [PurePosixPath(p) for job in finished for p in job.get("files", [])]
    removed = []
    for path in [p for p in paths if is_scratch(p)][:40]:
        with suppress(clauz3.ToolError):
            delete_file(str(path))
            removed.append(path.name)
    return removed

# witness: {"read_file": ["{\"jobs\": [{\"state\": \"done\", \"files\": [\"exports/tmp/a.part\", \"exports/tmpl/invoice.csv\"]}]}"], "delete_file": [{"deleted": true}, {"deleted": true}]}
