"""A tool that writes down each call that it really receives. Some labels make it hang."""

import os
import time
from pathlib import Path

import clauz3


@clauz3.trusted
def record(label: str) -> None:
    time.sleep(0.02)  # room for a kill before the effect, and after it
    if _hangs(label, "hangs-before"):
        time.sleep(60)
        raise clauz3.ToolError("nothing was recorded")
    with open(os.environ["RECORDER_FILE"], "a") as file:  # noqa: PTH123
        file.write(f"{clauz3.idempotency_key()} {label}\n")
    time.sleep(0.02)
    if _hangs(label, "hangs-after"):
        time.sleep(60)
    if _hangs(label, "answers-late"):
        time.sleep(float(os.environ["CLAUZ3_CALL_SECONDS"]) + 1)


def _hangs(label: str, how: str) -> bool:
    """Only a run's first call does, and only once, so that a resume gets past it."""
    marker = Path(f"{os.environ['RECORDER_FILE']}-{label}")
    if not label.endswith(f"{how}.0") or marker.exists():
        return False
    marker.touch()
    return True


@clauz3.contract
def at_most(count: int) -> clauz3.ContractSpec:
    return clauz3.effect(record).count() <= count
