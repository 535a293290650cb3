"""What one run did, and how to make one in the real sandbox."""

from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from clauz3 import Row, ToolError
from clauz3._layers.tools import BadCall, Tool
from runner import sandbox
from tests.soundness.answers import Answers
from tests.soundness.source import lab

_LIMITS = sandbox.Limits(seconds=1, calls=300, waits=False)


class Call(NamedTuple):
    tool: Tool
    arguments: dict[str, Any]
    answer: Any = None
    failed: bool = False


class Stop(NamedTuple):
    line: int
    message: str
    exception: str | None = None  # None where the gate refused an argument
    kind: type | None = None  # the exception's class, if it was raised in this process


@dataclass
class Run:
    """One that neither finished, stopped nor broke ended at a limit or at a tool's failure."""

    seed: str  # of its answers
    failing: bool
    calls: list[Call] = field(default_factory=list)
    finished: bool = False
    stop: Stop | None = None
    broke: str | None = None  # a precondition
    place: str = "this process"

    def __post_init__(self):
        self._answers = Answers(Random(self.seed), failing=self.failing)

    def answer(self, attempt):
        """Plays the gate's checks of a call, and then the tool."""
        tool = attempt.tool
        try:
            arguments = tool.bind(attempt.args, attempt.kwargs)
        except BadCall as error:
            self.stop = Stop(attempt.line, str(error))
            raise sandbox.Stop from None
        try:
            tool.check_preconditions(arguments)
            self.calls.append(Call(tool, arguments, self._answers(tool, arguments)))
        except BadCall as error:
            self.broke = str(error)
            raise sandbox.Stop from None
        except ToolError:
            self.calls.append(Call(tool, arguments, failed=True))
            raise
        return self.calls[-1].answer

    @property
    def changed_something(self):
        return not all(call.tool.read_only for call in self.calls)

    def made(self, *tools):
        return [call for call in self.calls if call.tool.name in tools]

    def arguments(self, *tools):
        return [call.arguments for call in self.made(*tools)]

    def rows(self):
        waiting = [call.answer for call in self.calls]
        while waiting:
            if isinstance(value := waiting.pop(), Row):
                yield value
                waiting += vars(value).values()
            elif type(value) is list:
                waiting += value

    def __str__(self):
        told = (
            f"{tool.name}{tuple(arguments.values())!a} -> {'failed' if failed else ascii(answer)}"
            for tool, arguments, answer, failed in self.calls[:30]
        )
        return "\n".join([f"In {self.place}:", *(each[:600] for each in told)])


def in_the_sandbox(source, seed, failing=False):
    run = Run(seed, failing, place="the sandbox")
    ending = sandbox.execute(source, {}, lab(), run.answer, _LIMITS)
    assert ending.kind != "crashed", ending.message
    run.finished = ending.kind == "finished"
    unsendable = ending.kind == "stopped" and not (ending.exception or run.stop or run.broke)
    if ending.kind == "raised" or unsendable:
        run.stop = Stop(ending.line, ending.message, ending.exception)
    return run
