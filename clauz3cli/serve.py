"""`clauz3 serve`: one part of the service, in the foreground."""

import argparse
import ctypes
import logging
import os
import signal
import socket
import sys
import threading
import warnings
from contextlib import suppress

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from clauz3cli.errors import CommandError
from clauz3cli.setup import in_one_line, load_service, require_migrations, warn_of_likely_mistakes

logger = logging.getLogger(__name__)

DEFAULT_PORT = 8765
# A balancer keeps an idle connection for up to ten minutes. If we closed it first, a request that
# was sent on it at that moment would get a 502.
KEEP_ALIVE_SECONDS = 620
PARTS = ("web", "proof-worker", "run-worker", "scheduler", "notifier")


def port_number(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 65536:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 1 to 65535")
    return int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--host", default="127.0.0.1", help="web: the address to listen on")
    parser.add_argument("--port", type=port_number, default=DEFAULT_PORT, help="web: the port")
    parser.add_argument("--concurrency", type=int, help="workers: how many tasks at once")
    parser.add_argument("--supervised", action="store_true", help="stop when stdin closes")


def run(args: argparse.Namespace) -> int:
    if args.concurrency is not None and args.concurrency < 1:
        raise CommandError("--concurrency must be at least 1.")
    if args.supervised:
        threading.Thread(target=_stop_with_supervisor, daemon=True).start()
    _check_readiness(args.part)
    if not args.supervised:  # or `clauz3 up` has warned, and all parts share its folder
        warn_of_likely_mistakes(needs_key=args.part != "notifier")
        if not settings.REDIS_URL:
            logger.warning("REDIS_URL is not set, so the queues are in %s.", settings.DATA_FOLDER)
    match args.part:
        case "web":
            _web(args.host, args.port)
        case "proof-worker":
            return _worker("proofs", args.concurrency or 1)
        case "run-worker":
            from approvals.workers import slots

            with slots.sharing(concurrency := args.concurrency or 4):
                return _worker("runs", concurrency)
        case "notifier":
            from approvals.base import endpoints

            # An endpoint holds one thread at most, so this many leave one free whatever hangs.
            return _worker("notifications", args.concurrency or len(endpoints.configured()) + 1)
        case "scheduler":
            from approvals.workers.sweeper import sweep_until

            sweep_until(stop_signal())
    return 0


def stop_signal() -> threading.Event:
    """An event that Ctrl-C, SIGTERM or a closed terminal sets."""
    stop = threading.Event()
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, lambda *_: stop.set())
    return stop


def _stop_with_supervisor() -> None:
    # The pipe closes however the supervisor ends, kill -9 included.
    while os.read(sys.stdin.fileno(), 1):
        pass
    os.kill(os.getpid(), signal.SIGTERM)


@in_one_line()
def _check_readiness(part: str) -> None:
    load_service()
    from approvals.base.signing import signing_key

    if part == "notifier":
        from approvals.services.notifications import chat

        chat.check_urls()
    else:
        signing_key()
    if part == "web":
        _require_safe_settings()
    if part in ("proof-worker", "run-worker"):  # a proof worker replays programs too
        _require_sandbox()
    require_migrations()


def _require_safe_settings() -> None:
    try:
        _ = settings.SECRET_KEY
    except ImproperlyConfigured as error:
        raise CommandError("Set CLAUZ3_SECRET_KEY, or run `clauz3 setup` to make one.") from error
    if len(settings.SECRET_KEY) < 32 or len(set(settings.SECRET_KEY)) < 5:
        raise CommandError("CLAUZ3_SECRET_KEY can be guessed. Use `openssl rand -hex 32`.")
    if settings.DEBUG and settings.PUBLIC_URL.startswith("https:"):
        raise CommandError("CLAUZ3_DEBUG shows secrets, so it cannot be on with an https URL.")


def _require_sandbox() -> None:
    from approvals.base.layers import loaded
    from runner.sandbox import NoSandbox, Stop, execute

    def no_tools(_: object) -> None:
        raise Stop

    if not settings.NEEDS_KERNEL_SANDBOX:
        return
    with suppress(NoSandbox):
        if execute("def main(): pass", {}, loaded(), no_tools).isolation == "kernel":
            return
    raise CommandError(
        "The kernel cannot lock the sandbox down here. It needs Linux, and libseccomp2. "
        "To run without that, set CLAUZ3_ALLOW_WEAK_SANDBOX=true."
    )


def _give_back_large_blocks() -> None:
    """Left to itself, glibc lets each thread keep the most memory that it has ever needed."""
    trim_threshold, mmap_threshold = -1, -3  # as in malloc.h
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(mmap_threshold, 2**19)
        mallopt(trim_threshold, 2**22)


def _web(host: str, port: int) -> None:
    import uvicorn

    _give_back_large_blocks()
    from clauz3cli.hosted import with_mcp
    from clauz3site.asgi import application, waiting_room

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            waiting_room.close()  # uvicorn waits for open requests, and these would last a minute
            await super().shutdown(sockets)

    config = uvicorn.Config(
        with_mcp(application),
        host=host,
        port=port,
        log_config=None,
        ws="none",
        lifespan="off",
        server_header=False,
        proxy_headers=False,  # CLAUZ3_PROXIES alone says whose word to take for an address
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=10,
    )
    Server(config).run()


def _worker(queue: str, concurrency: int) -> int:
    from celery.exceptions import SecurityWarning

    # Imported here because Celery would look in the working directory first.
    import approvals.workers.tasks  # noqa: F401
    from clauz3site.celery import app

    # Celery's seven lines against running as root advise an option that this command lacks.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    if concurrency == 1:
        pool = "solo"
    elif queue == "notifications":
        pool = "threads"  # they only wait, and must share their locks on the endpoints
    elif settings.REDIS_URL or queue == "proofs":
        pool = "prefork"
    else:
        pool = "threads"  # a run's work is in its sandbox, and threads keep this set-up small
    worker = app.Worker(
        hostname=f"{queue}-{os.getpid()}@{os.uname().nodename}",
        queues=[queue],
        pool=pool,
        concurrency=concurrency,
        # With a limit, a pool of threads sleeps whenever it reaches it.
        prefetch_multiplier=0 if pool == "threads" else None,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    worker.start()
    return int(worker.exitcode or 0)
