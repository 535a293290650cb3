"""The official MCP client, against `clauz3 mcp` as a process."""

import asyncio

from mcp import Client, StdioServerParameters

from tests.harness.service import CLAUZ3
from tests.harness.sources import PAYS_THE_CARD


def test_from_a_token_to_a_finished_task(service):
    fixed = PAYS_THE_CARD.replace('balance("card")', 'min(500, balance("card"))')

    async def story(agent):
        async def call(tool, /, **arguments):
            result = await agent.call_tool(tool, arguments)
            return result.content[0].text, result.structured_content

        assert {each.name for each in (await agent.list_tools()).tools} == {
            *("list_tools", "call_tool", "check_program", "submit_program", "wait_for_request"),
            *("answer_question", "revise_program", "cancel_request"),
            "request_standing_approval",
        }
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
