"""The MCP tools, for `clauz3 mcp` and for `/mcp`. They only use the API, so none can decide."""

import json
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, TextContent, ToolAnnotations
from pydantic import Field, ValidationError

from approvals.web.api_types import Request, Standing
from clauz3cli import mcp_runs, report
from clauz3cli.api import Api, ClientError

# Unless it is asked to, no tool waits longer than the first. Some clients give up after 5 seconds.
WAIT_SECONDS, MOST_WAIT_SECONDS = 4, 20
INSTRUCTIONS = (
    "To act (mail, pay, change files, call an API), write a short Python program that states "
    "guarantees about its side effects. The service proves them, a person or a rule approves, and "
    "the program runs once. Call list_tools first, which has the guide to writing one. To see what "
    "a tool answers, use call_tool. Then call check_program until it is proved or bounded, then "
    "submit_program, and then wait_for_request until it is settled."
)
_HOW_TO_SHOW = 'list_tools(tool="ID")'
_HOW_TO_SEARCH = f'Search with list_tools(query="WORDS"), and read one with {_HOW_TO_SHOW}.'
_REPEATED = "You made this same request earlier, so it was not submitted twice. See `again`."

Caller = Context[Any, Any]
Again = Annotated[bool, Field(description="Set only to do on purpose what you have just done.")]


class _Server(MCPServer[Any]):
    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Caller | None = None
    ) -> CallToolResult | InputRequiredResult:
        """Models send null or "" for an argument that they mean to leave out."""
        schema = next((t.input_schema for t in await self.list_tools() if t.name == name), {})
        given = {
            key: value
            for key, value in arguments.items()
            if value is not None and (value != "" or key in schema.get("required", ()))
        }
        try:
            return await super().call_tool(name, given, context)
        except ToolError as error:
            if not isinstance(cause := error.__cause__, ValidationError):
                raise
            problems = (f"`{each['loc'][0]}`: {each['msg']}." for each in cause.errors())
            raise ToolError(f"Wrong arguments for {name}. {' '.join(problems)}") from cause


def server(api_of: Callable[[Caller], Api], loses_replies: bool) -> MCPServer[Any]:
    """If the transport `loses_replies`, a repeated submission is taken for a retry of the first."""
    served = _Server("clauz3", instructions=INSTRUCTIONS, log_level="WARNING", subscriptions=False)
    reads = served.tool(annotations=ToolAnnotations(read_only_hint=True))
    asks = served.tool(annotations=ToolAnnotations(read_only_hint=False, destructive_hint=False))
    acts = served.tool(annotations=ToolAnnotations(read_only_hint=False, destructive_hint=True))

    @reads
    async def list_tools(
        caller: Caller,
        query: str = "",
        page: int | None = None,
        tool: str = "",
        everything: bool = False,
    ) -> CallToolResult:
        """The tools and contracts that your programs may use, and the guide to writing one.

        Call it with no argument first. If there are many tools, that lists only their layers.
        Then search with `query`: words, a pattern such as github.issues_*, or read-only. `page`
        gives more results. `tool` takes an id, and gives that tool in full with its contracts.
        `everything` lists every tool, which can take millions of characters.
        """
        with _errors():
            if not tool and (query or page is not None):
                found = await api_of(caller).search_tools(query, 1 if page is None else page)
                return _result(report.search(found, _HOW_TO_SHOW, "add page="))
            offered = await api_of(caller).tools(tool or None)
        if not tool and not everything and report.too_many_tools(offered):
            return _result(report.only_layers(offered, True, _HOW_TO_SEARCH))
        return _result(report.tools(offered, with_guide=not tool), offered)

    @acts
    async def call_tool(
        caller: Caller,
        tool: str,
        arguments: dict[str, Any] | None = None,
        intent: str = "",
        again: Again = False,
    ) -> CallToolResult:
        """Ask for one call of a tool, by its id, with no program. It needs approval like any other.

        Give a date as "2026-03-02", and a row class by its name. For more than one change, write a
        program, so that a person is asked only once.
        """
        api, once = api_of(caller), loses_replies and not again
        return await _submitted(api, api.call(tool, arguments or {}, intent, once))

    @reads
    async def check_program(
        caller: Caller,
        program: str = "",
        inputs: dict[str, Any] | None = None,
        check_id: Annotated[int | None, Field(description="To go on with a slow proof.")] = None,
    ) -> CallToolResult:
        """Prove a program without bothering anyone. Nothing runs. Suggests guarantees to add."""
        api = api_of(caller)
        with _errors():
            check_id = check_id or await api.start_check(program, inputs)
            checked = await api.checked(check_id, api.patience)
        if not checked["settled"]:
            return _result([f"Still proving. Call check_program with check_id={check_id}."])
        return _result(report.check(checked), checked)

    @acts
    async def submit_program(
        caller: Caller,
        program: str,
        intent: str,
        inputs: dict[str, Any] | None = None,
        resumes: str | None = None,
        again: Again = False,
    ) -> CallToolResult:
        """Ask for a program to be approved and run once. `intent` tells the reviewer why.

        After a run that ended early, give its id as `resumes`. A change with the same tool and
        arguments as one that it made is then skipped, and gets the recorded answer.
        """
        api, once = api_of(caller), loses_replies and not again
        making = api.submit(program, inputs, intent, resumes=resumes, once=once)
        return await _submitted(api, making)

    @asks
    async def request_standing_approval(
        caller: Caller,
        program: str,
        intent: str,
        days: int,
        runs_per_day: int,
        revises: str | None = None,
        again: Again = False,
    ) -> CallToolResult:
        """For recurring work: ask that this exact program be approved for `days`, with any inputs.

        Nothing runs. Once its state is standing, submit_program with the same source needs no
        person, up to `runs_per_day` times a day. It is proved for all inputs, so use
        check_program without inputs first. `revises` is the id of a request that this replaces.
        """
        api, once = api_of(caller), loses_replies and not again
        terms = Standing(days=days, runs_per_day=runs_per_day)
        making = api.submit(program, None, intent, revises, standing=terms, once=once)
        return await _submitted(api, making)

    @reads
    async def wait_for_request(
        caller: Caller, request_id: str, seconds: float = WAIT_SECONDS
    ) -> CallToolResult:
        """Wait for the outcome or a question. If it is still open, call again.

        `seconds` can be up to 20, if your client waits that long for a tool.
        """
        api, seconds = api_of(caller), min(seconds, MOST_WAIT_SECONDS)
        with _errors():
            return _told(await _until("needs_info", api, await api.status(request_id), seconds))

    @reads
    async def read_run(
        caller: Caller,
        request_id: str,
        part: mcp_runs.Part = "output",
        number: Annotated[int, Field(ge=1, description='Which call, for the part "call".')] = 1,
        offset: Annotated[int, Field(ge=0, description="As the last piece said.")] = 0,
    ) -> CallToolResult:
        """Read what was shortened in a run's outcome, a piece at a time.

        "calls" lists the calls in brief, and "call" gives one whole. It is cheaper to have a
        program print just what you need.
        """
        with _errors():
            return _result(await mcp_runs.piece(api_of(caller), request_id, part, number, offset))

    @asks
    async def answer_question(caller: Caller, request_id: str, answer: str) -> CallToolResult:
        """Answer a reviewer's question."""
        with _errors():
            return _told(await api_of(caller).reply(request_id, answer))

    @acts
    async def revise_program(
        caller: Caller,
        request_id: str,
        program: str,
        intent: str,
        inputs: dict[str, Any] | None = None,
    ) -> CallToolResult:
        """Replace a request that was not approved with a better program. It gets a new id."""
        api = api_of(caller)
        making = api.submit(program, inputs, intent, request_id, once=loses_replies)
        return await _submitted(api, making)

    @asks
    async def cancel_request(caller: Caller, request_id: str) -> CallToolResult:
        """Withdraw a request whose run has not started, or give up a standing approval."""
        with _errors():
            return _told(await api_of(caller).cancel(request_id))

    return served


async def _submitted(api: Api, making: Awaitable[Request]) -> CallToolResult:
    deadline = time.monotonic() + WAIT_SECONDS
    with _errors():
        made = await making
    notes = [_REPEATED] if made.get("repeated") else []
    return _told(await _until("pending", api, made, deadline - time.monotonic()), *notes)


async def _until(state: str, api: Api, request: Request, seconds: float) -> Request:
    """Or until it is settled. Never an error, or the agent would submit it again."""
    with suppress(ClientError):
        async for request in api.follow(request, seconds):  # noqa: B020 (each is a later version)
            if request["state"] == state:
                break
    return request


def _told(request: Request, *notes: str) -> CallToolResult:
    advice = list(notes)
    if request["settled"] and (earlier := request.get("to_resume")):
        advice.append(f'If you try again, call submit_program with resumes="{earlier}".')
    if request["settled"] and request["run"]:
        return _result(*mcp_runs.told(request, request["run"], advice))
    lines = [f"Request {request['id']}: {request['state']}."]
    lines += report.verdict(request["proof"]) if request["proof"] else []
    if request["settled"]:
        lines += report.outcome(request, with_advice=False)
    elif request["state"] == "needs_info":
        lines.append(report.question(request))
        advice.append("Use answer_question, revise_program or cancel_request.")
    else:
        lines += report.progress(request)
        advice.append("Call wait_for_request. Do not submit it again.")
    return _result([*lines, *advice], mcp_runs.data_of(request, advice))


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
