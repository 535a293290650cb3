"""Arguments as models and Windows write them."""

import asyncio
from unittest.mock import AsyncMock

import pytest
from mcp import Client

from clauz3cli import mcp_tools, options
from clauz3cli.errors import CommandError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("wrapped", ["{}", "```json\r\n{}\r\n```", "Use:\n```\n{}\n```\nDone."])
def test_inputs_are_read_with_or_without_a_fence(tmp_path, wrapped, encoding):
    text, file = wrapped.format('{"to": "Zoë ```"}'), tmp_path / "inputs"
    file.write_bytes(text.encode(encoding))
    assert options.inputs_of(f"@{file}") == options.inputs_of(text) == {"to": "Zoë ```"}


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman"])
def test_the_encoding_of_inputs_is_never_guessed(tmp_path, encoding):
    (tmp_path / "inputs").write_bytes('{\n"to": "Zoë"}'.encode(encoding))
    with pytest.raises(CommandError, match="not UTF-8 text, on line 2"):
        options.inputs_of(f"@{tmp_path}/inputs")


def call(api, tool, **arguments):
    async def once():
        async with Client(mcp_tools.server(lambda _: api, loses_replies=False)) as agent:
            return await agent.call_tool(tool, arguments)

    return asyncio.run(once())


@pytest.mark.parametrize("empty", ["", None])
def test_an_empty_mcp_argument_is_as_if_left_out(monkeypatch, empty):
    api, until = AsyncMock(), AsyncMock()
    monkeypatch.setattr(mcp_tools, "_until", until)
    monkeypatch.setattr(mcp_tools, "_told", lambda *_: mcp_tools._result([]))
    api.submit.return_value = {}
    given = {"inputs": empty, "resumes": empty, "again": empty}
    assert not call(api, "submit_program", program="p", intent="", **given).is_error
    api.submit.assert_called_once_with("p", None, "", resumes=None, once=False)
    assert not call(api, "wait_for_request", request_id="clr_1", seconds=empty).is_error
    assert until.call_args.args[-1] == mcp_tools.WAIT_SECONDS


def test_a_wrong_mcp_argument_is_named_in_plain_words():
    result = call(None, "wait_for_request", request_id=None, seconds="soon")
    said = result.content[0].text
    assert result.is_error and "`request_id`: Field required. `seconds`: " in said
    assert "pydantic" not in said
