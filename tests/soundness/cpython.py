"""Runs a generated program in this process, which is far quicker than the sandbox.

Never give it anyone else's program.
"""

import ast
import builtins
import io
import operator
import signal
import sys
import time
import traceback
import warnings
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import partial
from types import SimpleNamespace

from clauz3 import ToolError, _programs
from clauz3._types import wire
from runner import catching, sandbox
from tests.soundness.runs import Run, Stop
from tests.soundness.source import lab

_FILE = "<generated>"
_MOST_TURNS = 80
_MOST_SECONDS = 0.1
_LARGEST = 2000  # items, characters or bits


class _Over(BaseException):
    """A handler can catch this, but nothing that the program does afterwards is recorded."""


@contextmanager
def at_most(seconds, stop):
    """Calls `stop`, which raises, after so much of the processor's time."""
    handler = signal.signal(signal.SIGPROF, lambda *_: stop())
    signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)


class _Metered(ast.NodeTransformer):
    def visit_For(self, node):
        node.body.insert(0, ast.copy_location(ast.Expr(self._turn(node)), node))
        return self.generic_visit(node)

    visit_While = visit_For

    def visit_comprehension(self, node):
        node.ifs.insert(0, self._turn(node.iter))
        return self.generic_visit(node)

    def _turn(self, at):
        return ast.copy_location(
            ast.Call(ast.copy_location(ast.Name("_turn", ast.Load()), at), [], []), at
        )


class Compiled:
    """A program with no guarantee, under the sandbox's rules of what a handler catches."""

    def __init__(self, source):
        tree, self.names = _programs.parse(source), {"__name__": __name__}
        self.handles_failures = _programs.names_tool_error(tree)
        catching.restrict(tree, self.names)
        with warnings.catch_warnings(action="ignore"):
            self.code = compile(_Metered().visit(tree), _FILE, "exec")

    def run(self, seed, failing=False, **more_names):
        return _Execution(self, Run(seed, failing)).to_the_end(more_names)


class _Execution:
    def __init__(self, compiled, run):
        self.compiled, self.run = compiled, run
        self.turns, self.over, self.failures = 0, False, []

    def to_the_end(self, more_names):
        own = {"_turn": self.turn, "__builtins__": vars(builtins) | {"__import__": self.module}}
        names, digits = self.compiled.names | more_names | own, sys.get_int_max_str_digits()
        sys.set_int_max_str_digits(0)  # as in the sandbox
        try:
            with (
                redirect_stdout(_Output()),
                redirect_stderr(_Output()),
                warnings.catch_warnings(action="ignore"),
                at_most(_MOST_SECONDS, self.end),
            ):
                exec(self.compiled.code, names)
                names["main"]()
            self.run.finished = not self.over
        except (_Over, *catching.EXHAUSTION):
            pass
        except (Exception, SystemExit) as error:
            if not self.over and not any(error is each for each in self.failures):
                self.raised(error)
        finally:
            sys.set_int_max_str_digits(digits)
        return self.run

    def raised(self, error):
        if isinstance(error, SystemExit):
            code = error.code
            self.run.finished = code is None or (isinstance(code, int) and code == 0)
        if not self.run.finished:
            steps = traceback.walk_tb(error.__traceback__)
            lines = [line for frame, line in steps if frame.f_code.co_filename == _FILE]
            self.run.stop = Stop(lines[-1], ascii(error), type(error).__name__, type(error))

    def end(self):
        self.over = True
        raise _Over

    def turn(self):
        self.turns += 1
        values = sys._getframe(1).f_locals.values()
        if self.over or self.turns > _MOST_TURNS or any(map(_too_large, values)):
            self.end()
        return True

    def call(self, tool, /, *args, **kwargs):
        if self.over:
            self.end()
        frames = traceback.walk_stack(sys._getframe())
        line = next(line for frame, line in frames if frame.f_code.co_filename == _FILE)
        try:
            sent = _across([list(args), kwargs])
        except (TypeError, ValueError) as error:
            self.run.stop = Stop(line, str(error))
            self.end()
        try:
            return _across(self.run.answer(sandbox.Attempt(tool, *sent, line)))
        except ToolError as error:
            self.failures.append(error)
            if self.compiled.handles_failures:
                raise
        except sandbox.Stop:
            pass
        self.end()

    def module(self, name, *args):
        if name == "tools.lab.trusted.effects":
            members = lab().modules[name].items()
            return SimpleNamespace(
                **{n: v if isinstance(v, type) else partial(self.call, v) for n, v in members}
            )
        is_own = sys._getframe(1).f_code.co_name == "<module>"  # C code imports through here too
        return (is_own and _STAND_INS.get(name)) or __import__(name, *args)


def _across(value):
    return wire.decode(wire.encode(value), lab().schemas)


def _too_large(value):
    if isinstance(value, int):
        return value.bit_length() > _LARGEST
    return isinstance(value, str | list) and len(value) > _LARGEST


class _Output(io.TextIOBase):
    def write(self, text):
        return len(text[:])


class _Logging:
    """The real module would change this process's logging, so only the sandbox runs that."""

    CRITICAL, ERROR, WARNING, INFO, DEBUG = range(50, 0, -10)

    def __getattr__(self, name):
        return lambda *_, **__: self if name == "getLogger" else None


def _sleep(seconds, /):
    seconds = seconds if isinstance(seconds, float) else operator.index(seconds)
    if not 0 <= seconds < 2**63 / 10**9:
        time.sleep(seconds)  # which raises


_STAND_INS = {
    "logging": _Logging(),
    "time": SimpleNamespace(**vars(time) | {"sleep": _sleep}),
    "tools.lab.trusted": SimpleNamespace(contracts=None),
}
