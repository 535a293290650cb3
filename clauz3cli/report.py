"""A request or a proof, in words for a terminal."""

import json
import shlex
import shutil
import sys
from collections.abc import Iterator
from typing import Any

from clauz3.shapes import Check, Proof, Request, Tools


def tools(offered: Tools, with_guide: bool) -> Iterator[str]:
    if with_guide:
        yield offered["guide"]
    for layer in offered["layers"]:
        yield f"## {layer['title']}\n{layer['summary']} {layer['note']}"
        own = [each for each in offered["tools"] if each["layer"] == layer["name"]]
        for tool in own:
            yield f"\nfrom {tool['module']} import {tool['id'].rpartition('.')[2]}"
            yield f"  {tool['signature']}, {tool['reversibility']}"
            yield "  " + " ".join(tool["doc"].split())
            yield from (f"  You must show: {each}" for each in tool["preconditions"])
            yield from (f"  You may assume: {each}" for each in tool["postconditions"])
        for row in layer["rows"]:
            fields = ", ".join(f"{name}: {kind}" for name, kind in row["fields"].items())
            yield f"\nfrom {row['module']} import {row['name']}\n  A row of {fields}"
        module = None
        for contract in (each for each in offered["contracts"] if each["layer"] == layer["name"]):
            if contract["module"] != module:
                package, _, last = (module := contract["module"]).rpartition(".")
                yield f"\nfrom {package} import {last} as {layer['name'].replace('.', '_')}"
            said = contract["sentence"] or " ".join(contract["doc"].split())
            yield f"  {contract['signature']}: {said}" + " (recommended)" * contract["recommended"]
        yield ""
    for route in offered["routes"]:
        yield f"Gateway route {route['url']}: scope {route['scope']}, {route['reversibility']}"
    if not offered["layers"] and not offered["routes"]:
        yield "This token may use no tool. Ask an admin."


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
    if proof["verdict"] != "proved":
        yield f"Not proved ({proof['verdict']}), so no reviewer was asked:"
    else:
        yield "Proved:" if proof["guarantees"] else "Proved, though it states no guarantee."
    yield from findings(proof)


def findings(proof: Proof) -> Iterator[str]:
    if proof["verdict"] == "proved":
        yield from (f"  {each['text']}" for each in proof["guarantees"])
        for entry in proof["coverage"]:
            if entry["status"] != "covered":
                missing = ", ".join(entry["missing_required"] + entry["missing_recommended"])
                advice = f"consider stating {missing}" if missing else "no guarantee is stated"
                yield f"A reviewer is warned of a gap in {entry['domain']}: {advice}."
    for each in proof["diagnostics"]:
        where = f"line {each['line']}: " if each["line"] else ""
        yield f"  {where}{_indented(each['message'])} [{each['code']}]"
        if each["hint"]:
            yield f"    {each['hint']}"
    if example := proof["counterexample"]:
        for tool, answers in example["answers"].items():
            yield f"  It happens if {tool} answers {', then '.join(map(json.dumps, answers))}."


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
            yield f"    {argument['name']}: {words}"


def progress(request: Request) -> Iterator[str]:
    if request["state"] == "pending":
        yield f"Waiting for a reviewer: {request['url']}"
    elif request["state"] == "needs_info":
        yield question(request)
        yield f'To answer, run: {_command()} reply {request["id"]} "YOUR ANSWER"'


def question(request: Request) -> str:
    asked = request["messages"][-1]
    return f"{asked['author']} asks: {_indented(asked['text'])}"


def outcome(request: Request) -> Iterator[str]:
    run, receipt = request["run"], request["receipt"]
    if request["route"] and request["state"] == "approved":
        yield f"Approved. Send the action again, with x-proofpath-human-approval: {request['id']}"
        return
    if not request["settled"]:
        again = f"{_command()} status {request['id']} --wait 60"
        yield f"Request {request['id']} is still open: {request['state']}. To wait, run: {again}"
        return
    # The signed documents fill a screen, so they come first and leave the result in view.
    if receipt:
        yield f"\nReceipt {receipt['id']}, signed:\n{receipt['jws']}"
    if run:
        yield f"\nOutcome, signed:\n{run['outcome']}"
    if receipt:
        approver = receipt["approved_by"]
        who = " and ".join(approver.get("people", [f'the {approver["kind"]} "{approver["name"]}"']))
        comments = [
            each["comment"] for each in request["decisions"] if each["decision"] == "approve"
        ]
        said = f": {_indented(comments[-1])}" if comments and comments[-1] else "."
        yield f"\nApproved by {who}{said}"
    if run:
        yield from map(_call, run["calls"])
        if run["output"]:
            yield "Output:"
            yield from (f"  {line}" for line in run["output"].removesuffix("\n").split("\n"))
        yield from (f"Not reached: {text}" for text in run["not_reached"])
    if request["state"] != "unproved":
        where = f" on line {run['line']}" if run and run["line"] and request["reason"] else ""
        reason = f": {_indented(request['reason'])}" if request["reason"] else "."
        yield f"Request {request['id']} {request['state']}{where}{reason}"


def _indented(text: str) -> str:
    """So that no line of someone else's text can pass for one of ours."""
    return text.replace("\n", "\n    ")


def _call(call: dict[str, Any]) -> str:
    arguments = call["arguments"]
    shown = ", ".join(f"{name}={json.dumps(value)}" for name, value in arguments.items())
    result = "outcome unknown" if call["status"] == "unknown" else call["status"]
    if call["answer"] is not None:
        result = json.dumps(call["answer"])
    return f"  {call['tool']}({shown}) -> {result}"


def _command() -> str:
    """What to type to start us, also from an environment that is not on PATH."""
    off_path = sys.argv[0].endswith("clauz3") and not shutil.which("clauz3")
    return shlex.quote(sys.argv[0]) if off_path else "clauz3"
