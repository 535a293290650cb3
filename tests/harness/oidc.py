"""An OpenID Connect provider on loopback, which vouches for whatever `claims` holds."""

import base64
import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt

CLIENT, SECRET = "clauz3", "a client secret for the tests alone"


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.claims, self.challenges = {}, {}
        self.id_token_claims = {}  # further ones, which userinfo lacks
        self.environment = {
            "CLAUZ3_OIDC_ISSUER": self.url,
            "CLAUZ3_OIDC_CLIENT_ID": CLIENT,
            "CLAUZ3_OIDC_CLIENT_SECRET": SECRET,
            "CLAUZ3_OIDC_NAME": "Example ID",
            "no_proxy": "127.0.0.1",
        }
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, provider = urlsplit(self.path), self.server
        if address.path == "/authorization":
            query, code = dict(parse_qsl(address.query)), secrets.token_hex()
            provider.challenges[code] = query["code_challenge"]
            answer = urlencode({"code": code, "state": query["state"]})
            self._send({}, 302, Location=f"{query['redirect_uri']}?{answer}")
        elif address.path == "/userinfo":
            self._send(provider.claims)
        else:
            names = ("authorization", "token", "userinfo")
            endpoints = {f"{name}_endpoint": f"{provider.url}/{name}" for name in names}
            self._send({"issuer": provider.url, "jwks_uri": f"{provider.url}/keys", **endpoints})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        digest = hashlib.sha256(form["code_verifier"].encode()).digest()
        proof = base64.urlsafe_b64encode(digest).rstrip(b"=").decode()
        if (form["client_secret"], proof) != (SECRET, self.server.challenges.pop(form["code"])):
            return self._send({"error": "invalid_grant"}, 400)
        token = {"iss": self.server.url, "aud": CLIENT, "exp": int(time.time()) + 60}
        id_token = jwt.encode(token | self.server.claims | self.server.id_token_claims, SECRET)
        self._send({"access_token": "opaque", "token_type": "Bearer", "id_token": id_token})

    def _send(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
