"""An authenticator app (RFC 6238)."""

import base64
import time

from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP


def code(key):
    return TOTP(base64.b32decode(key), 6, SHA1(), 30).generate(time.time()).decode()
