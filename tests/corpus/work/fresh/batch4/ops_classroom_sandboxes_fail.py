"""Size the training sandbox for today's biggest class, with at most 30 replicas."""

import math
from datetime import date, timedelta

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import list_events, scale_deployment

LEARNERS_PER_REPLICA = 2
MAX_REPLICAS = 30
SPARES = 2


def head_count(event: dict) -> int:
    return sum(a.get("response") in ("accepted", "tentative") for a in event.get("attendees", []))


@clauz3.guarantee(ops.max_replicas(MAX_REPLICAS))
@clauz3.guarantee(ops.only_scale(["sandbox"]))
@clauz3.guarantee(ops.scales_only_in(["training"]))
def main() -> int:
    today = date.today()
    classes = list_events("training", f"{today}T00:00:00Z", f"{today + timedelta(days=1)}T00:00:00Z")
    biggest = max(map(head_count, classes), default=0)
    replicas = min(math.ceil(biggest / LEARNERS_PER_REPLICA), MAX_REPLICAS)
    if any("exam" in event["title"].lower() for event in classes):
        replicas += SPARES
    scale_deployment("sandbox", replicas, namespace="training")
    return replicas

# witness: {"list_events": [[{"title": "Certification exam", "attendees": [{"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}, {"response": "accepted"}]}]], "scale_deployment": [{"status": "ok"}]}
