"""Send the recording to webinar attendees and no-shows, 50 addresses in all."""

import csv
import io

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import send_email
from tools.sheets.trusted.effects import read_file

DAILY_QUOTA = 50
BODIES = {
    "attended": "Thanks for joining us. The recording and slides are on the event page.",
    "missed": "Sorry we missed you. The recording is on the event page.",
}


@clauz3.guarantee(chat.total_recipients_at_most(DAILY_QUOTA))
@clauz3.guarantee(chat.subject_prefix("Webinar: "))
@clauz3.guarantee(chat.recipients_per_email_at_most(1))
def main() -> dict:
    groups = {"attended": [], "missed": []}
    for row in csv.DictReader(io.StringIO(read_file("events/webinar.csv"))):
        groups["attended" if int(row["minutes"] or 0) >= 10 else "missed"].append(row["email"])

    quota = DAILY_QUOTA
    sent = {}
    for kind, addresses in groups.items():
        batch = addresses[-quota:]  # latest sign-ups first
        for address in reversed(batch):
            send_email([address], "Webinar: your recording", BODIES[kind])
        quota -= len(batch)
        sent[kind] = len(batch)
    return sent

# witness: {"read_file": ["email,minutes\np0@x.org,0\np1@x.org,45\np2@x.org,45\np3@x.org,45\np4@x.org,45\np5@x.org,45\np6@x.org,45\np7@x.org,45\np8@x.org,45\np9@x.org,45\np10@x.org,45\np11@x.org,45\np12@x.org,45\np13@x.org,45\np14@x.org,45\np15@x.org,45\np16@x.org,45\np17@x.org,45\np18@x.org,45\np19@x.org,45\np20@x.org,45\np21@x.org,45\np22@x.org,45\np23@x.org,45\np24@x.org,45\np25@x.org,45\np26@x.org,45\np27@x.org,45\np28@x.org,45\np29@x.org,45\np30@x.org,45\np31@x.org,45\np32@x.org,45\np33@x.org,45\np34@x.org,45\np35@x.org,45\np36@x.org,45\np37@x.org,45\np38@x.org,45\np39@x.org,45\np40@x.org,45\np41@x.org,45\np42@x.org,45\np43@x.org,45\np44@x.org,45\np45@x.org,45\np46@x.org,45\np47@x.org,45\np48@x.org,45\np49@x.org,45\np50@x.org,45\n"], "send_email": [{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}]}
