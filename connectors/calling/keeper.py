"""A script that stands between a worker and a server that speaks MCP on its standard streams.

It passes on the server's messages and nothing else, and ends the server, with all that it has
started, when the worker dies or the server prints too much. It says why in one line on stderr.
The MCP client starts it as the leader of a new process group.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from typing import IO, NoReturn

NOISE = "the server printed something that is not MCP"
_LONGEST_LINE = 8000  # of those that are kept to explain a failure


def main(worker: int, most_bytes: int, command: list[str]) -> NoReturn:
    signal.signal(signal.SIGTERM, lambda *_: _end(""))
    try:
        server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    except OSError as error:
        _end(f"{command[0]} cannot be started: {error.strerror}")
    complaint = [""]
    readers = [
        threading.Thread(target=_relay, args=(server.stdout, most_bytes), daemon=True),
        threading.Thread(target=_listen, args=(server.stderr, complaint), daemon=True),
    ]
    for reader in readers:
        reader.start()
    while server.poll() is None:
        if os.getppid() != worker:
            _end("")
        time.sleep(0.05)
    for reader in readers:
        reader.join(1)
    _end(f"the server ended with code {server.returncode}: {complaint[0]}".removesuffix(": "))


def _relay(output: IO[bytes], most_bytes: int) -> None:
    left, noisy = most_bytes, False
    while line := output.readline(left + 1):
        left -= len(line)
        if left < 0:
            _end(f"the server printed over {most_bytes // 2**20} MB without finishing a message")
        if line.lstrip().startswith(b"{") and b'"jsonrpc"' in line:
            try:
                sys.stdout.buffer.write(line)
                sys.stdout.buffer.flush()
            except OSError:
                _end("")
            left = most_bytes
        elif line.strip() and not noisy:
            noisy = True
            _say(f"{NOISE}: {_text(line)}")


def _listen(errors: IO[bytes], complaint: list[str]) -> None:
    """Keep the last line that names an error, or failing that the last line."""
    while line := errors.readline(_LONGEST_LINE):
        if line.strip() and (b"error" in line.lower() or "error" not in complaint[0].lower()):
            complaint[0] = _text(line)


def _text(line: bytes) -> str:
    return line[:_LONGEST_LINE].decode(errors="replace").strip()


def _say(text: str) -> None:
    os.write(2, f"{text}\n".encode(errors="replace"))


def _end(why: str) -> NoReturn:
    try:
        _say(why)
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(1)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
