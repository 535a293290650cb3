"""Runs a program in a child with no credentials, files or network, and answers its tool calls."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any

from clauz3 import wire
from clauz3.catalogue import Catalogue
from runner import launching, standins
from runner.channel import Broken, Channel
from runner.endings import Attempt, Ending, Isolation, Kind, Limits, Stop, brief, storable
from runner.syscalls import seccomp_filter

__all__ = ["Attempt", "Ending", "Limits", "NoSandbox", "Stop", "execute"]

_START_SECONDS = 30
_LAST_LINE = 2**31 - 1  # what an integer column holds


class NoSandbox(RuntimeError):
    """No child could be started, so none of the program has run."""


def execute(
    source: str,
    inputs: Mapping[str, Any],
    catalogue: Catalogue,
    answer: Callable[[Attempt], object],
    limits: Limits = Limits(),  # noqa: B008 (frozen)
) -> Ending:
    """Run the module, then `main(**inputs)`. The child is dead when this returns or raises."""
    job = {
        "source": source,
        "inputs": wire.encode(dict(inputs)),
        "layers": standins.describe(catalogue),
        "filter": seccomp_filter().hex(),
        "seconds": limits.seconds,
        "memory_mb": limits.memory_mb,
        "output_chars": limits.output_chars,
    }
    with ExitStack() as stack:
        try:
            channel = Channel(stack.enter_context(launching.child()), limits, _START_SECONDS)
            channel.send(job)
            _, isolation = channel.receive()
        except (OSError, Broken) as error:
            raise NoSandbox("the sandbox did not start") from error
        channel.seconds_left = limits.seconds
        return _Run(channel, catalogue, answer, isolation).to_the_end()


class _Run:
    def __init__(
        self,
        channel: Channel,
        catalogue: Catalogue,
        answer: Callable[[Attempt], object],
        isolation: Isolation,
    ) -> None:
        self.channel = channel
        self.limits = channel.limits
        self.catalogue = catalogue
        self.answer = answer
        self.isolation = isolation
        self.calls = 0
        self.output = ""

    def to_the_end(self) -> Ending:
        try:
            while (ending := self._handle(self.channel.receive())) is None:
                pass
        except Broken as broken:
            return self._ending(broken.kind, str(broken))
        return ending

    def _handle(self, message: Any) -> Ending | None:
        match message:
            case ["print", str(text)]:
                self.output += text[: self.limits.output_chars + 1 - len(self.output)]
                return None
            case ["call", line, str(tool), args, kwargs] if tool in self.catalogue.tools:
                return self._call(_line(line), tool, args, kwargs)
            case ["finished"]:
                return self._ending("finished", "The program finished.")
            case ["raised", line, str(exception), str(text)]:
                summary = f"The program raised {exception}: {text}".removesuffix(": ")
                return self._ending("raised", summary, _line(line), brief(exception))
            case ["out-of-memory", line]:
                summary = f"The program needed more than {self.limits.memory_mb} MB of memory."
                return self._ending("limit", summary, _line(line))
            case ["out-of-stack", line]:
                summary = "The program nested its calls or its data too deeply."
                return self._ending("limit", summary, _line(line))
            case ["unsendable", line, str(tool), str(cause)]:
                return self._unsendable(_line(line), tool, cause)
        return self._ending("crashed", "The program's process sent a message that makes no sense.")

    def _call(self, line: int, tool: str, args: object, kwargs: object) -> Ending | None:
        self.calls += 1
        if self.calls > self.limits.calls:
            summary = f"The program tried to make more than {self.limits.calls:,} tool calls."
            return self._ending("limit", summary, line)
        try:
            positional, named = wire.decode([args, kwargs], self.catalogue.schemas)
            attempt = Attempt(self.catalogue.tools[tool], tuple(positional), dict(named), line)
        except Exception as error:  # the child chose these bytes, so no failure is a surprise
            return self._unsendable(line, tool, str(error))
        try:
            answer = self.answer(attempt)
        except Stop as stop:
            return self._ending("stopped", str(stop), line)
        self.channel.send(wire.encode(answer))
        return None

    def _unsendable(self, line: int, tool: str, cause: str) -> Ending:
        return self._ending("stopped", f"{tool} cannot take these arguments: {cause}.", line)

    def _ending(
        self, kind: Kind, message: str, line: int = 0, exception: str | None = None
    ) -> Ending:
        most = self.limits.output_chars
        note = f"\n[output cut at {most:,} characters]\n" if len(self.output) > most else ""
        output = storable(self.output[:most]) + note
        return Ending(kind, brief(message), line or None, exception, output, self.isolation)


def _line(claimed: object) -> int:
    return claimed if type(claimed) is int and 0 < claimed <= _LAST_LINE else 0
