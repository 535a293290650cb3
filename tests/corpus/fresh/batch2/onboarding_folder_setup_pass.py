"""Task: create the starter documents for the three new roles and tell HR."""

import clauz3
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import read_file, write_file

ROLES = ["Data Analyst", "Field Engineer", "Receptionist"]
DOCUMENTS = ["welcome", "checklist"]


def folder_for(role: str) -> str:
    return "/hr/onboarding/" + role.lower().replace(" ", "_")


@clauz3.guarantee(files.only_read_under("/hr/templates/"))
@clauz3.guarantee(files.only_write_under("/hr/onboarding/"))
@clauz3.guarantee(files.writes_at_most(6))
@clauz3.guarantee(emails.only(["hr@example.com"]))
def main() -> None:
    templates = {doc: read_file(f"/hr/templates/{doc}.md") for doc in DOCUMENTS}
    for role in ROLES:
        for doc, template in templates.items():
            write_file(f"{folder_for(role)}/{doc}.md", template.replace("{role}", role))
    send_email("hr@example.com", "Starter packs are ready for: %s" % ", ".join(ROLES))
