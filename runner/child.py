"""The inside of the sandbox: lock down, run the program, and ask the worker for every tool call.

The program shares this interpreter and can undo anything here but the lock-down, so the worker
trusts only the first message, which is sent before any of the program has run.
"""

import importlib
import io
import os
import sys
import warnings
from types import FrameType, ModuleType
from typing import Any, NoReturn

from clauz3 import program, wire
from clauz3.rows import Row
from runner import exhaustion, lockdown, standins

_FILENAME = "<program>"
_RECURSION_LIMIT = 1100  # CPython's usual 1000, and room for our own frames
_MAX_MESSAGE_CHARS = 4000

# Python imports these on first use, and by then no file can be opened.
_LAZILY_IMPORTED = (
    *("copy", "heapq", "unicodedata"),
    *(f"encodings.{name}" for name in ("ascii", "cp1252", "idna", "latin_1", "unicode_escape")),
    *(f"encodings.utf_{name}" for name in ("8_sig", "16", "16_be", "16_le", "32")),
)


def preload() -> None:
    """Prepare the interpreter, once, in the fork server."""
    for name in (*program.STANDARD_MODULES, *_LAZILY_IMPORTED):
        importlib.import_module(name)
    sys.set_int_max_str_digits(0)
    sys.setrecursionlimit(_RECURSION_LIMIT)
    warnings.simplefilter("ignore")


def main(descriptor: int) -> NoReturn:
    worker = _Worker(descriptor)
    job = worker.receive()
    sys.path.clear()
    os.dup2(1, 2)  # the worker's log is not the program's to write in
    confined = lockdown.lock(job["seconds"], job["memory_mb"], bytes.fromhex(job["filter"]))
    worker.schemas = standins.install(job["layers"], worker.ask)
    sys.stdout = sys.stderr = _Output(worker, job["output_chars"])
    worker.send("ready", "kernel" if confined else "limits")
    try:
        _run(job["source"], wire.decode(job["inputs"], worker.schemas))
    except MemoryError as error:
        worker.end("out-of-memory", _line_of(error))
    except RecursionError as error:
        worker.end("out-of-stack", _line_of(error))
    except BaseException as error:
        text = error.msg if isinstance(error, SyntaxError) else str(error)
        worker.end("raised", _line_of(error), type(error).__name__, text[:_MAX_MESSAGE_CHARS])
    worker.end("finished")


def _run(source: str, inputs: dict[str, Any]) -> None:
    module = sys.modules["program"] = ModuleType("program")
    tree = program.parse(source)
    exhaustion.make_uncatchable(tree, vars(module))
    exec(compile(tree, _FILENAME, "exec", dont_inherit=True), vars(module))
    getattr(module, program.ENTRY)(**inputs)


class _Worker:
    """The other end of the socket. Each message is one line of JSON."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self.incoming = os.fdopen(descriptor, "rb")
        self.schemas: dict[str, type[Row]] = {}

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
            return wire.decode(self.receive(), self.schemas)
        except exhaustion.ERRORS:
            raise
        except BaseException as error:
            self.end("unsendable", line, tool, str(error)[:_MAX_MESSAGE_CHARS])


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
