"""Shows a request as it goes on, for `clauz3 run` and `clauz3 status`."""

import json
import math
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from approvals.web.api_types import Request
from clauz3cli import report
from clauz3cli.client import Client
from clauz3cli.errors import CommandError
from clauz3cli.terminal import say

EXIT_CODES = "Exit code: 0 succeeded or standing, 1 another outcome, 2 an error, 3 still open."


def follow(client: Client, request: Request, timeout: float | None, as_json: bool) -> int:
    """With a timeout it also returns at a question, so that the caller can answer."""
    shown: list[str] = []
    versions = client.follow(request, math.inf if timeout is None else timeout)
    try:
        while True:
            with _status_line(request["state"]):
                if (latest := next(versions, None)) is None:
                    break
            request = latest
            # A second verdict comes only if a newer prover says something else.
            verdict = list(report.verdict(request["proof"])) if request["proof"] else []
            if verdict != shown and not as_json:
                say(shown := verdict)
            say(report.progress(request), sys.stderr if as_json else sys.stdout)
            if timeout is not None and request["state"] == "needs_info":
                break
    except (KeyboardInterrupt, CommandError):
        print(f"\nNo longer waiting. The request stands: {request['url']}", file=sys.stderr)
        raise
    say([json.dumps(client.whole(request))] if as_json else report.outcome(request))
    return 3 if not request["settled"] else int(request["state"] not in ("succeeded", "standing"))


@contextmanager
def _status_line(state: str) -> Iterator[None]:
    """On a terminal alone, and gone again before anything else is printed."""
    if not sys.stderr.isatty():
        yield
        return
    done, started = threading.Event(), time.monotonic()

    def tick() -> None:
        while not done.wait(0.2):
            minutes, seconds = divmod(int(time.monotonic() - started), 60)
            print(
                f"\r\x1b[K{ascii(state)[1:-1]}, {minutes}:{seconds:02}",
                end="",
                file=sys.stderr,
                flush=True,
            )

    (thread := threading.Thread(target=tick, daemon=True)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)
