"""The service's signing key, which lives in a file and never in the database.

The public halves of earlier keys are kept beside it. Every process notices a rotation at once.
"""

import json
import os
from functools import lru_cache
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import transaction

from approvals.base.audit import log
from approvals.base.sql import locks
from records import keys
from records.signing import signer_of


def create_key_if_missing() -> keys.SigningKey:
    try:
        return keys.load_or_create(settings.SIGNING_KEY_FILE)
    except (keys.BadKey, OSError) as error:
        raise ImproperlyConfigured(f"Cannot use the signing key: {error}") from error


def signing_key() -> keys.SigningKey:
    return _keys()[0]


def public_keys() -> keys.PublicKeys:
    return _keys()[1]


def why_unknown(jws: str) -> str | None:
    """What is wrong with our keys, if none of them is the one that this names as its signer."""
    if (kid := signer_of(jws)) is None or kid in public_keys():
        return None
    return (
        f"signed with the key {kid}, which is neither in {settings.SIGNING_KEY_FILE} nor in its "
        ".jwks file. Every part needs the same two files."
    )


@transaction.atomic
def rotate() -> keys.SigningKey:
    locks.take("signing key")
    (old, known), draft = _keys(), _beside("new")
    draft.unlink(missing_ok=True)
    new = keys.load_or_create(draft)
    # Save the public keys before switching, so a crash cannot lose one that was used.
    with _beside("jwks.new").open("w") as file:
        json.dump(keys.to_jwks({**known, **new.public_keys}), file)
        file.flush()
        os.fsync(file.fileno())
    _beside("jwks.new").replace(_beside("jwks"))
    draft.replace(settings.SIGNING_KEY_FILE)
    log.record("key.rotated", None, "service", old=old.kid, new=new.kid)
    return new


def _beside(suffix: str) -> Path:
    return Path(f"{settings.SIGNING_KEY_FILE}.{suffix}")


def _keys() -> tuple[keys.SigningKey, keys.PublicKeys]:
    # Only setup creates a key. If each process made its own, they would reject each other's.
    if (key_file := _version_of(settings.SIGNING_KEY_FILE)) is None:
        raise ImproperlyConfigured(
            f"There is no signing key at {settings.SIGNING_KEY_FILE}. Run `clauz3 setup`."
        )
    return _read((key_file, _version_of(f"{settings.SIGNING_KEY_FILE}.jwks")))


def _version_of(file: Path | str) -> object:
    try:
        found = os.stat(file)  # noqa: PTH116 (making a Path takes longer than this)
    except (FileNotFoundError, NotADirectoryError):
        return None
    return found.st_ino, found.st_mtime_ns


@lru_cache(maxsize=1)
def _read(versions_of_the_files: object) -> tuple[keys.SigningKey, keys.PublicKeys]:
    key, listed = create_key_if_missing(), _beside("jwks")
    try:
        earlier = keys.from_jwks(json.loads(listed.read_bytes())) if listed.exists() else {}
    except (ValueError, OSError) as error:
        raise ImproperlyConfigured(f"Cannot use the public keys in {listed}: {error}") from error
    return key, {**key.public_keys, **earlier}
