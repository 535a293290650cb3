"""A notes API that takes only calls that the approval service has signed. See docs/signed-calls.md.

    pip install fiki pyjwt    # fiki is an RFC 9421 verifier
    python examples/signed/server.py KEYS_URL [PORT]
"""

import json
import sys
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import fiki
import http_sfv
import jwt


class Refused(Exception):
    pass


class Verifier:
    def __init__(self, keys_url: str, host: str) -> None:
        # This fetches the keys again after five minutes, and on seeing a key that it does not know.
        self.keys = jwt.PyJWKClient(keys_url, cooldown_duration=0)
        self.host = host  # as callers write it, so that a call to another service is no good here
        self.seen: dict[str, int] = {}  # with several processes or threads, keep these in Redis

    def check(self, method: str, target: str, headers: dict[str, str], body: bytes) -> None:
        try:
            inputs = http_sfv.Dictionary()
            inputs.parse(headers["signature-input"].encode())
            signed = inputs["clauz3"].params
            key = self.keys.get_signing_key(signed["keyid"]).key
        except (KeyError, ValueError, jwt.PyJWTError):
            raise Refused("This call is not signed with a key that is known here.") from None
        try:
            covered = fiki.verify_request(
                method=method,
                url=target,
                headers=headers,
                body=body,
                expected_aid=fiki.to_aid(key.public_bytes_raw()),  # fiki's spelling of a key
                authorities=[self.host],
                minimum=["@method", "@authority", "@path", "@query", "content-digest"],
                max_age=60,
                skew=5,
            ).covered
        except fiki.FikiError as error:
            raise Refused(str(error)) from None
        previews_read = "clauz3-preview" in covered and method == "GET"
        if not ("clauz3-receipt" in covered or previews_read):
            raise Refused("Nobody has approved this call, and a preview may only GET.")

        self.seen = {nonce: end for nonce, end in self.seen.items() if time.time() < end + 60}
        if signed["nonce"] in self.seen:
            raise Refused("This call is a replay.")
        self.seen[signed["nonce"]] = signed["expires"]


class Notes(HTTPServer):
    def __init__(self, keys_url: str, port: int) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.verifier = Verifier(keys_url, f"127.0.0.1:{self.server_port}")
        self.notes: list[dict[str, str]] = []


class Handler(BaseHTTPRequestHandler):
    server: Notes

    def do_GET(self) -> None:
        headers = {name.lower(): value for name, value in self.headers.items()}
        length = headers.get("content-length", "")
        body = self.rfile.read(int(length)) if length.isdecimal() else b""
        try:
            self.server.verifier.check(self.command, self.path, headers, body)
        except Refused as refusal:
            return self.answer(401, {"error": str(refusal)})
        if self.command == "POST":
            note = {"text": body.decode(errors="replace"), "receipt": headers["clauz3-receipt"]}
            self.server.notes.append(note)
        self.answer(200, self.server.notes)

    do_POST = do_GET

    def answer(self, status: int, data: object) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(data).encode())


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    notes = Notes(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 8768)
    print(f"The notes API is at http://{notes.verifier.host}/notes", flush=True)
    notes.serve_forever()
