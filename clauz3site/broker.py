"""A Celery broker in a folder, for the set-up without Redis.

Kombu's own `filesystem://` writes a message under its final name, so a worker can read half of
one. Here a message appears by a rename, and belongs to the worker whose unlink succeeds.
"""

import json
import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual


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
    polling_interval = 0.02

    def drain_events(self, connection: Any, timeout: float | None = None, **_: Any) -> None:
        # Celery notices an order to stop only between drains, and would ask for long ones.
        super().drain_events(connection, min(timeout or 0.2, 0.2))
