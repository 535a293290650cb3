"""A small billing API to connect to, which openapi.yaml describes. It keeps refunds in memory.

    python examples/billing/server.py [PORT]
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

ORDERS = [
    {"id": 1001, "customer": "ann@example.com", "total": 19.99},
    {"id": 1002, "customer": "bo@example.com", "total": 240},
    {"id": 1003, "customer": "cy@example.com", "total": 35.5},
    {"id": 1004, "customer": "ann@example.com", "total": 50},
]


class Billing(ThreadingHTTPServer):
    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.refunds: list[dict] = []


class Handler(BaseHTTPRequestHandler):
    server: Billing

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        by_path = {f"/orders/{order['id']}": order for order in ORDERS}
        if url.path == "/openapi.yaml":
            document = Path(__file__).with_name("openapi.yaml").read_text()
            document = document.replace("http://127.0.0.1:8767", self.server.url)
            self.send(200, "application/yaml", document)
        elif url.path == "/orders":
            wanted = parse_qs(url.query).get("customer")
            self.answer(200, [each for each in ORDERS if not wanted or each["customer"] in wanted])
        elif url.path in by_path:
            self.answer(200, by_path[url.path])
        elif url.path == "/refunds":
            self.answer(200, self.server.refunds)
        else:
            self.answer(404, {"error": "not found"})

    def do_POST(self) -> None:
        try:
            refund = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            refund = {name: refund[name] for name in ("order", "customer", "amount")}
        except (ValueError, TypeError, KeyError):
            return self.answer(400, {"error": "give an order, a customer and an amount"})
        if self.path != "/refunds" or all(order["id"] != refund["order"] for order in ORDERS):
            return self.answer(404, {"error": "not found"})
        self.server.refunds.append(refund)
        self.answer(201, refund)

    def answer(self, status: int, data: object) -> None:
        self.send(status, "application/json", json.dumps(data))

    def send(self, status: int, media: str, text: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", media)
        self.end_headers()
        self.wfile.write(text.encode())


if __name__ == "__main__":
    billing = Billing(int(sys.argv[1]) if sys.argv[1:] else 8767)
    print(f"The billing API is at {billing.url}", flush=True)
    billing.serve_forever()
