"""A request or a proof, in words for a terminal."""

import json
import shlex
import shutil
import sys
from collections.abc import Iterator
from typing import Any

Request = dict[str, Any]
Proof = dict[str, Any]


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
        question = request["messages"][-1]
        yield f"{question['author']} asks: {_indented(question['text'])}"
        yield f'Still waiting. To answer, run: {_command()} reply {request["id"]} "YOUR ANSWER"'


def outcome(request: Request) -> Iterator[str]:
    run, receipt = request["run"], request["receipt"]
    # The signed documents fill a screen, so they come first and leave the result in view.
    if receipt:
        yield f"\nReceipt {receipt['id']}, signed:\n{receipt['jws']}"
    if run:
        yield f"\nOutcome, signed:\n{run['outcome']}"
    if receipt:
        approver = receipt["approved_by"]
        who = " and ".join(approver.get("people", [f'the rule "{approver["name"]}"']))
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
