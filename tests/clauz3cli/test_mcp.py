"""The official MCP client, against `clauz3 mcp` as a process."""

import asyncio
import json
import re

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.harness.service import CLAUZ3
from tests.harness.sources import PAYS_THE_CARD, bulk_program


def test_from_a_token_to_a_finished_task(service):
    fixed = PAYS_THE_CARD.replace('balance("card")', 'min(500, balance("card"))')

    async def story(agent):
        async def call(tool, /, **arguments):
            result = await agent.call_tool(tool, arguments)
            return result.content[0].text, result.structured_content

        assert {each.name for each in (await agent.list_tools()).tools} == {
            *("list_tools", "call_tool", "check_program", "submit_program", "wait_for_request"),
            *("answer_question", "revise_program", "cancel_request"),
            *("request_standing_approval", "read_run"),
        }
        tools = {each.name: each for each in (await agent.list_tools()).tools}
        hints = {name: each.annotations for name, each in tools.items()}
        assert {name for name in hints if hints[name].read_only_hint} == {
            *("list_tools", "check_program", "wait_for_request", "read_run")
        }
        for name in "submit_program", "revise_program", "call_tool":
            assert hints[name].destructive_hint is True
        assert tools["wait_for_request"].input_schema["properties"]["seconds"]["default"] < 5
        text, _ = await call("list_tools")
        for expected in (
            "# Writing a program",
            "You must show: amount >= 0",
            "max_spend(limit: int)",
        ):
            assert expected in text
        text, _ = await call("list_tools", query="take money out")
        assert "bank.withdraw(account, amount)" in text and "max_spend" not in text
        text, _ = await call("list_tools", tool="bank.withdraw")
        assert "max_spend(limit: int)" in text and "send_email" not in text

        text, checked = await call("check_program", program=PAYS_THE_CARD)
        assert checked["proof"]["verdict"] == "refuted" and "Spends at most $500" in text
        _, checked = await call("check_program", program=fixed)
        [suggestion] = checked["suggestions"]
        assert service.agent.get("requests").json()["results"] == []

        _, first = await call("submit_program", program=fixed, intent="The card is due.")
        covered = fixed.replace("def main", suggestion["decorator"] + "\ndef main")
        _, request = await call(
            "revise_program", request_id=first["id"], program=covered, intent=""
        )
        ours = {"request_id": request["id"]}
        text, waiting = await call("wait_for_request", **ours, seconds=0.1)
        assert waiting["advice"] in text and "Do not submit it again" in waiting["advice"]
        assert "pending" in text and "Call wait_for_request" in text

        service.decide(request["id"], "request_info", "Which card?")
        assert "reviewer asks: Which card?" in (await call("wait_for_request", **ours))[0]
        await call("answer_question", **ours, answer="The only one.")
        service.decide(request["id"])
        text, done = await call("wait_for_request", **ours, seconds=20)
        assert done["state"] == "succeeded" and 'withdraw(account="checking", amount=500)' in text

        refused = await agent.call_tool("cancel_request", ours)
        assert refused.is_error and "already settled" in refused.content[0].text
        again = {"program": covered, "intent": "", "resumes": request["id"]}
        refused = await agent.call_tool("submit_program", again)
        assert refused.is_error and "it ran to its end" in refused.content[0].text

        asked = {"program": fixed, "intent": "Monthly", "runs_per_day": 1}
        refused = await agent.call_tool("request_standing_approval", asked | {"days": 0})
        assert refused.is_error and "must end" in refused.content[0].text
        _, grant = await call("request_standing_approval", **asked, days=90)
        service.decide(grant["id"])
        assert "stands until" in (await call("wait_for_request", request_id=grant["id"]))[0]
        _, use = await call("submit_program", program=fixed, intent="")
        text, _ = await call("wait_for_request", request_id=use["id"])
        assert "succeeded" in text and f"the standing approval {grant['id']}" in text

    async def connected():
        command, *arguments = [*CLAUZ3, "mcp"]
        async with Client(
            StdioServerParameters(command=command, args=arguments, env=service.agent_env)
        ) as agent:
            await story(agent)

    asyncio.run(connected())


def test_an_outcome_comes_first_and_is_short_with_a_way_to_the_rest(service):
    counts = bulk_program("print(len(fetch(381_000)))")
    floods = bulk_program(
        "for _ in range(40):",
        '    fetch(30_000, "é" * 3000)',
        'print("語" * 20_000 + "end")',
        'return ["\\n"] * 10_000',
    )
    counted, flooded = map(service.submit, [counts, floods])
    for each in counted, flooded:
        service.decide(each)
        service.until(each, "succeeded")

    async def story(agent):
        async def call(tool, /, **arguments):
            result = await agent.call_tool(tool, arguments)
            text, data = result.content[0].text, result.structured_content
            assert not result.is_error and len(text) + len(json.dumps(data)) < 20_000
            return text, data

        async def read(request_id, **part):
            pieces, offset = [], 0
            while offset is not None:
                text, _ = await call("read_run", request_id=request_id, offset=offset, **part)
                heading, _, piece = text.partition("\n")
                pieces.append(piece)
                offset = int(more[1]) if (more := re.search(r"offset=(\d+)", heading)) else None
            return pieces

        text, data = await call("wait_for_request", request_id=counted)
        assert text.startswith(f"Request {counted}: succeeded.\nOutput:\n  381000\n")
        assert data["run"]["output"] == "381000\n" and data["proof"]["verdict"] == "proved"
        assert "read_run" in data["advice"] and "(381,007 bytes in all)" in text

        text, data = await call("wait_for_request", request_id=flooded)
        assert text.startswith(f"Request {flooded}: succeeded.\nOutput:\n  語語")
        assert "of 40 calls" in text and data["run"]["call_counts"]["total"] == 40
        assert "".join(await read(flooded)) == "語" * 20_000 + "end\n"
        assert json.loads("".join(await read(flooded, part="result"))) == ["\n"] * 10_000
        listed = "\n".join(await read(flooded, part="calls"))
        assert re.findall(r"(?m)^(\d+)\. ", listed) == [str(n) for n in range(1, 41)]
        last = json.loads("".join(await read(flooded, part="call", number=40)))
        assert (len(last["answer"]), last["arguments"]["sent"]) == (30_000, "é" * 3000)

    async def over_both():
        command, *arguments = [*CLAUZ3, "mcp"]
        stdio = StdioServerParameters(command=command, args=arguments, env=service.agent_env)
        headers = {"Authorization": service.agent.headers["Authorization"]}
        async with httpx2.AsyncClient(headers=headers, trust_env=False, timeout=90) as http:
            for way in stdio, streamable_http_client(f"{service.url}/mcp", http_client=http):
                async with Client(way) as agent:
                    await story(agent)

    asyncio.run(over_both())
