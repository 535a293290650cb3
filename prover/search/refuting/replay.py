"""Runs a program for real, in the sandbox, on scripted answers, and says what went wrong."""

from collections import defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from clauz3 import ToolError
from clauz3._contracts.guarantees import Guarantee
from clauz3._contracts.monitor import Monitor
from clauz3._contracts.sentences import show
from clauz3._layers.tools import BadAnswer, BadCall, Tool
from clauz3._types import wire
from clauz3._types.rows import Row
from prover.diagnostics import Diagnostic
from prover.python.trace import Obligation
from runner.endings import Attempt, Ending, Stop
from runner.sandbox import Rehearsals

_MOST_SHOWN = 3
_CHECK = "Check this before the call."
FAILURE = ToolError("it failed")  # in place of an answer

# Gives an answer of this tool, for a call on this line with these arguments.
Supply = Callable[[Tool, int, dict[str, Any]], Any]


class NoAnswer(Exception):
    """The script does not fit the run, so the run shows nothing."""


@dataclass
class Script:
    inputs: dict[str, Any] = field(default_factory=dict)
    answers: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))  # by tool

    def supply(self) -> Supply:
        waiting = {name: iter(each) for name, each in self.answers.items()}

        def answer(tool: Tool, *_: object) -> Any:
            for each in waiting.get(tool.name, ()):
                return each
            if tool.returns.name != "None":
                raise NoAnswer
            return None

        return answer


@dataclass(frozen=True)
class Refutation:
    diagnostic: Diagnostic
    counterexample: dict[str, Any]
    script: Script
    broken: Guarantee | None

    def explains(self, doubt: Obligation) -> bool:
        if self.broken and doubt.subject:
            return self.broken.call in doubt.subject
        return not doubt.subject and doubt.diagnostic.line in (self.diagnostic.line, None)


def lenient(guarantees: Sequence[Guarantee]) -> Monitor:
    """A sum that comes back under its limit by the end refutes nothing."""
    return Monitor([replace(each, falling=True) for each in guarantees])


class Replay:
    def __init__(
        self, guarantees: Sequence[Guarantee], inputs: dict[str, Any], supply: Supply
    ) -> None:
        self.supply, self.script = supply, Script(inputs)
        self.strict, self.lenient = Monitor(guarantees), lenient(guarantees)
        self.calls: list[dict[str, Any]] = []
        self._events: list[tuple[Attempt, object]] = []
        self.first_fault: Diagnostic | None = None
        self.broken: Guarantee | None = None
        self.certain = False
        self.wrong_lines: Container[int | None] = ()
        self.ending: Ending | None = None

    def answer(self, attempt: Attempt) -> object:
        tool, line = attempt.tool, attempt.line
        try:
            arguments = tool.bind(attempt.args, attempt.kwargs)
        except BadCall as error:
            if line in self.wrong_lines:
                self.note("precondition", line, f"calls {_written(attempt)}, but {error}", _CHECK)
                self.certain = True
            raise Stop from None
        self.calls.append({"tool": tool.id, "arguments": arguments, "line": line})
        try:
            tool.check_preconditions(arguments)
        except BadCall as error:
            self.note("precondition", line, f"calls {_written(attempt)}, but {error}", _CHECK)
            self.certain = True
            raise Stop from None
        if not self.first_fault and (broken := self.strict.admit(tool, arguments)):
            self.breaks(broken, line, f"calls {_written(attempt)}")
        if self.lenient.admit(tool, arguments):
            self.certain = True
            raise Stop
        return self._next_answer(attempt, arguments)

    def _next_answer(self, attempt: Attempt, arguments: dict[str, Any]) -> object:
        tool = attempt.tool
        try:
            answer = self.supply(tool, attempt.line, arguments)
            answer = answer if answer is FAILURE else tool.check_answer(arguments, answer)
        except (NoAnswer, BadAnswer):
            raise Stop from None
        self.script.answers[tool.name].append(answer)
        if answer is FAILURE or tool.returns.name != "None":
            self._events.append((attempt, answer))
        for monitor in (self.strict, self.lenient):
            monitor.failed(tool, arguments) if answer is FAILURE else monitor.observe(tool, answer)
        if answer is FAILURE:
            raise ToolError(FAILURE.message)
        return answer

    def breaks(self, guarantee: Guarantee, line: int | None, deed: str) -> None:
        hint = "Guard the call so that this cannot happen, or promise less."
        self.broken = self.broken if self.first_fault else guarantee
        self.note(
            "guarantee", line, f"{deed}, which breaks: {guarantee.text} [{guarantee.call}]", hint
        )

    def note(self, code: str, line: int | None, what: str, hint: str) -> None:
        story = [f"{name} is {_brief(value)}" for name, value in self.script.inputs.items()]
        story += [
            f"{_written(attempt)} {'fails' if answer is FAILURE else f'returns {_brief(answer)}'}"
            for attempt, answer in self._events[: _MOST_SHOWN + 2]
        ]
        story = story if len(story) <= _MOST_SHOWN + 1 else [*story[:_MOST_SHOWN], "so on"]
        message = f"line {line} {what}" if line else what
        message = (
            f"If {' and '.join(story)}, {message}" if story else message[0].upper() + message[1:]
        )
        self.first_fault = self.first_fault or Diagnostic(code, line, message, hint)

    def run(
        self, sandbox: Rehearsals, given: Mapping[str, Any], wrong_lines: Container[int | None]
    ) -> Refutation | None:
        """`given` are the request's own inputs. Raising is a fault only on the `wrong_lines`."""
        self.wrong_lines = wrong_lines
        ending = self.ending = sandbox.run(given or self.script.inputs, self.answer)
        if ending.kind == "raised" and ending.line in wrong_lines:
            detail = ending.message.partition(str(ending.exception))[2][:300]
            self.note("raises", ending.line, f"raises {ending.exception}{detail}", "Fix this line.")
            self.certain = True
        elif ending.kind == "finished" and (unmet := self.lenient.unmet()):
            self.breaks(unmet[0], None, "the run ends in a state")
            self.certain = True
        if not self.certain or (fault := self.first_fault) is None:
            return None
        told = {attempt.tool.name for attempt, _ in self._events}
        answers = {name: each for name, each in self.script.answers.items() if name in told}
        found = {"answers": _plain(answers), "calls": _plain(self.calls)}
        found |= {"inputs": _plain(self.script.inputs)} if self.script.inputs else {}
        line = fault.line or (self.broken.line if self.broken else None)
        return Refutation(replace(fault, line=line), found, self.script, self.broken)


def _written(attempt: Attempt) -> str:
    named = (f"{name}={_brief(value)}" for name, value in attempt.kwargs.items())
    return f"{attempt.tool.name}({', '.join([*map(_brief, attempt.args), *named])})"


def _plain(value: Any) -> Any:
    """For a reader: a row is just its fields."""
    if value is FAILURE:
        return {"$raise": FAILURE.message}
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
    if isinstance(value, dict):
        return "{" + ", ".join(f"{show(key)}: {_brief(item)}" for key, item in value.items()) + "}"
    if type(value) is int and abs(value) >= 10**40:
        return f"a number of about {round(value.bit_length() * 0.30103)} digits"
    if type(value) is str and len(value) > 80:
        return f"{show(value[:40])}... ({len(value)} characters)"
    return show(value)
