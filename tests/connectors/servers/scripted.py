"""An MCP server of an old protocol version, which behaves, or misbehaves, as script.json says."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

script = json.loads(Path("script.json").read_text())
if script.get("stubborn"):  # it has a child, and both ignore all but SIGKILL
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    child = subprocess.Popen(["sleep", "100"])
    Path("pids").write_text(f"{os.getpid()} {child.pid}")
if noise := script.get("noise"):
    print(noise, flush=True)
if script.get("start") == "crash":
    sys.exit(f"Error: {os.environ['API_TOKEN']} was refused\nGoodbye")
while script.get("start") == "flood":
    sys.stdout.write("z" * 2**20)
if script.get("start") == "hang":
    sys.stdin.read()


def text(words, **more):
    return {"result": {"content": [{"type": "text", "text": words}], **more}}


def call(name, arguments):
    with Path("calls").open("a") as calls:
        print(name, file=calls)
    if name == "hang":
        sys.stdin.read()
    if name == "crash":
        sys.exit(3)
    return {
        "pid": lambda: text(str(os.getpid())),
        "environment": lambda: text(json.dumps(dict(os.environ))),
        "fail": lambda: text("no such thing", isError=True),
        "refuse": lambda: {"error": {"code": -32000, "message": "not today"}},
        "huge": lambda: text("z" * 9 * 2**20),
        "garble": lambda: {"result": {"content": 7}},
        "picture": lambda: {
            "result": {"content": [{"type": "image", "data": "", "mimeType": "a"}]}
        },
    }.get(name, lambda: text(json.dumps([name, arguments])))()


def reply(method, params):
    if method == "initialize":
        about = {"name": "scripted", "version": "1"}
        return {
            "result": {"protocolVersion": "2024-11-05", "capabilities": {}, "serverInfo": about}
        }
    if method == "tools/list":  # one on each page
        at = int(params.get("cursor", 0))
        more = {"nextCursor": str(at + 1)} if script["tools"][at + 1 :] else {}
        return {"result": {"tools": script["tools"][at : at + 1], **more}}
    if method == "tools/call":
        return call(params["name"], params.get("arguments"))
    return {"error": {"code": -32601, "message": "no such method"}}


for request in map(json.loads, sys.stdin):
    if "id" in request:
        answer = reply(request["method"], request.get("params") or {})
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
if script.get("stubborn"):
    time.sleep(100)
