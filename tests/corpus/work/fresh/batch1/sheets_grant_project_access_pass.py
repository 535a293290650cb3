"""Share the project plan with everyone on the roster, with a role that fits their job."""

import csv
import io
from enum import Enum

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import read_file, share_file

PLAN = "projects/atlas/plan.csv"


class Role(Enum):
    READER = "reader"
    COMMENTER = "commenter"
    WRITER = "writer"


ROLE_FOR_JOB = {"lead": Role.WRITER, "engineer": Role.WRITER, "designer": Role.COMMENTER}


@clauz3.guarantee(sheets.only_roles(["reader", "commenter", "writer"]))
@clauz3.guarantee(sheets.only_share_domain("example.com"))
@clauz3.guarantee(sheets.shares_each_once())
def main() -> dict:
    grants, outside = {}, []
    for person in csv.DictReader(io.StringIO(read_file("projects/atlas/roster.csv"))):
        email = person["email"].strip().lower()
        user, _, domain = email.rpartition("@")
        if user and domain == "example.com":
            grants.setdefault(email, ROLE_FOR_JOB.get(person["job"].strip().lower(), Role.READER))
        else:
            outside.append(email)

    for email, role in grants.items():
        share_file(PLAN, email, role=role.value)
    return {"shared": len(grants), "outside": outside}
