"""An HTTP server on 127.0.0.1 that stands for a webhook's receiver, a chat or an API."""

import base64
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook

WEBHOOK_SECRET = "whsec_" + base64.b64encode(b"used by the tests alone, 32 long").decode()


class Listener:
    """Gives its answers in turn, then the last for ever.

    An answer is a status, a method's name, a body, or a tuple of status, headers and body.
    """

    def __init__(self, *answers, tls=None):
        self.answers, self.received = list(answers or [200]), []  # (headers, body)
        self.targets = []  # (method, path)
        self.released = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.listener = self
        self.host = f"127.0.0.1:{self._server.server_port}"
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://{self.host}/s3cret"
        self.chat_url = self.url.replace("http", "json")
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def verified(self):
        return [Webhook(WEBHOOK_SECRET).verify(body, headers) for headers, body in self.received]

    def events(self):
        return [each["type"] for each in self.verified()]

    def bodies(self):
        return [json.loads(body) for _, body in self.received]

    def stop(self):
        self.released.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.listener = self.server.listener
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.listener.targets.append((self.command, self.path))
        self.listener.received.append((dict(self.headers), body))
        answers = self.listener.answers
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        with suppress(ConnectionError):
            if isinstance(answer, str):
                getattr(self, answer)()
            elif isinstance(answer, tuple):
                self.reply(*answer[:2])
                self.wfile.write(answer[2].encode() if type(answer[2]) is str else answer[2])
            elif isinstance(answer, bytes):
                self.reply(200)
                self.wfile.write(answer)
            else:
                self.reply(answer)

    do_GET = do_HEAD = do_PUT = do_PATCH = do_DELETE = do_POST

    def reply(self, status, headers=()):
        self.send_response(status)
        for name, value in {"Location": "/elsewhere", **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()

    def mislabelled(self):
        self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/plain; charset=utf-16\r\n\r\n")
        self.wfile.write(self.headers["Authorization"].encode())

    def drop(self):
        """Closes the connection without a word."""

    def hang(self):
        self.listener.released.wait()
        self.reply(200)

    def drip(self):
        self.wfile.write(b"HTTP/1.0 200 OK\r\nSlow: ")
        while not self.listener.released.wait(0.05):
            self.wfile.write(b"z")

    def flood(self):
        self.reply(200)
        while not self.listener.released.is_set():
            self.wfile.write(b"z" * 2**20)

    def log_message(self, *_):
        pass
