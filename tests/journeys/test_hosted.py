"""The official MCP client at `/mcp`, with a token and by OAuth in Chromium."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from queue import Queue

import httpx
import httpx2
import pytest
from mcp import Client
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client
from playwright.sync_api import expect

from tests.harness.screens import look
from tests.harness.sources import HELLO

LIST_TOOLS = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


@pytest.fixture(scope="module")
def hosted(start_for_file):
    return start_for_file(CLAUZ3_OAUTH="true")


@asynccontextmanager
async def connected(service, auth=None, mode="auto"):
    """Yields a function that calls a tool, and gives the text and the data of its result."""
    headers = {} if auth else {"Authorization": service.agent.headers["Authorization"]}
    async with httpx2.AsyncClient(auth=auth, headers=headers, trust_env=False, timeout=90) as http:
        transport = streamable_http_client(f"{service.url}/mcp", http_client=http)
        async with Client(transport, mode=mode) as client:

            async def call(name, /, **arguments):
                result = await client.call_tool(name, arguments)
                assert not result.is_error, result.content[0].text
                return result.content[0].text, result.structured_content

            call.protocol = client.protocol_version
            yield call


async def outcome(call, request):
    while not request["settled"]:
        _, request = await call("wait_for_request", request_id=request["id"], seconds=20)
    return request


def run(story):
    """On a thread, since Playwright may have an event loop running on this one."""
    return ThreadPoolExecutor(1).submit(asyncio.run, story)


def test_from_a_url_to_an_outcome_with_a_restart_between(hosted, page):
    page.set_viewport_size({"width": 375, "height": 700})
    hosted.sign_in_at(page, "ADMIN")
    page.goto(f"{hosted.url}/rules/")
    page.get_by_role("link", name="Let agents read").click()
    expect(page.get_by_text("Whatever they read goes to the agent")).to_be_visible()
    page.get_by_label("bank.balance").check()
    look(page, "hosted-ready-rule")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#reading")).to_contain_text("Whatever it reads goes to the agent")
    page.context.clear_cookies()

    to_open = Queue()

    async def story():
        async def open_url(url):
            to_open.put(url)

        async with connected(hosted, BrowserAuth("Zoë's assistant", open_url=open_url)) as call:
            assert "bank.balance(account)" in (await call("list_tools", query="balance"))[0]
            _, read = await call("call_tool", tool="bank.balance", arguments={"account": "card"})
            read = await outcome(call, read)
            assert read["run"]["result"] == 750
            _, checked = await call("check_program", program=HELLO)
            assert checked["proof"]["verdict"] == "proved"
            _, request = await call("submit_program", program=HELLO, intent="Say hello")

            await asyncio.to_thread(hosted.process.stop)
            await asyncio.to_thread(hosted.start)
            await asyncio.to_thread(hosted.decide, request["id"])
            return read, await outcome(call, request)

    told = run(story())
    page.goto(to_open.get(timeout=60))
    page.get_by_label("Username").fill(hosted.people["ADMIN"])
    page.get_by_label("Password").fill(hosted.people["ADMIN_PASSWORD"])
    page.get_by_role("button", name="Sign in").click()
    page.get_by_label("demo-agent").check()
    look(page, "hosted-consent")
    page.get_by_role("button", name="Connect").click()
    read, done = told.result(120)

    assert hosted.get(read["id"])["receipt"]["approved_by"]["name"] == "read-freely"
    assert done["state"] == "succeeded" and len(hosted.outbox()) == 1
    page.goto(f"{hosted.url}/agents/")
    page.get_by_role("link", name="demo-agent").click()
    expect(page.locator("#tokens")).to_contain_text("OAuth Zoë's assistant at 127.0.0.1")
    look(page, "hosted-tokens")


@pytest.mark.parametrize(("mode", "protocol"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_a_call_that_is_repeated_is_submitted_once(hosted, mode, protocol):
    async def story():
        async with connected(hosted, mode=mode) as call:
            same = {"program": HELLO, "intent": mode}
            together = await asyncio.gather(*(call("submit_program", **same) for _ in range(3)))
            text, later = await call("submit_program", **same)
            _, meant = await call("submit_program", **same, again=True)
            assert {each["id"] for _, each in together} == {later["id"]} != {meant["id"]}
            assert "not submitted twice" in text and call.protocol == protocol

    run(story()).result(60)


def test_waiting_agents_hold_no_thread(hosted):
    request_id = hosted.submit(HELLO)
    hosted.until(request_id, "pending")

    async def story():
        async with connected(hosted) as call:
            waits = [
                asyncio.create_task(call("wait_for_request", request_id=request_id, seconds=20))
                for _ in range(60)  # Django has 12 threads, and anyio lends 40
            ]
            await asyncio.sleep(1)
            await call("cancel_request", request_id=request_id)
            # Had they taken every thread, some would have given up before the cancel was heard.
            assert {each["state"] for _, each in await asyncio.gather(*waits)} == {"cancelled"}

    run(story()).result(60)


def test_what_the_protocol_refuses(hosted):
    def post(body=LIST_TOOLS, method="POST", **headers):
        usual = {"Accept": "application/json, text/event-stream"}
        url = f"{hosted.url}/mcp"
        return httpx.request(method, url, json=body, headers=usual | headers, trust_env=False)

    token = {"Authorization": hosted.agent.headers["Authorization"]}
    oldest = post(**token, **{"MCP-Protocol-Version": "2025-03-26"})
    assert "call_tool" in [each["name"] for each in oldest.json()["result"]["tools"]]
    assert "mcp-session-id" not in oldest.headers
    assert post().status_code == 401
    assert post(**token, Origin="https://elsewhere.example").status_code == 403
    assert post(**token, Host="elsewhere.example").status_code == 400
    assert post(None, "GET", **token).status_code == 405
    assert post({"x": "x" * 3_000_000}, **token).status_code == 413
    assert post(["no message"], **token).status_code == 400

    large = {"name": "submit_program", "arguments": {"program": "#" * 300_000, "intent": ""}}
    refused = post(LIST_TOOLS | {"method": "tools/call", "params": large}, **token).json()["result"]
    assert refused["isError"] and "(too-large)" in refused["content"][0]["text"]
