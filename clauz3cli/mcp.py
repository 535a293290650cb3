"""`clauz3 mcp`: the agent's side as an MCP server, on stdin and stdout. No tool here can decide."""

import argparse
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, ToolAnnotations

from approvals.web.api_types import Request, Standing
from clauz3cli import report
from clauz3cli.client import Client, ClientError

# Together they stay under the 60 seconds after which clients usually give up on a tool.
WAIT_SECONDS, PATIENCE_SECONDS = 20, 15
INSTRUCTIONS = (
    "To act (mail, pay, change files, call an API), write a short Python program that states "
    "guarantees about its side effects. The service proves them, a person or a rule approves, and "
    "the program runs once. Call list_tools first, which has the guide to writing one. Then call "
    "check_program until it is proved or bounded, then submit_program, and then wait_for_request "
    "until it is settled."
)
_HOW_TO_RESUME = 'call submit_program with resumes="{}"'
_HOW_TO_SHOW = 'list_tools(tool="ID")'
_HOW_TO_SEARCH = f'Search with list_tools(query="WORDS"), and read one with {_HOW_TO_SHOW}.'


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It reads CLAUZ3_APPROVAL_SERVICE and CLAUZ3_TOKEN."


def run(args: argparse.Namespace) -> int:
    with Client.from_environment(PATIENCE_SECONDS) as client:
        server(client).run("stdio")
    return 0


def server(client: Client) -> MCPServer[Any]:
    served: MCPServer[Any] = MCPServer("clauz3", instructions=INSTRUCTIONS, log_level="WARNING")
    reads = served.tool(annotations=ToolAnnotations(read_only_hint=True))
    asks = served.tool(annotations=ToolAnnotations(read_only_hint=False, destructive_hint=False))

    @reads
    def list_tools(
        query: str = "", page: int | None = None, tool: str = "", everything: bool = False
    ) -> CallToolResult:
        """The tools and contracts that your programs may use, and the guide to writing one.

        Call it with no argument first. If there are many tools, that lists only their layers.
        Then search with `query`: words, a pattern such as github.issues_*, or read-only. `page`
        gives more results. `tool` takes an id, and gives that tool in full with its contracts.
        `everything` lists every tool, which can take millions of characters.
        """
        with _errors():
            if not tool and (query or page is not None):
                found = client.search_tools(query, 1 if page is None else page)
                return _result(report.search(found, _HOW_TO_SHOW, "add page="))
            offered = client.tools(tool or None)
        if not tool and not everything and report.too_many_tools(offered):
            return _result(report.only_layers(offered, True, _HOW_TO_SEARCH))
        return _result(report.tools(offered, with_guide=not tool), offered)

    @reads
    def check_program(program: str, inputs: dict[str, Any] | None = None) -> CallToolResult:
        """Prove a program without bothering anyone. Nothing runs. Suggests guarantees to add."""
        with _errors():
            checked = client.check(program, inputs)
        return _result(report.check(checked), checked)

    @asks
    def submit_program(
        program: str, intent: str, inputs: dict[str, Any] | None = None, resumes: str | None = None
    ) -> CallToolResult:
        """Ask for a program to be approved and run once. `intent` tells the reviewer why.

        After a run that ended early, give its id as `resumes`. A change with the same tool and
        arguments as one that it made is then skipped, and gets the recorded answer.
        """
        with _errors():
            return _told(_briefly(client, client.submit(program, inputs, intent, resumes=resumes)))

    @asks
    def request_standing_approval(
        program: str, intent: str, days: int, runs_per_day: int, revises: str | None = None
    ) -> CallToolResult:
        """For recurring work: ask that this exact program be approved for `days`, with any inputs.

        Nothing runs. Once its state is standing, submit_program with the same source needs no
        person, up to `runs_per_day` times a day. It is proved for all inputs, so use
        check_program without inputs first. `revises` is the id of a request that this replaces.
        """
        terms = Standing(days=days, runs_per_day=runs_per_day)
        with _errors():
            made = client.submit(program, None, intent, revises, standing=terms)
            return _told(_briefly(client, made))

    @reads
    def wait_for_request(request_id: str, seconds: float = WAIT_SECONDS) -> CallToolResult:
        """Wait up to 20 seconds for the outcome or a question. If it is still open, call again."""
        with _errors():
            return _told(client.wait(request_id, min(seconds, WAIT_SECONDS)))

    @asks
    def answer_question(request_id: str, answer: str) -> CallToolResult:
        """Answer a reviewer's question."""
        with _errors():
            return _told(client.reply(request_id, answer))

    @asks
    def revise_program(
        request_id: str, program: str, intent: str, inputs: dict[str, Any] | None = None
    ) -> CallToolResult:
        """Replace a request that was not approved with a better program. It gets a new id."""
        with _errors():
            return _told(_briefly(client, client.submit(program, inputs, intent, request_id)))

    @asks
    def cancel_request(request_id: str) -> CallToolResult:
        """Withdraw a request whose run has not started, or give up a standing approval."""
        with _errors():
            return _told(client.cancel(request_id))

    return served


def _briefly(client: Client, request: Request) -> Request:
    """Until a worker is done with it. Never an error, or the agent would submit it again."""
    try:
        for request in client.follow(request, 5):  # noqa: B020 (each is a later version of it)
            if request["state"] == "pending":
                break
    except ClientError:
        pass
    return request


def _told(request: Request) -> CallToolResult:
    lines = [f"Request {request['id']}: {request['state']}."]
    lines += report.verdict(request["proof"]) if request["proof"] else []
    if request["settled"]:
        lines += report.outcome(request, _HOW_TO_RESUME)
    elif request["state"] == "needs_info":
        lines += [
            report.question(request),
            "Use answer_question, revise_program or cancel_request.",
        ]
    else:
        lines += [*report.progress(request), "Call wait_for_request. Do not submit it again."]
    brief = ("id", "url", "state", "settled", "reason", "proof", "messages", "run", "to_resume")
    return _result(lines, {name: value for name, value in request.items() if name in brief})


def _result(lines: Iterable[str], data: Any = None) -> CallToolResult:
    """Give no `data` where it would only repeat the text: some clients show an agent both."""
    # A program can print half a surrogate pair, which the transport's UTF-8 cannot carry.
    text = "\n".join(lines).encode(errors="backslashreplace").decode()
    data = json.loads(json.dumps(data, ensure_ascii=False).encode(errors="replace"))
    return CallToolResult(content=[TextContent(type="text", text=text)], structured_content=data)


@contextmanager
def _errors() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        raise ToolError(str(error)) from error
