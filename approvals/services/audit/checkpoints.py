"""Signed checkpoints, in a file outside the database, against which an export can be checked."""

import time
from contextlib import suppress

from django.conf import settings

from approvals.base.audit import log
from approvals.base.signing import signing_key
from records.export import Checkpoint

EVERY_SECONDS = 3600


def write_if_due() -> None:
    path = settings.CHECKPOINT_FILE
    with suppress(FileNotFoundError):
        if time.time() - path.stat().st_mtime < EVERY_SECONDS:
            return
    with path.open("a") as file:
        print(Checkpoint.at(log.head()).sign(signing_key()), file=file)
