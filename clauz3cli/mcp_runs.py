"""A run that has ended, for a model to read: what came of it first, and little enough to fit."""

import json
from collections.abc import Iterable
from typing import Any, Literal

from approvals.web.api_types import Request
from clauz3cli import report
from clauz3cli.api import Api
from records import cuts, readable

MOST_CHARACTERS = 19_000  # of the text and the data together, since some clients show both
PIECE_CHARACTERS = 15_000  # that `read_run` gives at a time
_FIRST_ROOM = 8000  # for the output. The other parts get fractions of it
_FIELDS = ("id", "url", "state", "settled", "reason", "run", "to_resume", "proof", "messages")
_SHORTENED = "This was shortened. read_run gives the whole output, result and calls."

Told = tuple[list[str], dict[str, Any]]
Part = Literal["output", "result", "calls", "call"]


def data_of(request: Request, advice: list[str]) -> dict[str, Any]:
    """What to do next is in both the text and the data, since some clients show only one."""
    given: dict[str, Any] = {**request}
    if run := request["run"]:
        given["run"] = {name: run.get(name) for name in ("code", "output", "result")} | run
    return {"advice": " ".join(advice), **{name: given[name] for name in _FIELDS if name in given}}


def told(request: Request, run: dict[str, Any], advice: list[str]) -> Told:
    if not cuts.is_shortened(run) and _fits(whole := _whole(request, run, advice)):
        return whole
    room = _FIRST_ROOM
    while not _fits(short := _short(request, run, [*advice, _SHORTENED], room)) and room:
        room = room * 3 // 4
    return short


def _fits(told: Told) -> bool:
    return len(json.dumps(told)) <= MOST_CHARACTERS


def _whole(request: Request, run: dict[str, Any], advice: list[str]) -> Told:
    lines = [*_first(request, run, advice), *_grounds(request), *report.signed(request)]
    return lines, data_of(request, advice)


def _short(request: Request, run: dict[str, Any], advice: list[str], room: int) -> Told:
    calls = [_short_call(each, room // 25) for each in run["calls"][: room // 700]]
    result = run.get("result")
    if len(json.dumps(result)) > room:
        result = _start(readable.result(result), room)
    run = run | {
        "output": _start(run["output"], room),
        "result": result,
        "calls": calls,
        # Null if the calls are kept from the agent, who must not be told that there were none.
        "call_counts": report.call_counts(run) if run["calls"] else run.get("call_counts"),
        "not_reached": [_start(each, room // 25) for each in run["not_reached"][: room // 700]],
    }
    shortened = request.copy()
    shortened["run"], shortened["reason"] = run, _start(request["reason"], 200 + room // 4)
    grounds = _start("\n".join(_grounds(request)), room // 4)
    data = data_of(shortened, advice)
    data |= {name: cuts.within(data[name], room // 2) for name in ("proof", "messages")}
    return [*_first(shortened, run, advice), grounds], data


def _short_call(call: dict[str, Any], most: int) -> dict[str, Any]:
    texts = {name: _start(call[name], most) for name in ("error", "finding") if call.get(name)}
    return report.shortened(call, most) | texts


def _first(request: Request, run: dict[str, Any], advice: list[str]) -> list[str]:
    lines = [f"Request {request['id']}: {request['state']}."]
    if request["reason"] or report.call_counts(run)["failed"]:
        lines += report.ending(request)
    return [*lines, *report.products(run), *advice, *report.calls(run)]


def _grounds(request: Request) -> list[str]:
    proof = request["proof"]
    return [*report.approval(request), *(report.verdict(proof) if proof else ())]


def _start(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}[cut: {len(text):,} characters in all]"


async def piece(api: Api, request_id: str, part: Part, number: int, offset: int) -> list[str]:
    """Our words come first, so that nothing in the piece can pass for them."""
    if part == "calls":
        page = await api.calls(request_id, offset)
        lines = _as_many_as_fit(
            f"{each['number']}.{report.call(_short_call(each, 300))}" for each in page["results"]
        )
        has_more = page["next"] or len(lines) < len(page["results"])
        return [_heading("Calls", offset, len(lines), bool(has_more)), *lines]
    if part == "call":
        text = json.dumps(await api.whole_call(request_id, number), ensure_ascii=False)
    elif run := (await api.status(request_id))["run"]:
        text = run["output"] if part == "output" else readable.result(run.get("result"))
    else:
        return [f"Request {request_id} has not run."]
    shown = text[offset : offset + PIECE_CHARACTERS]
    return [_heading("Characters", offset, len(shown), offset + len(shown) < len(text)), shown]


def _as_many_as_fit(lines: Iterable[str]) -> list[str]:
    found, room = [], PIECE_CHARACTERS
    for line in lines:
        if (room := room - len(line) - 1) < 0:
            break
        found.append(line)
    return found


def _heading(unit: str, offset: int, count: int, has_more: bool) -> str:
    if not count:
        return "There is nothing there."
    more = f"For more, give offset={offset + count}." if has_more else "That is the end."
    return f"{unit} {offset + 1} to {offset + count} follow. {more}"
