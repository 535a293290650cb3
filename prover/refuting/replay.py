"""Runs a program for real, in the sandbox, on scripted answers, and says what went wrong."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from clauz3 import wire
from clauz3.guarantees import Guarantee
from clauz3.monitor import Monitor
from clauz3.rows import Row
from clauz3.sentences import show
from clauz3.tools import BadAnswer, BadCall, Tool
from prover.analysis import Problem
from prover.diagnostics import Diagnostic
from runner.endings import Attempt, Limits, Stop
from runner.sandbox import execute

_MOST_SHOWN = 3


@dataclass
class Script:
    inputs: dict[str, Any] = field(default_factory=dict)
    answers: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))  # by tool


@dataclass(frozen=True)
class Refutation:
    diagnostic: Diagnostic
    counterexample: dict[str, Any]


def lenient(guarantees: Sequence[Guarantee]) -> Monitor:
    """A sum that comes back under its limit by the end refutes nothing."""
    return Monitor([replace(each, falling=True) for each in guarantees])


class _Replay:
    def __init__(self, script: Script, guarantees: Sequence[Guarantee]) -> None:
        self.waiting = {name: list(answers) for name, answers in script.answers.items()}
        wire.encode(self.waiting)  # so that the sandbox's row classes come back as these
        self.strict, self.lenient = Monitor(guarantees), lenient(guarantees)
        self.calls: list[dict[str, Any]] = []
        self.answers: dict[str, list[Any]] = defaultdict(list)
        self.story = [f"{name} is {_brief(value)}" for name, value in script.inputs.items()]
        self.first_fault: Diagnostic | None = None
        self.certain = False

    def answer(self, attempt: Attempt) -> object:
        tool, line = attempt.tool, attempt.line
        given = [
            *map(_brief, attempt.args),
            *(f"{k}={_brief(v)}" for k, v in attempt.kwargs.items()),
        ]
        written = f"{tool.name}({', '.join(given)})"
        try:
            arguments = tool.bind(attempt.args, attempt.kwargs)
            self.calls.append({"tool": tool.id, "arguments": _plain(arguments), "line": line})
            tool.check_preconditions(arguments)
        except BadCall as error:
            self.note(
                "precondition", line, f"calls {written}, but {error}", "Check this before the call."
            )
            self.certain = True
            raise Stop from None
        if not self.first_fault and (broken := self.strict.admit(tool, arguments)):
            self.breaks(broken, line, f"calls {written}")
        if self.lenient.admit(tool, arguments):
            self.certain = True
            raise Stop
        return self._next_answer(tool, arguments, written)

    def _next_answer(self, tool: Tool, arguments: dict[str, Any], written: str) -> object:
        if tool.returns.name == "None":
            return None
        try:
            answer = tool.check_answer(arguments, self.waiting.get(tool.name, []).pop(0))
        except (IndexError, BadAnswer):
            raise Stop from None  # the script does not fit this run, so it shows nothing
        self.strict.observe(answer)
        self.lenient.observe(answer)
        self.answers[tool.name].append(_plain(answer))
        self.story.append(f"{written} returns {_brief(answer)}")
        return answer

    def breaks(self, guarantee: Guarantee, line: int | None, deed: str) -> None:
        hint = "Guard the call so that this cannot happen, or promise less."
        self.note(
            "guarantee", line, f"{deed}, which breaks: {guarantee.text} [{guarantee.call}]", hint
        )

    def note(self, code: str, line: int | None, what: str, hint: str) -> None:
        story = (
            self.story
            if len(self.story) <= _MOST_SHOWN + 1
            else [*self.story[:_MOST_SHOWN], "so on"]
        )
        message = f"line {line} {what}" if line and code != "end" else what
        message = (
            f"If {' and '.join(story)}, {message}" if story else message[0].upper() + message[1:]
        )
        self.first_fault = self.first_fault or Diagnostic(code, line, message, hint)


def replay(problem: Problem, guarantees: Sequence[Guarantee], script: Script) -> Refutation | None:
    run = _Replay(script, guarantees)
    inputs = dict(problem.inputs or script.inputs)
    limits = Limits(seconds=max(0.1, min(2, problem.solver.deadline.left())))
    ending = execute(problem.source, inputs, problem.catalogue, run.answer, limits)
    if ending.kind == "raised":
        hint = "Check for this case first, or catch the error."
        detail = ending.message.partition(str(ending.exception))[2][:300]
        run.note("raises", ending.line, f"raises {ending.exception}{detail}", hint)
        run.certain = True
    elif ending.kind == "finished" and (unmet := run.lenient.unmet()):
        run.breaks(unmet[0], None, "the run ends in a state")
        run.certain = True
    if not run.certain or run.first_fault is None:
        return None
    fault = (
        replace(run.first_fault, line=run.first_fault.line or unmet[0].line)
        if ending.kind == "finished"
        else run.first_fault
    )
    found = {"answers": dict(run.answers), "calls": run.calls}
    return Refutation(fault, found | ({"inputs": _plain(script.inputs)} if script.inputs else {}))


def _plain(value: Any) -> Any:
    """For a reader: a row is just its fields."""
    if isinstance(value, Row | dict):
        fields = vars(value) if isinstance(value, Row) else value
        return {name: _plain(item) for name, item in fields.items()}
    return [_plain(item) for item in value] if isinstance(value, list) else wire.encode(value)


def _brief(value: Any) -> str:
    if isinstance(value, Row):
        fields = [f"{name}={_brief(item)}" for name, item in vars(value).items() if item]
        hidden = ["..."] * (len(fields) < len(vars(value)))
        return f"{show(type(value))}({', '.join(fields + hidden)})"
    if isinstance(value, list):
        more = [f"... {len(value)} in all"] * (len(value) > _MOST_SHOWN)
        return f"[{', '.join([*map(_brief, value[:_MOST_SHOWN]), *more])}]"
    if type(value) is int and abs(value) >= 10**40:
        return f"a number of about {round(value.bit_length() * 0.30103)} digits"
    if type(value) is str and len(value) > 80:
        return f"{show(value[:40])}... ({len(value)} characters)"
    return show(value)
