"""Read each request's body, up to the limit, before Django spends a thread on it."""

from django.conf import settings

from approvals.web.serving.protocol import App, Receive, Scope, Send, refuse, replay

_FRAMING = (b"content-length", b"transfer-encoding")


def read_bodies_first(app: App) -> App:
    limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0
    too_large = 413, "too-large", f"A request's body can be at most {limit:,} bytes."

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        if int(dict(scope["headers"]).get(b"content-length", 0)) > limit:
            return await refuse(send, *too_large)
        body, more = bytearray(), True
        while more:
            message = await receive()
            if message["type"] == "http.disconnect":
                return None
            body += message.get("body", b"")
            more = message.get("more_body", False)
            if len(body) > limit:
                return await refuse(send, *too_large)

        # Django reads a form by its length, so a chunked body is given one.
        headers = [header for header in scope["headers"] if header[0] not in _FRAMING]
        headers.append((b"content-length", b"%d" % len(body)))
        return await app({**scope, "headers": headers}, _body_first(bytes(body), receive), send)

    return application


def _body_first(body: bytes, receive: Receive) -> Receive:
    """A `receive` that gives the body first, and then the client's later messages."""
    first = [replay(body)]
    return lambda: (first.pop() if first else receive)()
