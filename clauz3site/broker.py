"""A Celery broker in a folder, for the set-up without Redis.

Kombu's own `filesystem://` writes a message under its final name, so a worker can read half of
one. Here a message appears by a rename, and belongs to the worker whose unlink succeeds. Idle
workers sleep on a named pipe beside the messages, so they need not poll.
"""

import json
import os
import select
import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual

_BELL = "bell"
_LONGEST_SLEEP = 0.5  # Celery notices an order to stop only between drains


class Channel(virtual.Channel):
    def _folder(self, queue: str) -> Path:
        client: Any = self.connection.client
        return Path(client.transport_options["folder"], queue)

    def _messages(self, queue: str) -> list[Path]:
        try:
            return sorted(path for path in self._folder(queue).iterdir() if path.suffix == ".json")
        except FileNotFoundError:
            return []

    def _put(self, queue: str, message: dict[str, Any], **kwargs: Any) -> None:
        folder = self._folder(queue)
        folder.mkdir(parents=True, exist_ok=True)
        draft = folder / f"{time.time_ns():020}-{uuid.uuid4().hex}.draft"
        draft.write_text(json.dumps(message))
        draft.rename(draft.with_suffix(".json"))
        with suppress(OSError):  # nobody listens, or it has been rung enough
            bell = os.open(folder / _BELL, os.O_WRONLY | os.O_NONBLOCK)
            with os.fdopen(bell, "wb", buffering=0) as file:
                file.write(b".")

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in self._messages(queue):
            try:
                text = path.read_bytes()
                path.unlink()
                return json.loads(text)
            except FileNotFoundError:
                continue  # another worker took it
            except ValueError:
                continue  # cut short by a power failure; the sweeper sends it again
        raise Empty

    def _size(self, queue: str) -> int:
        return len(self._messages(queue))

    def _purge(self, queue: str) -> int:
        messages = self._messages(queue)
        for path in messages:
            path.unlink(missing_ok=True)
        return len(messages)


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "folder"

    def __init__(self, client: Any, **options: Any) -> None:
        super().__init__(client, **options)
        self._folder, self._bells = Path(client.transport_options["folder"]), dict[str, int]()

    def drain_events(self, connection: Any, timeout: float | None = None, **_: Any) -> None:
        bells = [self._bell(queue) for queue in self._callbacks or ()]
        with suppress(TimeoutError):
            return super().drain_events(connection, 0)
        for rung in select.select(bells, [], [], min(timeout or _LONGEST_SLEEP, _LONGEST_SLEEP))[0]:
            with suppress(BlockingIOError):
                os.read(rung, 4096)
        super().drain_events(connection, 0)

    def _bell(self, queue: str) -> int:
        if queue not in self._bells:
            (self._folder / queue).mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):
                os.mkfifo(self._folder / queue / _BELL)
            # For writing too, or it would read as ended whenever the last sender let go.
            self._bells[queue] = os.open(self._folder / queue / _BELL, os.O_RDWR | os.O_NONBLOCK)
        return self._bells[queue]
