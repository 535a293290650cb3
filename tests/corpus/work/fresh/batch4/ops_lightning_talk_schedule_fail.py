"""Give each lightning talk its own ten-minute slot on the demo-day calendar."""

import csv
import io
from datetime import datetime, timedelta

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import create_event
from tools.sheets.trusted.effects import read_file

SLOT = timedelta(minutes=10)


@clauz3.guarantee(ops.distinct_starts())
@clauz3.guarantee(ops.events_at_most(12))
@clauz3.guarantee(ops.only_calendars(["demo-day"]))
def main(opening: str) -> list[dict]:
    talks = list(csv.DictReader(io.StringIO(read_file("demo-day/proposals.csv"))))
    talks.sort(key=lambda talk: -int(talk["votes"]))
    first = datetime.fromisoformat(opening)

    programme = []
    for index, talk in enumerate(talks[:12]):
        hours, position = divmod(index, 6)
        start = first.replace(minute=position * 10)
        end = start + SLOT
        create_event("demo-day", talk["title"], start.isoformat(), end.isoformat(), [talk["speaker"]])
        programme.append({"session": hours + 1, "at": start.strftime("%H:%M"), "title": talk["title"]})
    return programme

# inputs: {"opening": "2025-07-04T14:00:00+00:00"}
# witness: {"read_file": ["title,speaker,votes\nTalk 0,s0@example.com,20\nTalk 1,s1@example.com,19\nTalk 2,s2@example.com,18\nTalk 3,s3@example.com,17\nTalk 4,s4@example.com,16\nTalk 5,s5@example.com,15\nTalk 6,s6@example.com,14\n"], "create_event": [{"id": "ev_0"}, {"id": "ev_1"}, {"id": "ev_2"}, {"id": "ev_3"}, {"id": "ev_4"}, {"id": "ev_5"}, {"id": "ev_6"}]}
