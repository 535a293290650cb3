"""The service's signing key, which lives in a file and never in the database."""

from functools import cache

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from records import keys


def create_key_if_missing() -> keys.SigningKey:
    try:
        return keys.load_or_create(settings.SIGNING_KEY_FILE)
    except (keys.BadKey, OSError) as error:
        raise ImproperlyConfigured(f"Cannot use the signing key: {error}") from error


@cache
def signing_key() -> keys.SigningKey:
    # Only set-up makes a key. Processes that each made their own would refuse each other's work.
    if not settings.SIGNING_KEY_FILE.exists():
        raise ImproperlyConfigured(
            f"There is no signing key at {settings.SIGNING_KEY_FILE}. Run `clauz3 setup`."
        )
    return create_key_if_missing()


def public_keys() -> keys.PublicKeys:
    return signing_key().public_keys
