"""Plays the model's part for a framework. It runs in that framework's environment, not in ours.

Each `with_NAME.py` wraps `next_call` in its framework's test double, and gives that to `run`:

    .venv/frameworks/NAME/bin/python with_NAME.py MANUAL.py TASK REPORT.json
"""

import asyncio
import json
import re
import runpy
import sys
from pathlib import Path

import httpx2

report = {"shown": [], "protocols": [], "hosts": []}


def next_call(last_message):
    """The tool to call and its arguments, or None to finish. The first message is the task."""
    report["shown"].append(last_message)
    if len(report["shown"]) == 1:
        return "submit_program", json.loads(last_message)
    if "Call wait_for_request" in last_message:
        return "wait_for_request", {"request_id": re.search(r"clr_[0-9a-f]+", last_message)[0]}
    return None


def run(model):
    """Call the manual's `ask`, and write down what happened."""
    manual, task, destination = sys.argv[1:]
    _note_protocols()
    report["answer"] = asyncio.run(runpy.run_path(manual)["ask"](model, task))
    Path(destination).write_text(json.dumps(report))


def _note_protocols():
    send = httpx2.AsyncClient.send

    async def noting(client, request, **options):
        if b'"tools/call"' in request.content:
            report["protocols"].append(request.headers["MCP-Protocol-Version"])
        return await send(client, request, **options)

    httpx2.AsyncClient.send = noting


def _stay_local(event, arguments):
    """A framework may swallow the error, so the host is also noted."""
    if event == "socket.getaddrinfo":
        host = arguments[0].decode() if isinstance(arguments[0], bytes) else arguments[0]
    elif event == "socket.connect":
        host = arguments[1][0]
    else:
        return
    report["hosts"].append(host)
    if host != "127.0.0.1":
        raise OSError(f"This test may not reach {host}.")


sys.addaudithook(_stay_local)
