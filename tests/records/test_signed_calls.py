"""One key signs both HTTP requests and documents."""

import base64

import fiki
import httpx
import pytest
from jwt.utils import base64url_decode, base64url_encode

from records import signed_calls
from records.export import Checkpoint
from records.keys import SigningKey
from records.receipts import Outcome, PreviewReceipt, Receipt
from records.signing import BadDocument

KEY = SigningKey.generate()
RECEIPT = Receipt(
    jti="rcp_1", sub="clr_1", digest="", guarantees=[], tools=[], approved_by={}, iat=0, exp=1
)
DOCUMENT, _, DOCUMENTS_SIGNATURE = RECEIPT.sign(KEY).rpartition(".")


def signed(url):
    return signed_calls.headers_for(lambda: KEY, RECEIPT, httpx.Request("GET", url), [])


def verify(url, headers):
    return fiki.verify_request(
        method="GET",
        url=url,
        headers=headers,
        body=b"",
        max_age=60,
        authorities=None,
        expected_aid=fiki.to_aid(KEY.public_keys[KEY.kid].public_bytes_raw()),
    )


@pytest.mark.parametrize(
    ("given", "sent"),
    [
        ("HTTPS://API.example.com:443", "https://api.example.com/"),
        ("http://[::1]:8080/a/../b?", "http://[::1]:8080/b"),
        ("https://bücher.example/ü#top", "https://xn--bcher-kva.example/%C3%BC"),
    ],
)
def test_a_url_is_signed_as_the_client_sends_it(given, sent):
    assert verify(sent, signed(given)).keyid == KEY.kid


@pytest.mark.parametrize("kind", [Receipt, PreviewReceipt, Outcome, Checkpoint])
def test_a_calls_signature_makes_no_document(kind):
    """Not even if the agent puts a document in the URL, to have it signed."""
    headers = signed(f"https://api/{DOCUMENT}")
    text = "\n".join(
        [
            *('"@method": GET', '"@authority": api', f'"@path": /{DOCUMENT}', '"@query": ?'),
            f'"content-digest": {headers["Content-Digest"]}',
            '"clauz3-receipt": rcp_1',
            f'"@signature-params": {headers["Signature-Input"].removeprefix("clauz3=")}',
        ]
    )
    signature = base64.b64decode(headers["Signature"].split(":")[1])
    KEY.public_keys[KEY.kid].verify(signature, text.encode())  # so this is what was signed
    for start in text, DOCUMENT:
        with pytest.raises(BadDocument):
            kind.verify(f"{start}.{base64url_encode(signature).decode()}", KEY.public_keys)


def test_a_documents_signature_signs_no_call():
    headers = signed(url := f"https://api/{DOCUMENT}")
    verify(url, headers)
    borrowed = base64.b64encode(base64url_decode(DOCUMENTS_SIGNATURE)).decode()
    with pytest.raises(fiki.errors.SignatureMismatch):
        verify(url, headers | {"Signature": f"clauz3=:{borrowed}:"})
