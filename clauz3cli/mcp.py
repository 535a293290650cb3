"""`clauz3 mcp`: the agent's side as an MCP server, on stdin and stdout."""

import argparse

import anyio
import httpx

from clauz3cli.api import Api, http_client, service_and_token
from clauz3cli.mcp_tools import server

PATIENCE_SECONDS = 15  # with the longest wait, under the minute after which most clients give up


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It reads CLAUZ3_APPROVAL_SERVICE and CLAUZ3_TOKEN."


def run(args: argparse.Namespace) -> int:
    service, token = service_and_token()
    http = http_client(httpx.AsyncClient, service, token)
    api = Api(service, PATIENCE_SECONDS, http.request, anyio.sleep)
    server(lambda _: api, loses_replies=False).run("stdio")
    return 0
