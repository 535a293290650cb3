"""`/mcp`: the MCP tools over Streamable HTTP, in front of the web process's application.

Each tool calls that application as the agent would, with the agent's token, but with no socket. So
the API's permissions and limits apply, a wait uses no thread, and nothing is kept between requests.
"""

import functools
from typing import TYPE_CHECKING, Any, cast

import anyio
from django.conf import settings

from approvals.web.api.access import FOR_MCP
from approvals.web.serving.protocol import App, Receive, Scope, Send, answer_of

if TYPE_CHECKING:
    from mcp.server.mcpserver import MCPServer

PATIENCE_SECONDS = 3  # some clients give up on a tool after 5


def with_mcp(app: App) -> App:
    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] != "/mcp":
            return await app(scope, receive, send)
        admission = await answer_of(app, scope)  # from approvals.web.mcp
        if admission[0]["status"] == 204:
            return await _speak(await anyio.to_thread.run_sync(_server, app), scope, receive, send)
        for message in admission:
            await send(message)
        return None

    return application


@functools.cache
def _server(app: App) -> "MCPServer[Any]":
    """Made on first use, and on a thread, since the SDK takes a second to load."""
    import httpx

    from clauz3cli.api import Api, http_client
    from clauz3cli.mcp_tools import Caller, server

    async def marked(scope: Scope, receive: Receive, send: Send) -> None:
        await app({**scope, FOR_MCP: True}, receive, send)

    transport = httpx.ASGITransport(cast(Any, marked))

    def api_of(caller: Caller) -> Api:
        _, token = (caller.headers or {})["authorization"].split()
        http = http_client(httpx.AsyncClient, settings.PUBLIC_URL, token, transport=transport)
        return Api(settings.PUBLIC_URL, PATIENCE_SECONDS, http.request, anyio.sleep)

    return server(api_of, loses_replies=True)


async def _speak(served: "MCPServer[Any]", scope: Scope, receive: Receive, send: Send) -> None:
    from mcp.server.transport_security import TransportSecuritySettings

    served.streamable_http_app(
        stateless_http=True,
        json_response=True,
        json_cancel_on_disconnect=True,
        max_request_body_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        # Django has checked the host and the origin.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    manager = served.session_manager  # which that call has just made, for this request alone
    async with manager.run():
        await manager.handle_request(scope, receive, cast(Any, send))
