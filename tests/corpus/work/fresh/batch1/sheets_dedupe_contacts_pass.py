"""Merge contacts that share an email address and save the clean list beside the rejects."""

import csv
import io
from email.utils import parseaddr

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import read_file, write_file

CLEAN, REJECTS = "crm/contacts-clean.csv", "crm/contacts-rejected.csv"


def to_csv(rows, columns) -> str:
    buffer = io.StringIO()
    writer = csv.DictWriter(buffer, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return buffer.getvalue()


@clauz3.guarantee(sheets.only_write_paths([CLEAN, REJECTS]))
@clauz3.guarantee(sheets.writes_each_once())
@clauz3.guarantee(sheets.no_deletes())
def main() -> dict:
    reader = csv.DictReader(io.StringIO(read_file("crm/contacts.csv").lstrip("\ufeff")))
    contacts, rejected = {}, []
    for row in reader:
        address = parseaddr(row.get("email") or "")[1].lower()
        if address.count("@") != 1:
            rejected.append(row)
            continue
        filled = {key: value for key, value in row.items() if value}
        contacts[address] = {**contacts.get(address, {}), **filled, "email": address}

    for path, rows in ((CLEAN, list(contacts.values())), (REJECTS, rejected)):
        if rows:
            write_file(path, to_csv(rows, reader.fieldnames))
    return {"kept": len(contacts), "rejected": len(rejected)}
