"""A request or a proof, in words for a terminal.

Fields that a service of the first release does not send are read with `get`.
"""

import shlex
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

from approvals.web.api_types import (
    CallCounts,
    Check,
    Contract,
    Diagnostic,
    Found,
    Layer,
    Proof,
    Request,
    Stop,
    Tools,
)
from prover.verdicts import ACCEPTED
from records import cuts, readable

_LONGEST_VALUE = 2000  # characters of JSON, of a call's arguments or its answer

MOST_LISTED = 30_000  # characters of tools and contracts, beyond which an agent should search


def tools(offered: Tools, with_guide: bool) -> Iterator[str]:
    if with_guide:
        yield offered["guide"]
    for layer in offered["layers"]:
        yield _heading(layer)
        for tool in (each for each in offered["tools"] if each["layer"] == layer["name"]):
            yield f"\nfrom {tool['module']} import {tool['id'].rpartition('.')[2]}"
            effect = "read-only" if tool.get("read_only") else tool["reversibility"]
            yield f"  {tool['signature']}, {effect}"
            alone = len(offered["tools"]) == 1
            yield "  " + (_indented(tool["doc"]) if alone else " ".join(tool["doc"].split()))
            yield from (f"  You must show: {each}" for each in tool["preconditions"])
            yield from (f"  You may assume: {each}" for each in tool["postconditions"])
        yield from _classes(layer)
        yield from _contracts([e for e in offered["contracts"] if e["layer"] == layer["name"]])
        yield ""
    yield from _beside_layers(offered)


def too_many_tools(offered: Tools) -> bool:
    return sum(map(len, tools(offered, with_guide=False))) > MOST_LISTED


def only_layers(offered: Tools, with_guide: bool, how_to_search: str) -> Iterator[str]:
    if with_guide:
        yield offered["guide"]
    yield f"There are {len(offered['tools']):,} tools, too many to list. {how_to_search}\n"
    counts = Counter(each["layer"] for each in offered["tools"])
    for layer in offered["layers"]:
        yield _heading(layer)
        yield f"The search {layer['name']}.* finds its tools: {counts[layer['name']]:,} in all.\n"
    yield from _beside_layers(offered)


def search(answer: Found, how_to_show: str, how_to_page: str) -> Iterator[str]:
    if not answer["total"]:
        yield "No tool that this token may use matches. Try other words."
        return
    yield f"Tools found: {answer['total']:,}. This is page {answer['page']} of {answer['pages']}."
    for tool in answer["tools"]:
        effect = "read-only" if tool["read_only"] else tool["reversibility"]
        yield f"\n{tool['id']}({tool['parameters']}), {effect}\n  {tool['summary']}"
    if answer["contracts"]:
        yield "\nContracts for any tool, after `from clauz3 import calls`:"
        yield from (f"  {each}" for each in answer["contracts"])
    yield f"\nFor one tool in full, with its import and its contracts: {how_to_show}"
    if answer["page"] < answer["pages"]:
        yield f"For more: {how_to_page}{answer['page'] + 1}"


def _heading(layer: Layer) -> str:
    return f"## {layer['title']}\n{layer['summary']} {layer['note']}"


def _beside_layers(offered: Tools) -> Iterator[str]:
    layers = {each["name"] for each in offered["layers"]}
    if general := [each for each in offered["contracts"] if each["layer"] not in layers]:
        yield "## Contracts for any tool"
        yield 'Pass the imported tool itself. Name an argument as "amount", "body.state" or "to[]".'
        yield from (*_contracts(general), "")
    for route in offered["routes"]:
        yield f"Gateway route {route['url']}: scope {route['scope']}, {route['reversibility']}"
    if not offered["layers"] and not offered["routes"]:
        yield "This token may use no tool. Ask an admin."


def _contracts(contracts: list[Contract]) -> Iterator[str]:
    module = None
    for contract in contracts:
        if contract["module"] != module:
            package, _, last = (module := contract["module"]).rpartition(".")
            alias = contract["layer"].replace(".", "_")
            yield f"\nfrom {package} import {last}" + f" as {alias}" * (alias != last)
        said = contract["sentence"] or " ".join(contract["doc"].split())
        yield f"  {contract['signature']}: {said}" + " (recommended)" * contract["recommended"]
        yield from (f"    Warning: {each}" for each in contract.get("warnings", ()))


def _classes(layer: Layer) -> Iterator[str]:
    for row in layer["rows"]:
        defaults = {name: f" = {shown}" for name, shown in row.get("defaults", {}).items()}
        fields = (f"{name}: {of}{defaults.get(name, '')}" for name, of in row["fields"].items())
        yield f"\nfrom {row['module']} import {row['name']}\n  A row of {', '.join(fields)}"
    for each in layer.get("enums", []):
        members = ", ".join(f"{name} = {value!r}" for name, value in each["members"].items())
        yield f"\nfrom {each['module']} import {each['name'].partition('.')[0]}"
        yield f"  {each['name']} is an enum of {members}"


def check(checked: Check) -> Iterator[str]:
    if proof := checked["proof"]:
        yield from (*verdict(proof), *worst_case(proof))
    if checked["barred_tools"]:
        yield f"It would be refused: this agent may not use {', '.join(checked['barred_tools'])}."
    if suggestions := checked["suggestions"]:
        yield "These are proved too, and close gaps. Paste them above main:"
        yield from dict.fromkeys(line for each in suggestions for line in each["imports"])
        yield from (f"{each['decorator']}  # {each['text']}" for each in suggestions)


def verdict(proof: Proof) -> Iterator[str]:
    if proof["verdict"] not in ACCEPTED:
        yield f"Not proved ({proof['verdict']}), so no reviewer was asked:"
    elif proof["verdict"] == "bounded":
        stated = "Its guarantees are proved:" if proof["guarantees"] else "It states no guarantee."
        yield f"Bounded: it can be approved, though it may raise. {stated}"
    else:
        yield "Proved:" if proof["guarantees"] else "Proved, though it states no guarantee."
    yield from findings(proof)


def findings(proof: Proof) -> Iterator[str]:
    if proof["verdict"] in ACCEPTED:
        yield from (f"  {_unescaped(each['text'])}" for each in proof["guarantees"])
        for entry in proof["coverage"]:
            if entry["status"] != "covered":
                missing = ", ".join(entry["missing_required"] + entry["missing_recommended"])
                advice = f"consider stating {missing}" if missing else "no guarantee is stated"
                yield f"A reviewer is warned of a gap in {entry['domain']}: {advice}."
    for each in proof["diagnostics"]:
        yield from _diagnostic(each)
    if example := proof["counterexample"]:
        for tool, answers in example["answers"].items():
            yield f"  It happens if {tool} answers {', then '.join(map(readable.value, answers))}."
    yield from _stops(proof.get("stops", []))
    if warnings := proof.get("warnings"):
        yield "Warnings, which block nothing:"
        for each in warnings:
            yield from _diagnostic(each)


def _diagnostic(found: Diagnostic) -> Iterator[str]:
    where = f"line {found['line']}: " if found["line"] else ""
    yield f"  {where}{_indented(found['message'])} [{found['code']}]"
    if found["hint"]:
        yield f"    {_indented(found['hint'])}"


def _stops(stops: list[Stop]) -> Iterator[str]:
    headings = {
        False: "It may stop before it changes anything:",
        True: "It may stop partway, after a change. A rule approves that only if it says so:",
    }
    for after_change, heading in headings.items():
        if chosen := [each for each in stops if each["after_change"] == after_change]:
            yield heading
            yield from (f"  line {each['line']}: {_indented(each['message'])}" for each in chosen)


def worst_case(proof: Proof) -> Iterator[str]:
    if proof["worst_case"]:
        yield "The most it can do:"
    for entry in proof["worst_case"]:
        yield f"  {entry['tool']}"
        totals = {f"total {name}": total for name, total in entry["totals"].items()}
        for name, most in {"calls": entry["calls"], **totals}.items():
            yield f"    {name}: " + ("no limit found" if most is None else f"at most {most}")
        for argument in entry["arguments"]:
            words = "".join(text for part in argument["sentence"] for text in part.values())
            yield f"    {argument['name']}: {_unescaped(words)}"


def progress(request: Request) -> Iterator[str]:
    if request["state"] == "pending":
        yield from filter(None, [_indented(request["reason"])])
        yield f"Waiting for a reviewer: {request['url']}"
    elif request.get("paused"):
        yield "Approved, but an admin has paused all runs. It runs when they are resumed."
    elif request["state"] == "needs_info":
        yield question(request)
        yield f'To answer, run: {_command()} reply {request["id"]} "YOUR ANSWER"'


def question(request: Request) -> str:
    asked = request["messages"][-1]
    return f"{asked['author']} asks: {_indented(asked['text'])}"


def outcome(request: Request, with_advice: bool = True) -> Iterator[str]:
    if request["route"] and request["state"] == "approved":
        yield f"Approved. Send the action again, with x-proofpath-human-approval: {request['id']}"
        return
    if request["state"] == "standing" and (terms := request.get("standing")):
        yield f"Request {request['id']} stands until {request['expires_at']}. Nothing was run."
        yield (
            "Submit exactly this program, with inputs, for each run. "
            f"Up to {terms['runs_per_day']:,} a day will need no person."
        )
        return
    if not request["settled"]:
        again = f"{_command()} status {request['id']} --wait 60"
        yield f"Request {request['id']} is still open: {request['state']}. To wait, run: {again}"
        return
    # The signed documents fill a screen, so they come first and leave the result in view.
    yield from signed(request)
    yield from approval(request)
    if run := request["run"]:
        short = run | {"calls": [shortened(each, _LONGEST_VALUE) for each in run["calls"]]}
        yield from calls(short)
        if cuts.is_shortened(short):
            yield f"For all of every call, run: {_command()} status {request['id']} --json"
        yield from products(run)
    yield from ending(request)
    if with_advice and (earlier := request.get("to_resume")):
        yield f"If you try again, add --resumes {earlier} to `clauz3 run`."


def signed(request: Request) -> Iterator[str]:
    if receipt := request["receipt"]:
        yield f"\nReceipt {receipt['id']}, signed:\n{receipt['jws']}"
    if run := request["run"]:
        yield f"\nOutcome, signed:\n{run['outcome']}"


def approval(request: Request) -> Iterator[str]:
    if not request["receipt"]:
        return
    approver = request["receipt"]["approved_by"]
    who = " and ".join(approver.get("people", [f'the {approver["kind"]} "{approver["name"]}"']))
    if approver["kind"] == "standing":
        who = f"the standing approval {approver['name']} of {' and '.join(approver['approvers'])}"
    comments = [each["comment"] for each in request["decisions"] if each["decision"] == "approve"]
    said = f": {_indented(comments[-1])}" if comments and comments[-1] else "."
    yield f"\nApproved by {who}{said}"


def ending(request: Request) -> Iterator[str]:
    run = request["run"]
    failed = call_counts(run)["failed"] if run else 0
    if request["state"] == "succeeded" and failed:
        warned = f" {_indented(request['reason'])}" if request["reason"] else ""
        yield f"Request {request['id']} succeeded, but {failed} of its calls failed.{warned}"
    elif request["state"] != "unproved" or request["reason"]:
        where = f" on line {run['line']}" if run and run["line"] and request["reason"] else ""
        reason = f": {_indented(request['reason'])}" if request["reason"] else "."
        yield f"Request {request['id']} {request['state']}{where}{reason}"


def call_counts(run: dict[str, Any]) -> CallCounts:
    """A service of an earlier release sends no counts, and every call."""
    statuses = [each["status"] for each in run["calls"]]
    failed, skipped = statuses.count("failed"), statuses.count("skipped")
    counted = CallCounts(total=len(statuses), failed=failed, skipped=skipped)
    return run.get("call_counts") or counted


def calls(run: dict[str, Any]) -> Iterator[str]:
    yield from map(call, run["calls"])
    counts = call_counts(run)
    if cuts.left_out(run):
        yield f"Not shown: {cuts.left_out(run):,} of {counts['total']:,} calls."
    if counts["skipped"]:
        yield f"Skipped, as done before: {counts['skipped']:,} of {counts['total']:,} calls."


def products(run: dict[str, Any]) -> Iterator[str]:
    if run["output"]:
        yield from _block("Output:", run["output"])
    if run.get("result") is not None:
        yield from _block("Result:", readable.result(run["result"]))
    yield from (f"Not reached: {text}" for text in run["not_reached"])


def _block(heading: str, text: str) -> Iterator[str]:
    yield heading
    yield from (f"  {line}" for line in text.removesuffix("\n").split("\n"))


def _indented(text: str) -> str:
    """So that no line of someone else's text can pass for one of ours."""
    return text.replace("\n", "\n    ")


def _unescaped(shown: str) -> str:
    """With its letters and its lines. The bar marks each further line as part of a value."""
    return readable.unescaped(shown).replace("\n", "\n      | ")


def shortened(call: dict[str, Any], most: int) -> dict[str, Any]:
    return call | {name: cuts.within(call[name], most) for name in ("arguments", "answer")}


def call(call: dict[str, Any]) -> str:
    arguments = call["arguments"]
    shown = ", ".join(f"{name}={readable.value(value)}" for name, value in arguments.items())
    if cuts.is_cut(arguments):
        shown = readable.value(arguments)
    result = "outcome unknown" if call["status"] == "unknown" else call["status"]
    if call["answer"] is not None:
        result = _unescaped(readable.value(call["answer"]))
    elif call["error"]:
        result = f"failed: {_indented(call['error'])}"
    if call["status"] == "skipped" and call["answer"] is not None:
        result = f"skipped: {result}"
    return f"  {call['tool']}({_unescaped(shown)}) -> {result}"


def _command() -> str:
    """What to type to start us, also from an environment that is not on PATH."""
    off_path = sys.argv[0].endswith("clauz3") and not shutil.which("clauz3")
    return shlex.quote(sys.argv[0]) if off_path else "clauz3"
