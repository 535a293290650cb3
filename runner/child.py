"""The inside of the sandbox: lock down, run the program, and ask the worker for every tool call.

The program shares this interpreter and can undo anything here but the lock-down, so the worker
trusts only the first message, which is sent before any of the program has run.
"""

import functools
import io
import os
import signal
import sys
import warnings
from types import CodeType, FrameType, ModuleType
from typing import Any, NoReturn

from clauz3 import _programs
from clauz3._declarations.errors import ToolError
from clauz3._types import wire
from runner import catching, clock, lockdown, modules, results, standins

_FILENAME = "<program>"
_RECURSION_LIMIT = 1100  # CPython's usual 1000, and room for our own frames
_MAX_MESSAGE_CHARS = 4000
_REHEARSAL_SECONDS = 1  # of the processor's time, so that load cuts no rehearsal short
_TICKS = 10  # how often a rehearsal's time is counted, before it is up


def preload(zone_folder: str) -> None:
    """Prepare the interpreter, once, in the fork server."""
    modules.load_basic()
    if zone_folder:
        modules.load_full(zone_folder)
    catching.restrict_suppress()
    sys.set_int_max_str_digits(0)
    sys.setrecursionlimit(_RECURSION_LIMIT)
    warnings.simplefilter("ignore")


def main(descriptor: int) -> NoReturn:
    worker = _Worker(descriptor)
    job = worker.receive()
    sys.path.clear()
    os.dup2(1, 2)  # the worker's log is not the program's to write in
    stopwatch = _Stopwatch() if job["repeats"] else None
    seconds = _REHEARSAL_SECONDS if stopwatch else job["seconds"]
    confined = lockdown.lock(seconds, job["memory_mb"], bytes.fromhex(job["filter"]))
    worker.schemas = standins.install(job["layers"], worker.ask)
    sys.stdout = sys.stderr = _Output(worker, job["output_chars"])
    if not job["waits"]:
        modules.skip_waits()
    if job["clock"] is not None:
        clock.set_to(job["clock"])
    worker.send("ready", "kernel" if confined else "limits")
    while stopwatch:
        stopwatch.ticks = 0
        _rehearse(job["source"], worker)
    try:
        result = _run(job["source"], wire.decode(job["inputs"], worker.schemas))
    except BaseException as error:
        worker.end(*_last_message(error, worker))
    if result is None:
        worker.end("finished")
    worker.send("returned")  # first, so that the run has finished whatever becomes of its result
    worker.end(results.readable(result, job["result_chars"]))


def _rehearse(source: str, worker: "_Worker") -> None:
    """One of many runs on made-up answers, each of which begins when its inputs arrive."""
    inputs, worker.failures = wire.decode(worker.receive(), worker.schemas), []
    try:
        _run(source, inputs)
    except BaseException as error:
        worker.send(*_last_message(error, worker))
    else:
        worker.send("finished")


def _run(source: str, inputs: dict[str, Any]) -> object:
    module = sys.modules["program"] = ModuleType("program")
    code, guards = _compiled(source)
    vars(module).update(guards)
    exec(code, vars(module))
    return getattr(module, _programs.ENTRY)(**inputs)


@functools.cache
def _compiled(source: str) -> tuple[CodeType, dict[str, Any]]:
    if "try" not in source:  # so nothing is to be rewritten, and a tree is slow to build
        return compile(_programs.normalise(source), _FILENAME, "exec", dont_inherit=True), {}
    tree, guards = _programs.parse(source), dict[str, Any]()
    catching.restrict(tree, guards)
    return compile(tree, _FILENAME, "exec", dont_inherit=True), guards


def _last_message(error: BaseException, worker: "_Worker") -> tuple[object, ...]:
    line = _line_of(error)
    if isinstance(error, catching.EXHAUSTION):
        return "out-of-memory" if isinstance(error, MemoryError) else "out-of-stack", line
    for number, failure in enumerate(worker.failures):
        if error is failure:
            return "tool-failed", number
    if isinstance(error, SystemExit):
        if error.code is None or (isinstance(error.code, int) and error.code == 0):
            return ("finished",)
        text = f"it exited with {results.readable(error.code, _MAX_MESSAGE_CHARS)!r}"
    else:
        text = error.msg if isinstance(error, SyntaxError) else _text_of(error)
    return "raised", line, type(error).__name__, str(text)[:_MAX_MESSAGE_CHARS]


def _text_of(error: BaseException) -> str:
    try:
        return str(error)
    except BaseException:  # the program's own `__str__`
        return ""


class _Worker:
    """The other end of the socket. Each message is one line of JSON."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self.incoming = os.fdopen(descriptor, "rb")
        self.schemas: dict[str, type] = {}
        self.failures: list[ToolError] = []  # those that came from tools, in order

    def receive(self) -> Any:
        return wire.loads(self.incoming.readline())

    def send(self, *message: object) -> None:
        data = memoryview(wire.dumps(message).encode() + b"\n")
        while data:
            data = data[os.write(self.descriptor, data) :]

    def end(self, *message: object) -> NoReturn:
        """Leave at once, so that no `except` or `finally` of the program's runs."""
        try:
            self.send(*message)
        finally:
            os._exit(0)

    def ask(self, tool: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> object:
        line = _calling_line()
        try:
            self.send("call", line, tool, wire.encode(list(args)), wire.encode(kwargs))
            outcome, *details = self.receive()
            if outcome == "answer":
                return wire.decode(details[0], self.schemas)
        except catching.EXHAUSTION:
            raise
        except BaseException as error:
            self.end("unsendable", line, tool, str(error)[:_MAX_MESSAGE_CHARS])
        self.failures.append(ToolError(*details))
        raise self.failures[-1]


class _Stopwatch:
    """Ends a rehearsal that has had its time. It only ticks: once locked, no timer can be set."""

    def __init__(self) -> None:
        self.ticks = 0
        signal.signal(signal.SIGPROF, self._tick)
        signal.setitimer(signal.ITIMER_PROF, *[_REHEARSAL_SECONDS / _TICKS] * 2)

    def _tick(self, *_: object) -> None:
        self.ticks += 1
        if self.ticks > _TICKS:
            os._exit(0)


class _Output(io.TextIOBase):
    """Takes any text, so `print` never raises. Sends it at once, so a kill loses none."""

    def __init__(self, worker: _Worker, limit: int) -> None:
        self.worker = worker
        self.room = limit + 1  # one over, which tells the worker that some was dropped

    def write(self, text: str) -> int:
        if kept := text[: self.room]:
            self.room -= len(kept)
            self.worker.send("print", kept)
        return len(text)


def _calling_line() -> int:
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_filename != _FILENAME:
        frame = frame.f_back
    return frame.f_lineno if frame else 0


def _line_of(error: BaseException) -> int | None:
    line = error.lineno if isinstance(error, SyntaxError) else None
    step = error.__traceback__
    while step:
        if step.tb_frame.f_code.co_filename == _FILENAME:
            line = step.tb_lineno
        step = step.tb_next
    return line
