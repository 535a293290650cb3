"""A tool that writes down each call that it really receives."""

import os
import time

import clauz3


@clauz3.trusted
def record(label: str) -> None:
    time.sleep(0.02)  # room for a kill before the effect, and after it
    with open(os.environ["RECORDER_FILE"], "a") as file:  # noqa: PTH123
        file.write(f"{clauz3.idempotency_key()} {label}\n")
    time.sleep(0.02)


@clauz3.contract
def at_most(count: int) -> clauz3.ContractSpec:
    return clauz3.effect(record).count() <= count
