"""The worker's end of the socket to a child. Nothing that arrives is trusted."""

import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from clauz3._types import wire
from runner.endings import Kind, Limits


class Broken(Exception):
    """The child passed a limit, died, or sent something that makes no sense."""

    def __init__(self, kind: Kind, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class Channel:
    def __init__(self, connection: socket.socket, limits: Limits, seconds: float) -> None:
        self.connection = connection
        self.limits = limits
        self.seconds_left = seconds  # runs down only while we wait for the child
        self.last_bytes = 0  # of the message that was last sent or received
        self._buffer = bytearray()
        self._received = 0

    def send(self, data: object) -> None:
        line = wire.dumps(data).encode() + b"\n"
        self.last_bytes = len(line)
        with self._waiting():
            self.connection.sendall(line)

    def receive(self) -> Any:
        searched, most = 0, self.limits.message_bytes
        while (end := self._buffer.find(b"\n", searched, most + 1)) < 0:
            searched = len(self._buffer)
            if searched > most:
                raise Broken("limit", f"The program made a call of more than {most:,} bytes.")
            self._read()
        line = bytes(self._buffer[:end])
        del self._buffer[: end + 1]
        self.last_bytes = end + 1
        try:
            return wire.loads(line)
        except (ValueError, RecursionError) as error:
            message = "The program sent a value that is too long, too deep or not JSON."
            raise Broken("stopped", message) from error

    def _read(self) -> None:
        with self._waiting():
            chunk = self.connection.recv(2**16)
            if not chunk:
                raise ConnectionResetError
        self._buffer += chunk
        self._received += len(chunk)
        if self._received > (most := self.limits.total_bytes):
            raise Broken("limit", f"The program's calls came to more than {most:,} bytes.")

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        started = time.monotonic()
        try:
            if self.seconds_left <= 0:
                raise TimeoutError
            self.connection.settimeout(self.seconds_left)
            yield
        except TimeoutError as error:
            message = f"The program ran for more than {self.limits.seconds:g} seconds."
            raise Broken("limit", message) from error
        except OSError as error:
            raise Broken("crashed", "The program's process ended without a word.") from error
        finally:
            self.seconds_left -= time.monotonic() - started
