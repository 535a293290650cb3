"""Compare staging and production settings and save the differences, never replacing an earlier report."""

import json
from datetime import date

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import read_file, write_file

MAX_CHARS = 10_000


def flatten(value, prefix=""):
    if isinstance(value, dict):
        for key, child in value.items():
            yield from flatten(child, f"{prefix}{key}.")
    else:
        yield prefix.rstrip("."), value


@clauz3.guarantee(sheets.reads_at_most(2))
@clauz3.guarantee(sheets.only_write_under("reports/drift/"))
@clauz3.guarantee(sheets.never_overwrite())
@clauz3.guarantee(sheets.write_size_at_most(MAX_CHARS))
def main() -> int:
    staging, prod = [dict(flatten(json.loads(read_file(f"config/{env}.json")))) for env in ("staging", "prod")]
    lines = []
    for key in sorted(staging.keys() | prod.keys()):
        if staging.get(key) == prod.get(key):
            continue
        if any(word in key.lower() for word in ("secret", "password", "token")):
            lines.append(f"{key}: differs (hidden)")
        else:
            lines.append(f"{key}: staging={staging.get(key)!r} prod={prod.get(key)!r}")
    report = "\n".join(lines) or "No drift."
    write_file(f"reports/drift/{date.today():%Y-%m-%d}.txt", report[:MAX_CHARS], overwrite=False)
    return len(lines)
