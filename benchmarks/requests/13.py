"""Write a list of the open invoices and their amounts to reports/open.csv."""

import clauz3
from tools.db.trusted.effects import query
from tools.db.trusted.tables import Invoices
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import write_file


@clauz3.guarantee(files.only_changes(["reports/open.csv"]))
def main() -> None:
    rows = query(Invoices, limit=1000, where={"status": "open"})
    write_file("reports/open.csv", "\n".join(f"{row.id},{row.amount}" for row in rows))
