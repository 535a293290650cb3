"""Check the IBANs in the payee sheet and share the rejects with the accounts team."""

import csv
import io

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import read_file, share_file, write_file

REJECTS = "finance/payees-rejected.csv"
ACCOUNTS = ["priya", "tom"]


def valid_iban(raw: str) -> bool:
    iban = "".join(raw.split()).upper()
    if not (15 <= len(iban) <= 34 and iban.isascii() and iban.isalnum()):
        return False
    return int("".join(str(int(ch, 36)) for ch in iban[4:] + iban[:4])) % 97 == 1


@clauz3.guarantee(sheets.only_write_paths([REJECTS]))
@clauz3.guarantee(sheets.only_share_domain("example.com"))
@clauz3.guarantee(sheets.shares_each_once())
@clauz3.guarantee(sheets.only_roles(["commenter"]))
def main() -> int:
    reader = csv.DictReader(io.StringIO(read_file("finance/payees.csv")))
    bad = [(reader.line_num, row) for row in reader if not valid_iban(row.get("iban") or "")]
    if not bad:
        return 0

    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(["line", "payee", "iban_ending"])
    writer.writerows((line, row["payee"], (row.get("iban") or "")[-4:]) for line, row in bad)
    write_file(REJECTS, buffer.getvalue())
    for person in ACCOUNTS:
        share_file(REJECTS, f"{person}@example.com", role="commenter")
    return len(bad)
