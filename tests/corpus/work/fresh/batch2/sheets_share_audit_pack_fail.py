"""Give the auditors named in the engagement file read access to the year-end statements."""

import json
import re

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import list_files, read_file, share_file

AUDITOR = re.compile(r"[\w.+-]+@audit\.example\.com")


@clauz3.guarantee(sheets.only_share_domain("audit.example.com"))
@clauz3.guarantee(sheets.only_roles(["reader"]))
@clauz3.guarantee(sheets.shares_at_most(30))
def main() -> dict:
    engagement = json.loads(read_file("finance/audit/engagement.json"))
    contacts = {member["email"].strip().lower() for member in engagement["team"]}
    auditors = sorted(filter(AUDITOR.match, contacts))
    documents = [f["path"] for f in list_files("finance/year-end") if f["name"].endswith(".csv")]
    if len(auditors) * len(documents) > 30:
        raise ValueError("too many grants; share the folder instead")
    for path in documents:
        for email in auditors:
            share_file(path, email, role="reader")
    return {"auditors": auditors, "documents": len(documents)}

# witness: {"read_file": ["{\"team\": [{\"email\": \"lee@audit.example.com.au\"}]}"], "list_files": [[{"name": "pnl.csv", "path": "finance/year-end/pnl.csv"}]], "share_file": [{"id": "perm_1"}]}
