"""With 1,234 tools loaded: an agent by MCP and by the command, and an admin in a browser."""

import asyncio
import json

import pytest
from mcp import Client, StdioServerParameters
from playwright.sync_api import expect

from tests.harness import big_layer
from tests.harness.service import CLAUZ3
from tests.journeys.test_pages import faults, press

pytestmark = pytest.mark.many_tools


@pytest.fixture(scope="module")
def big(start_for_file, tmp_path_factory):
    return start_for_file(CLAUZ3_LAYERS=big_layer.write(tmp_path_factory.mktemp("big")))


def test_an_mcp_agent_is_not_flooded(big):
    async def answers(*calls):
        command, *arguments = [*CLAUZ3, "mcp"]
        server = StdioServerParameters(command=command, args=arguments, env=big.agent_env)
        async with Client(server) as agent:
            return [(await agent.call_tool("list_tools", e)).model_dump_json() for e in calls]

    asked = {}, {"query": "close issue"}, {"tool": "github.issues_update"}, {"everything": True}
    first, found, one, everything = asyncio.run(answers(*asked))
    assert len(first) < 20_000 and "# Writing a program" in first and "list_tools(query=" in first
    assert len(found) < 8000 and found.index("issues_update(") == found.index("github.") + 7
    assert "import issues_update" in one and "state_reason" in one and "pulls_" not in one
    assert everything.count("from tools.github.trusted.effects import") == big_layer.COUNT


def test_the_command_searches_and_shows(big):
    def tools(*arguments, code=0):
        command = big.cli("tools", *arguments)
        assert command.wait() == code, command.output
        return command.output

    found = tools("close", "issue")
    assert len(found) < 8000 and "\ngithub.issues_update(" in found and "--page 2" in found
    assert json.loads(tools("issue", "--page", "2", "--json"))["page"] == 2
    assert "state_reason" in tools("--show", "github.issues_update")
    assert len(tools("--brief")) < 8000 < 10**6 < len(tools())
    assert "Did you mean github.issues_update?" in tools("--show", "issues_update", code=2)


def search(page, query):
    page.get_by_label("Search the tools").fill(query)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_an_admin_searches_ticks_and_saves(big, page):
    big.sign_in_at(page, "ADMIN")
    page.goto(f"{big.url}/tools/")
    search(page, "close issue")
    page.get_by_text("github.issues_update", exact=True).click()
    found = faults(page, "many catalogue")

    page.goto(f"{big.url}/rules/new/")
    search(page, "close issue")
    page.locator("[name=tools]").first.check()
    press(page, "Next")
    page.get_by_label("Name", exact=True).fill("Not these")
    page.get_by_label("Deny a program").check()
    search(page, "*_for_the_authenticated_installation read-only")
    press(page, "Tick all")
    page.locator("[name=tools]").first.uncheck()
    found += faults(page, "many rule editor")
    press(page, "Save")
    [rule] = big.sign_in("ADMIN").get("rules").json()["results"]
    assert len(rule["tools"]) == 60 and "github.issues_update" in rule["tools"]

    page.goto(f"{big.url}/agents/1/")
    page.get_by_text("Change its tools or owner").click()
    page.get_by_label("Only the tools that I tick").check()
    press(page, "Tick all")
    press(page, "Save")
    expect(page.locator("#meaning")).to_contain_text("May use only these 1,2")
    page.get_by_text("Change its tools or owner").click()
    found += faults(page, "many agent")

    for name, path in ("budget", "budgets/new"), ("admin", "admin/approvals/policy/add"):
        page.goto(f"{big.url}/{path}/")
        search(page, "delete branch")
        expect(page.locator("[name=tools]").first).to_have_value("github.branches_delete")
        found += faults(page, f"many {name}") if name == "budget" else []
    assert found == []
