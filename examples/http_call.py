"""Ask a service how it is, and open a ticket if it is not well."""

import json

import clauz3
from tools.http.trusted import contracts as http
from tools.http.trusted.effects import http_get, http_post

HOST = "127.0.0.1:8766"


@clauz3.guarantee(http.only_hosts([HOST]))
@clauz3.guarantee(http.at_most(2))
@clauz3.guarantee(http.posts_at_most(1))
def main() -> None:
    status = http_get(f"http://{HOST}/status").strip()
    if status != "ok":
        print(http_post(f"http://{HOST}/tickets", json.dumps({"title": f"Status: {status}"})))
