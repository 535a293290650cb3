"""Export each supplier contact as a vCard without replacing cards that already exist."""

import csv
import io
import re
import unicodedata

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import read_file, write_file

CARD = "BEGIN:VCARD\r\nVERSION:3.0\r\nFN:{name}\r\nORG:{company}\r\nEMAIL:{email}\r\nEND:VCARD\r\n"


def file_stem(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "_".join(re.findall(r"[a-z0-9]+", plain.lower())) or "contact"


@clauz3.guarantee(sheets.only_write_under("suppliers/cards/"))
@clauz3.guarantee(sheets.writes_each_once())
@clauz3.guarantee(sheets.never_overwrite())
def main() -> dict:
    used, skipped = set(), []
    for row in csv.DictReader(io.StringIO(read_file("suppliers/contacts.csv"))):
        stem = file_stem(row["name"])
        path, copy = f"suppliers/cards/{stem}.vcf", 1
        while path in used:
            copy += 1
            path = f"suppliers/cards/{stem}_{copy}.vcf"
        used.add(path)
        try:
            write_file(path, CARD.format_map(row), overwrite=False)
        except clauz3.ToolError:
            skipped.append(path)
    return {"written": len(used) - len(skipped), "skipped": skipped}
