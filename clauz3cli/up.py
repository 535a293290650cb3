"""`clauz3 up`: the web server and the workers as children, and the sweeper in this process."""

import argparse
import contextlib
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

from django.conf import settings

from clauz3cli import setup
from clauz3cli.errors import CommandError
from clauz3cli.serve import DEFAULT_PORT, port_number, stop_signal

HOST = "127.0.0.1"
GRACE_SECONDS = 15  # for any part but the run worker, which has as long as its runs take
_QUIET_SECONDS = 5  # before we say why stopping takes so long

Parts = dict[str, subprocess.Popen[bytes]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    setup.add_arguments(parser)
    parser.add_argument("--data", type=Path, metavar="DIR", help="where keys and data are kept")
    parser.add_argument("--port", type=port_number, default=DEFAULT_PORT)


def run(args: argparse.Namespace) -> int:
    if _listening(args.port):
        raise CommandError(f"Port {args.port} is in use. Stop what uses it, or choose a --port.")
    if args.data:
        os.environ["CLAUZ3_DATA"] = str(args.data)
    if not os.environ.get("CLAUZ3_URL"):
        os.environ["CLAUZ3_URL"] = f"http://{HOST}:{args.port}"
    os.environ.setdefault("CLAUZ3_LOG_FORMAT", "text")
    if args.demo:
        os.environ["CLAUZ3_DEMO"] = "true"
    setup.prepare()
    welcome = setup.prepare_demo() if args.demo else _first_steps()

    from approvals.base import endpoints
    from approvals.workers.sweeper import sweep_until

    stop = stop_signal()
    parts = {
        "web": _start("web", "--host", HOST, "--port", str(args.port)),
        "proof-worker": _start("proof-worker"),
        "run-worker": _start("run-worker"),
    }
    if endpoints.configured():
        parts["notifier"] = _start("notifier")
    try:
        threading.Thread(target=sweep_until, args=[stop], daemon=True).start()
        while not _listening(args.port) and not stop.wait(0.05):
            _require_alive(parts)
        if not stop.is_set():
            print(f"\n{welcome}\nReady at {settings.PUBLIC_URL} (Ctrl-C stops it).", flush=True)
        while not stop.wait(0.5):
            _require_alive(parts)
    finally:
        stop.set()
        _stop(parts)
    return 0


def _first_steps() -> str:
    from django.contrib.auth.models import User

    if User.objects.exists():
        return ""
    where = f"CLAUZ3_DATA='{settings.DATA_FOLDER}' CLAUZ3_URL={settings.PUBLIC_URL}"
    return f"Nobody can sign in yet. Run: {where} clauz3 manage first_admin YOUR_NAME\n"


def _start(part: str, *options: str) -> subprocess.Popen[bytes]:
    from approvals.base.layers import loaded

    secrets = {name for layer in loaded().layers.values() for name in layer.secrets}
    secrets.add("CLAUZ3_HTTP_HEADERS")  # which the gateway uses too, even with the http layer off
    withheld = () if part == "run-worker" else secrets
    environment = {name: value for name, value in os.environ.items() if name not in withheld}
    # In a session of its own, a part hears of Ctrl-C once, from us: Celery takes a second
    # signal as an order to abandon its task. -P keeps the working directory off sys.path.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "clauz3cli", "serve", part, "--supervised", *options],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,  # Celery's greetings; logs go to stderr
        env=environment,
        start_new_session=True,
    )


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def _require_alive(parts: Parts) -> None:
    for name, process in parts.items():
        if process.poll() is not None:
            raise CommandError(f"The {name} ended with code {process.returncode}; stopping.")


def _stop(parts: Parts) -> None:
    for process in parts.values():
        process.terminate()
    impatient, deadline = stop_signal(), time.monotonic() + GRACE_SECONDS
    explaining = threading.Timer(_QUIET_SECONDS, _explain_wait, [parts["run-worker"]])
    explaining.daemon = True
    explaining.start()
    for name, process in parts.items():
        while process.poll() is None and not impatient.wait(0.05):
            if name != "run-worker" and time.monotonic() > deadline:
                break
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)  # whatever is left, with its own children
        process.wait()


def _explain_wait(run_worker: subprocess.Popen[bytes]) -> None:
    if run_worker.poll() is None:
        print(
            f"Waiting for runs to end. A tool has {settings.CALL_SECONDS:g} seconds to answer. "
            "Ctrl-C again ends them now, and leaves their calls in doubt.",
            file=sys.stderr,
        )
