"""Runs a program in a child with no credentials, files or network, and answers its tool calls."""

import functools
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any

from clauz3 import _programs
from clauz3._declarations.errors import ToolError
from clauz3._layers.catalogue import Catalogue
from clauz3._types import wire
from clauz3._types.kinds import BEYOND_JSON, kind_of
from runner import launching, modules, results, standins
from runner.channel import Broken, Channel
from runner.endings import Attempt, Ending, Isolation, Kind, Limits, Stop
from runner.syscalls import seccomp_filter
from runner.text import brief, storable

__all__ = [
    "Attempt",
    "Ending",
    "Limits",
    "NoSandbox",
    "Rehearsals",
    "Stop",
    "execute",
    "failure_text",
]

_START_SECONDS = 30
_LAST_LINE = 2**31 - 1  # what an integer column holds
_BEYOND_BASIC = {name.partition(".")[0] for name in _programs.STANDARD_MODULES} - {*modules.BASIC}


class NoSandbox(RuntimeError):
    """No child could be started, so none of the program has run."""


def execute(
    source: str,
    inputs: Mapping[str, Any],
    catalogue: Catalogue,
    answer: Callable[[Attempt], object],
    limits: Limits = Limits(),  # noqa: B008 (frozen)
    clock: int | None = None,
) -> Ending:
    """Run the module, then `main(**inputs)`. The child is dead when this returns or raises.

    In place of an answer, `answer` may raise `Stop`, or `ToolError` for the program to handle.
    With a `clock`, the program's time starts there: see `runner.clock`.
    """
    with ExitStack() as stack:
        channel, isolation = _start(stack, source, inputs, catalogue, limits, clock)
        return _Run(source, channel, catalogue, answer, isolation).to_the_end()


class Rehearsals(ExitStack):
    """Many runs of one program on made-up answers. They share a child for as long as they can."""

    def __init__(self, source: str, catalogue: Catalogue, limits: Limits) -> None:
        super().__init__()
        self.source, self.catalogue, self.limits = source, catalogue, limits
        self._started: tuple[Channel, Isolation] | None = None

    def run(self, inputs: Mapping[str, Any], answer: Callable[[Attempt], object]) -> Ending:
        started, self._started = self._started, None
        if started is None:
            self.close()
            started = _start(self, self.source, None, self.catalogue, self.limits)
        channel = Channel(started[0].connection, self.limits, self.limits.seconds)
        with suppress(Broken):  # which the run will find out for itself
            channel.send(wire.encode(dict(inputs)))
        ending = _Run(self.source, channel, self.catalogue, answer, started[1]).to_the_end()
        if ending.kind == "finished" or (ending.kind == "raised" and ending.exception):
            self._started = started
            self.callback(setattr, self, "_started", None)
        return ending


def _start(
    stack: ExitStack,
    source: str,
    inputs: Mapping[str, Any] | None,
    catalogue: Catalogue,
    limits: Limits,
    clock: int | None = None,
) -> tuple[Channel, Isolation]:
    """A locked child, which lives as long as the stack. With no `inputs`, it is for rehearsals."""
    layers, full = _needs(source, catalogue)
    job = {
        "source": source,
        "inputs": wire.encode(dict(inputs or {})),
        "repeats": inputs is None,
        "layers": layers,
        "filter": seccomp_filter().hex(),
        "seconds": limits.seconds,
        "memory_mb": limits.memory_mb,
        "output_chars": limits.output_chars,
        "result_chars": limits.result_chars,
        "waits": limits.waits,
        "clock": clock,
    }
    try:
        channel = Channel(stack.enter_context(launching.child(full)), limits, _START_SECONDS)
        channel.send(job)
        _, isolation = channel.receive()
    except (OSError, Broken) as error:
        raise NoSandbox("the sandbox did not start") from error
    channel.seconds_left = limits.seconds
    return channel, isolation


@functools.lru_cache(maxsize=16)  # a proof runs one program hundreds of times
def _needs(source: str, catalogue: Catalogue) -> tuple[dict[str, Any], bool]:
    """The description of its layers, and whether the program needs the full set of modules."""
    imports = _programs.imports_of(source)
    layers = _programs.layers_named(imports, catalogue)
    names = {layer.name for layer in layers}
    kinds = [tool.returns for tool in catalogue.tools.values() if tool.layer in names]
    kinds += [kind_of(row) for layer in layers for row in catalogue.rows_of(layer)]
    # A date or a Decimal that a tool gives has methods that import modules of the full set.
    gives_them = any(part.name in BEYOND_JSON for kind in kinds for part in kind.parts())
    full = gives_them or any(name.partition(".")[0] in _BEYOND_BASIC for name in imports)
    return standins.describe(catalogue, layers), full


@functools.lru_cache(maxsize=16)
def _handles_failures(source: str) -> bool:
    return _programs.names_tool_error(_programs.parse(source))


class _Run:
    def __init__(
        self,
        source: str,
        channel: Channel,
        catalogue: Catalogue,
        answer: Callable[[Attempt], object],
        isolation: Isolation,
    ) -> None:
        self.source = source
        self.channel = channel
        self.limits = channel.limits
        self.catalogue = catalogue
        self.answer = answer
        self.isolation = isolation
        self.calls = 0
        self.exchanged = 0  # bytes of calls and their answers
        self.output = ""
        self.failures: list[tuple[str, int]] = []  # each ToolError's summary, and its call's line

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
            case ["returned"]:
                return replace(
                    self._ending("finished", "The program finished."), result=self._result()
                )
            case ["tool-failed", int(number)] if 0 <= number < len(self.failures):
                return self._ending("stopped", *self.failures[number], ToolError.__name__)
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
        # Only here, before a call: an answer that has been given is never thrown away.
        self.exchanged += self.channel.last_bytes
        if self.exchanged > (most := self.limits.exchanged_bytes):
            summary = (
                f"Stopped before {tool}: the run's arguments and answers came to more than "
                f"{most:,} bytes. Ask the tools for less, or split the job into several runs."
            )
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
        except ToolError as error:
            return self._failed(tool, line, error)
        self.channel.send(["answer", wire.encode(answer)])
        self.exchanged += self.channel.last_bytes
        return None

    def _failed(self, tool: str, line: int, error: ToolError) -> Ending | None:
        self.failures.append((failure_text(tool, error), line))
        if not _handles_failures(self.source):
            return self._ending("stopped", *self.failures[-1], ToolError.__name__)
        status = int(error.status) if isinstance(error.status, int) else None
        self.channel.send(["failed", brief(str(error.message)), status])
        return None

    def _result(self) -> Any:
        try:
            [sent] = self.channel.receive()
        except (Broken, TypeError, ValueError):
            return "[the result could not be read within the run's limits]"
        return results.checked(sent, self.limits.result_chars)

    def _unsendable(self, line: int, tool: str, cause: str) -> Ending:
        return self._ending("stopped", f"{tool} cannot take these arguments: {cause}.", line)

    def _ending(
        self, kind: Kind, message: str, line: int = 0, exception: str | None = None
    ) -> Ending:
        most = self.limits.output_chars
        note = f"\n[output cut at {most:,} characters]\n" if len(self.output) > most else ""
        output = storable(self.output[:most]) + note
        return Ending(kind, brief(message), line or None, exception, output, self.isolation)


def failure_text(tool: str, error: ToolError) -> str:
    return brief(f"{tool} failed: ToolError: {error.message}")


def _line(claimed: object) -> int:
    return claimed if type(claimed) is int and 0 < claimed <= _LAST_LINE else 0
