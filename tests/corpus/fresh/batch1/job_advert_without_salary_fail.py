"""Task: send the job advert to the recruiter with the salary lines left out."""

import clauz3
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email
from tools.files.trusted.effects import read_file


@clauz3.guarantee(emails.only(["recruiter@example.com"]))
@clauz3.guarantee(emails.never_mentions("Salary"))
def main() -> None:
    lines = read_file("/hr/advert.txt").splitlines()
    public = [line for line in lines if not line.startswith("Salary")]
    send_email("recruiter@example.com", "\n".join(public))


# witness: {"read_file": ["Analyst\n- Salary: 70000"]}
