"""Signed documents: a dataclass, as the JSON payload of a compact JWS."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import jwt

from records.keys import ALGORITHM, PublicKeys, SigningKey


class BadDocument(ValueError):
    """A document that is malformed, of another kind, or not signed by a known key."""


@dataclass(frozen=True, kw_only=True)
class Document:
    # The type is signed with the payload, so one kind of document cannot pass for another.
    KIND: ClassVar[str]
    VERSION: ClassVar[int] = 1

    def claims(self) -> dict[str, Any]:
        return dict(vars(self))

    def sign(self, key: SigningKey) -> str:
        payload = json.dumps({"v": self.VERSION, **self.claims()}, separators=(",", ":"))
        headers = {"typ": self.media_type(), "kid": key.kid}
        return jwt.PyJWS().encode(payload.encode("ascii"), key.private, ALGORITHM, headers)

    @classmethod
    def verify(cls, token: str, keys: PublicKeys) -> Self:
        """The document in `token`, if one of `keys` signed it. Says nothing about expiry."""
        jws = jwt.PyJWS()
        try:
            header = _header(token)
            key = keys.get(header.get("kid", ""))
            if key is None:
                raise BadDocument(f"the {cls.KIND} is signed by an unknown key")
            payload = jws.decode(token, key, algorithms=[ALGORITHM])
        except jwt.InvalidSignatureError as error:
            raise BadDocument(f"the {cls.KIND}'s signature does not match its content") from error
        except (jwt.PyJWTError, UnicodeError) as error:
            raise BadDocument(f"the {cls.KIND} is not a JWS signed with Ed25519") from error
        if header.get("typ") != cls.media_type():
            raise BadDocument(f"this signed document is no {cls.KIND}")
        claims = json.loads(payload)
        if (version := claims.pop("v", None)) != cls.VERSION:
            raise BadDocument(f"the {cls.KIND} has format version {version}, which is unknown here")
        return cls(**claims)

    @classmethod
    def media_type(cls) -> str:
        return f"clauz3-{cls.KIND}+jwt"


def signer_of(token: str) -> str | None:
    """The id of the key that it names. Nothing is checked."""
    with suppress(jwt.PyJWTError, UnicodeError):
        return _header(token).get("kid")
    return None


def _header(token: str) -> dict[str, Any]:
    return jwt.PyJWS().get_unverified_header(token.partition(".")[0] + "..")  # not all of it
