"""Task: save a JSON report of data problems in the active customer list. Mail nobody."""

import json
from collections import Counter

import clauz3
from tools.crm.trusted import contracts as crm
from tools.crm.trusted.effects import list_customers
from tools.email.trusted import contracts as emails
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import write_file


@clauz3.guarantee(emails.none())
@clauz3.guarantee(crm.only_segments(["active"]))
@clauz3.guarantee(files.only_write_under("/reports/"))
def main() -> None:
    customers = list_customers("active")
    addresses = Counter(c.email.strip().lower() for c in customers)
    report = {
        "rows": len(customers),
        "missing_name": sum(not c.name.strip() for c in customers),
        "bad_email": [c.email for c in customers if "@" not in c.email],
        "repeated": sorted(a for a, n in addresses.items() if n > 1),
    }
    write_file("/reports/crm-quality.json", json.dumps(report, indent=2))
