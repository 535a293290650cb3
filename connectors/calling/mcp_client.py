"""A session with an MCP server, on the official SDK, which settles the protocol's version."""

import json
import logging
import os
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, contextmanager, suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

import anyio
import httpx2
from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, MCPError, StdioServerParameters, stdio_client, types
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError

from clauz3._declarations.servers import NotReady
from connectors.calling import keeper, replies, web
from connectors.calling.replies import Failure
from connectors.errors import NotSent, OutcomeUnknown, Unsendable
from connectors.source import Source

_PINNED = {"name", "title", "description", "input_schema", "output_schema", "annotations"}
_PROSE = ("title", "description", "default")
_MOST_TOOLS = 10_000
# The SDK uses these codes too, for an answer that it could not read or that never came.
_IN_DOUBT = (types.PARSE_ERROR, types.REQUEST_TIMEOUT)
_IN_DOUBT_OVER_HTTP = (*_IN_DOUBT, types.INVALID_REQUEST, types.CONNECTION_CLOSED)

# The SDK logs what a server sent, secrets and all. We report each failure ourselves.
for _name in "mcp.client", "mcp.shared", "client":
    logging.getLogger(_name).setLevel(logging.CRITICAL)


class Session:
    client: Client
    tools: list[dict[str, Any]]  # their definitions, as the server listed them at the start

    def __init__(self, source: Source, portal: BlockingPortal, stack: ExitStack) -> None:
        self.source, self.portal = source, portal
        self.refusal: Failure | None = None  # the last HTTP error, whose status the SDK drops
        ours, theirs = os.pipe()
        os.set_blocking(ours, False)
        self.from_keeper = stack.enter_context(os.fdopen(ours, "rb"))
        self.keepers_end = stack.enter_context(os.fdopen(theirs, "w"))
        self._remarks: list[str] = []

    def remarks(self) -> list[str]:
        """What the keeper has said of a server that we started: its noise, and why it ended."""
        lines = self.source.hide((self.from_keeper.read() or b"").decode(errors="replace"))
        self._remarks += [line[:300] for line in lines.split("\n") if line]
        return self._remarks

    def send(self, call: tuple[str, dict[str, Any]], seconds: float) -> Any:
        self.refusal = None
        try:
            return _answer(self.portal.call(self._call, *call, seconds))
        except Exception as error:  # the SDK raises many kinds for a server that misbehaves
            if self.refusal:
                return self.refusal
            if not isinstance(error, MCPError) or isinstance(error, ConnectionClosedError):
                raise self.lost(error) from None
            failure = Failure(error.message, error.code)
            if error.code in (_IN_DOUBT if self.source.command else _IN_DOUBT_OVER_HTTP):
                raise OutcomeUnknown(replies.described(failure, self.source.hide)) from None
            return failure

    async def _call(self, name: str, arguments: dict[str, Any], seconds: float) -> Any:
        with anyio.fail_after(seconds):
            # Not `client.call_tool`, which sends some calls a second time.
            return await self.client.session.call_tool(name, arguments)

    def lost(self, error: BaseException) -> NotSent | OutcomeUnknown:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if not self.source.command:
            cause = error.__cause__ if isinstance(error, ConnectionClosedError) else None
            return web.lost(cause or error, self.source.mcp)
        if isinstance(error, TimeoutError):  # if it has ended since, that was our doing
            noise = [each for each in self.remarks() if each.startswith(keeper.NOISE)]
            return OutcomeUnknown("; ".join(["no answer came in time", *noise]))
        if isinstance(error, ConnectionClosedError):
            return OutcomeUnknown("; ".join(self.remarks()) or "the server ended")
        return OutcomeUnknown(f"the server's answer is not valid MCP ({type(error).__name__})")

    @asynccontextmanager
    async def connected(self, folder: Path) -> AsyncIterator[None]:
        with anyio.fail_after(replies.START_SECONDS) as start:
            async with AsyncExitStack() as stack:
                transport = await self._transport(folder, stack)
                client = Client(transport, validate_tool_results=False, cache=None)
                self.client = await stack.enter_async_context(client)
                self.tools = [self._discreet(each) for each in await self._list()]
                start.deadline = float("inf")
                try:
                    yield
                finally:
                    start.deadline = anyio.current_time() + 5  # to say goodbye

    async def _transport(self, folder: Path, stack: AsyncExitStack) -> Any:
        if command := self.source.command:
            kept = [keeper.__file__, str(os.getpid()), str(replies.MOST_BYTES), *command]
            server = StdioServerParameters(
                command=sys.executable,
                args=["-I", "-S", *kept],
                env=self.source.environment(),  # to which the SDK adds only PATH, HOME and the like
                cwd=folder,
            )
            return stdio_client(server, self.keepers_end)
        client = web.client(self.source.mcp, self.source.filled_headers(), replies.MOST_BYTES)
        client.event_hooks["response"].append(self._note_refusal)
        return streamable_http_client(
            self.source.mcp,
            http_client=await stack.enter_async_context(client),
            max_sse_event_size=replies.MOST_BYTES,
            keep_open_on_network_error=True,
        )

    async def _note_refusal(self, response: httpx2.Response) -> None:
        message = json.loads(response.request.content or "{}")
        if "method" in message and "id" in message:  # not a notification, which decides nothing
            self.refusal = None
            if not response.is_success:
                await response.aread()
                self.refusal = web.failure_in(response)

    def _discreet(self, data: Any) -> Any:
        """With secrets hidden in its prose. Hiding one in a name would change what is called."""
        if not isinstance(data, dict):
            return data
        return {
            key: self.source.hide(item)
            if key in _PROSE and type(item) is str
            else self._discreet(item)
            for key, item in data.items()
        }

    async def _list(self) -> list[dict[str, Any]]:
        tools: list[dict[str, Any]] = []
        cursor = None
        while len(tools) <= _MOST_TOOLS:
            page = await self.client.list_tools(cursor=cursor)
            tools += [_data(tool, include=_PINNED) for tool in page.tools]
            if not (cursor := page.next_cursor):
                return tools
        raise MCPError(types.INTERNAL_ERROR, f"it lists more than {_MOST_TOOLS:,} tools")


@contextmanager
def opened(source: Source, folder: Path) -> Iterator[Session]:
    """A command is started in `folder`, and is dead when the block is left. Raises NotReady."""
    source.environment() if source.command else source.filled_headers()  # is each secret set?
    with ExitStack() as stack:
        portal = stack.enter_context(start_blocking_portal())
        session = Session(source, portal, stack)
        connection = portal.wrap_async_context_manager(session.connected(folder))
        try:
            connection.__enter__()
        except Exception as error:
            raise NotReady(f"The MCP server cannot be used: {_why(session, error)}") from None
        try:
            yield session
        finally:
            with suppress(Exception):  # a rude goodbye must not change how the run ended
                connection.__exit__(None, None, None)


def _why(session: Session, error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    failure = session.refusal
    if not failure and isinstance(error, MCPError) and type(error) is not ConnectionClosedError:
        failure = Failure(error.message)
    why = replies.described(failure, session.source.hide) if failure else str(session.lost(error))
    return " ".join(why.split()).removesuffix(".") + "."


def call_for(definition: dict[str, Any], values: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    return definition["name"], _without_decimals(values)


def _without_decimals(value: Any) -> Any:
    """The SDK would write a Decimal as text, and writes a float by its shortest digits."""
    if isinstance(value, dict):
        return {key: _without_decimals(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_decimals(item) for item in value]
    if not isinstance(value, Decimal):
        return value
    if value == value.to_integral_value():
        return int(value)
    if Decimal(repr(float(value))) != value:
        raise Unsendable(f"{value} has more digits than MCP can carry: round it first")
    return float(value)


def _answer(result: types.CallToolResult) -> Any:
    texts = [each.text for each in result.content if isinstance(each, types.TextContent)]
    text = "\n".join(texts)
    if result.is_error:
        return Failure(text)
    if result.structured_content is not None:
        return result.structured_content
    if len(texts) < len(result.content):
        return [_data(each) for each in result.content]
    return replies.json_or_text(text) if text.lstrip().startswith(("{", "[")) else text


def _data(model: Any, include: set[str] | None = None) -> Any:
    return model.model_dump(mode="json", by_alias=True, exclude_unset=True, include=include)
