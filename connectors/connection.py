"""What a generated layer calls. It reads the layer's three files, and serves its tools."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TypeVar

import clauz3
from clauz3._declarations.decorators import marks_of
from clauz3._declarations.servers import NotReady
from connectors import documents, schemas
from connectors.calling import replies
from connectors.errors import Unsendable
from connectors.marks import Mark
from connectors.source import Source

CONNECTION, PINNED, MARKS = "connection.yaml", "pinned.json", "marks.yaml"

F = TypeVar("F", bound=Callable[..., Any])


class Connection:
    """The libraries for calling are imported late: they are slow to load, and only a run calls."""

    def __init__(self, effects_file: str) -> None:
        folder = Path(effects_file).parent
        # Each file is read once, so that the digest covers the very bytes that are in use.
        files = {name: (folder / name).read_bytes() for name in (CONNECTION, PINNED, MARKS)}
        data = {name: documents.mapping_in(content, name) for name, content in files.items()}
        self.source = Source.from_data(data[CONNECTION])
        self.definitions, self.marks = data[PINNED], data[MARKS]
        self.project = project_of(folder.parent)
        where = "an MCP server that the worker starts" if self.source.command else None
        self.settings = clauz3.Settings(
            {name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
            f"These are real calls, to {where or self.source.origin}.",
        )
        self._read_only: dict[str, bool] = {}
        # A worker's threads each have a run of their own.
        self._send: ContextVar[Callable[[Any, float], Any]] = ContextVar("send")

    def tool(self, function: F) -> F:
        """In place of `@clauz3.trusted`, with what the operator says in the marks file."""
        name = function.__name__
        if name not in self.definitions:
            raise ValueError(f"{PINNED} has no {name}: connect the layer again, with --update")
        try:
            mark = Mark.from_data(self.marks.get(name))
            mark.check_paths(self.definitions[name]["parameters"])
        except ValueError as error:
            raise ValueError(f"{MARKS}, {name}: {error}") from None
        marks = marks_of(function)
        marks.title, marks.noun, marks.server = mark.title, mark.noun, self
        marks.labels, marks.units = mark.by_path("label"), mark.by_path("unit")
        self._read_only[name] = mark.read_only
        return clauz3.trusted(reversibility=mark.reversibility, read_only=mark.read_only)(function)

    def problem_with(self, tool: str, arguments: Mapping[str, Any]) -> str | None:
        try:
            self._message(tool, arguments)
        except Unsendable as error:
            return str(error)
        return None

    def has_argument(self, tool: str, selector: Sequence[str]) -> bool:
        definition = self.definitions[tool]
        root, key = definition["schema"], definition["parameters"][selector[0]]["key"]
        return schemas.has_part([root], [key, *selector[1:]], root)

    @contextmanager
    def opened(self, tools: Collection[str]) -> Iterator[None]:
        with self._sender(tools) as send:
            token = self._send.set(send)
            try:
                yield
            finally:
                self._send.reset(token)

    def call(self, tool: str, /, **arguments: object) -> object:
        if (send := self._send.get(None)) is None:  # from the body of a hand-written tool
            with self.opened([tool]):
                return self.call(tool, **arguments)
        message = self._message(tool, arguments)
        return replies.settle(
            lambda seconds: send(message, seconds), self._read_only[tool], self.source.hide
        )

    def _message(self, tool: str, arguments: Mapping[str, Any]) -> object:
        from connectors.calling.arguments import checked

        definition = self.definitions[tool]
        if self.source.mcp:
            from connectors.calling.mcp_client import call_for

            return call_for(definition, checked(definition, arguments))
        from connectors.calling.http_requests import request_for

        return request_for(definition, checked(definition, arguments))

    @contextmanager
    def _sender(self, tools: Collection[str]) -> Iterator[Callable[[Any, float], Any]]:
        if self.source.openapi:
            from connectors.calling import web

            with web.opened(self.source) as send:
                yield send
            return
        from connectors.calling import mcp_client

        with mcp_client.opened(self.source, self.project) as session:
            for tool in tools:
                pinned = self.definitions[tool]["as_listed"]
                if [each for each in session.tools if each["name"] == pinned["name"]] != [pinned]:
                    raise NotReady(
                        f"The server's definition of {tool} no longer matches the pinned one. "
                        "An operator can see what changed with `clauz3 layer connect --update`."
                    )
            yield session.send


def project_of(layer: Path) -> Path:
    """The folder that holds `tools/`, where a server's command starts."""
    return layer.absolute().parent.parent
