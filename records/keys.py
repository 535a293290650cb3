"""The Ed25519 signing key, kept in a file, and the public keys that check its signatures.

Every signature names its key by `kid`, and every check takes a set of keys, so a new key can
be used beside the old ones.
"""

import hashlib
import os
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import jwt
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from jwt.utils import base64url_encode

from records.hashing import canonical

ALGORITHM = "EdDSA"

PublicKeys = Mapping[str, Ed25519PublicKey]


class BadKey(ValueError):
    """A key file or a JWK set that cannot be used."""


@dataclass(frozen=True)
class SigningKey:
    kid: str
    private: Ed25519PrivateKey = field(repr=False)

    @classmethod
    def of(cls, private: Ed25519PrivateKey) -> Self:
        return cls(_thumbprint(private.public_key()), private)

    @classmethod
    def generate(cls) -> Self:
        return cls.of(Ed25519PrivateKey.generate())

    @property
    def public_keys(self) -> PublicKeys:
        return {self.kid: self.private.public_key()}


def load_or_create(path: Path) -> SigningKey:
    """Read the PEM key at `path`, making it first if need be. Racing processes get one key."""
    if not path.exists():
        _create(path)
    try:
        private = serialization.load_pem_private_key(path.read_bytes(), password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm) as error:
        raise BadKey(f"{path} is not an unencrypted PEM private key") from error
    if not isinstance(private, Ed25519PrivateKey):
        raise BadKey(f"{path} is not an Ed25519 key")
    return SigningKey.of(private)


def to_jwks(keys: PublicKeys) -> dict[str, list[dict[str, str]]]:
    return {
        "keys": [
            {**_jwk(key), "kid": kid, "alg": ALGORITHM, "use": "sig"} for kid, key in keys.items()
        ]
    }


def from_jwks(document: Any) -> PublicKeys:
    """The Ed25519 keys of a parsed JWK set."""
    try:
        members = jwt.PyJWKSet.from_dict(document).keys
    except (jwt.PyJWTError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise BadKey('this is not a JWK set: expected {"keys": [...]} with a usable key') from error
    keys = {
        member.key_id: member.key
        for member in members
        if isinstance(member.key_id, str) and isinstance(member.key, Ed25519PublicKey)
    }
    if not keys:
        raise BadKey("the JWK set holds no Ed25519 public key with a kid")
    return keys


def _create(path: Path) -> None:
    pem = Ed25519PrivateKey.generate().private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent) as draft:  # mode 600
        draft.write(pem)
        draft.flush()
        os.fsync(draft.fileno())
        # A link appears whole and, unlike a rename, never replaces the key of a faster process.
        with suppress(FileExistsError):
            path.hardlink_to(draft.name)


def _jwk(key: Ed25519PublicKey) -> dict[str, str]:
    return {"kty": "OKP", "crv": "Ed25519", "x": base64url_encode(key.public_bytes_raw()).decode()}


def _thumbprint(key: Ed25519PublicKey) -> str:
    """RFC 7638."""
    return base64url_encode(hashlib.sha256(canonical(_jwk(key)).encode()).digest()).decode()
