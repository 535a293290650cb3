import json
import stat
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import jwt
import pytest
from joserfc import jws
from joserfc.jwk import KeySet

from records import journal
from records.keys import BadKey, SigningKey, from_jwks, load_or_create, to_jwks
from records.receipts import Outcome, Receipt
from records.signing import BadDocument

KEY = SigningKey.generate()
RECEIPT = Receipt(
    jti="rcp_1",
    sub="clr_1",
    digest="sha256:00",
    guarantees=[{"args": {"limit": 10**30, "text": "é\ud800", "ratio": 1.0}}],
    tools=["bank.withdraw"],
    approved_by={"kind": "person", "name": "ann"},
    iat=1,
    exp=2,
)
OUTCOME = Outcome(
    sub="clr_1",
    receipt="rcp_1",
    state="succeeded",
    isolation="kernel",
    journal=journal.digest([]),
    audit_seq=1,
    audit_hash="sha256:00",
    iat=3,
)


@pytest.mark.parametrize("document", [RECEIPT, OUTCOME])
def test_a_document_verifies_with_only_the_published_keys(document):
    keys = from_jwks(json.loads(json.dumps(to_jwks(KEY.public_keys))))
    assert type(document).verify(document.sign(KEY), keys) == document


@pytest.mark.filterwarnings("ignore:EdDSA")
def test_another_jose_library_verifies_a_receipt():
    keys = KeySet.import_key_set(to_jwks(KEY.public_keys))
    signed = jws.deserialize_compact(RECEIPT.sign(KEY), keys, algorithms=["EdDSA"])
    claims = json.loads(signed.payload)
    assert (claims["v"], claims["jti"]) == (1, "rcp_1")
    assert signed.headers()["kid"] == keys.keys[0].thumbprint()


def test_an_old_key_verifies_beside_a_new_one():
    keys = {**SigningKey.generate().public_keys, **KEY.public_keys}
    assert Receipt.verify(RECEIPT.sign(KEY), keys) == RECEIPT


def spliced():
    header, _, signature = RECEIPT.sign(KEY).split(".")
    return ".".join([header, replace(RECEIPT, exp=9).sign(KEY).split(".")[1], signature])


def with_header(claims, key, algorithm):
    return jwt.encode(claims, key, algorithm, {"kid": KEY.kid, "typ": "clauz3-receipt+jwt"})


@pytest.mark.parametrize(
    ("token", "cause"),
    [
        (spliced(), "signature does not match"),
        (RECEIPT.sign(replace(SigningKey.generate(), kid=KEY.kid)), "signature does not match"),
        (RECEIPT.sign(SigningKey.generate()), "unknown key"),
        (OUTCOME.sign(KEY), "is no receipt"),
        (with_header({"v": 1}, None, "none"), "not a JWS"),
        (with_header({"v": 2}, KEY.private, "EdDSA"), "version 2"),
        ("", "not a JWS"),
        ("a.b.\ud800", "not a JWS"),
    ],
    ids=["edited", "forged", "stranger", "outcome", "unsigned", "newer", "empty", "junk"],
)
def test_a_bad_receipt_is_refused_with_the_cause(token, cause):
    with pytest.raises(BadDocument, match=cause):
        Receipt.verify(token, KEY.public_keys)


def test_racing_starts_share_one_private_key_file(tmp_path):
    path = tmp_path / "keys" / "signing.pem"
    with ThreadPoolExecutor(8) as pool:
        assert len({key.kid for key in pool.map(load_or_create, [path] * 16)}) == 1
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert list(path.parent.iterdir()) == [path]


def test_a_damaged_key_file_is_reported_and_kept(tmp_path):
    path = tmp_path / "signing.pem"
    path.write_text("damaged")
    with pytest.raises(BadKey, match=r"signing\.pem"):
        load_or_create(path)
    assert path.read_text() == "damaged"


@pytest.mark.parametrize(
    "document",
    [[], {}, {"keys": 1}, {"keys": [1]}, {"keys": [{"kty": "oct", "k": "AA", "kid": "a"}]}],
)
def test_a_bad_key_set_is_refused(document):
    with pytest.raises(BadKey):
        from_jwks(document)


def test_the_journal_digest_covers_every_field_and_the_order():
    call = journal.Call(number=1, tool="bank.balance", line=3, arguments='{"a":1}')
    changes = [
        {},
        {"number": 2},
        {"tool": "bank.withdraw"},
        {"line": 4},
        {"arguments": '{"a":1.0}'},
        {"answer": "null"},
        {"error": "null"},
    ]
    calls = [replace(call, **change) for change in changes]
    journals = [[], calls, calls[::-1], *([each] for each in calls)]
    assert len({journal.digest(each) for each in journals}) == len(journals)
