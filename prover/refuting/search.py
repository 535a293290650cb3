"""Tries the solver's examples, then guesses. Only a replay in the sandbox is believed."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from clauz3.kinds import Kind
from clauz3.rows import Row
from clauz3.spec import Bound
from clauz3.tools import BadAnswer, Tool
from prover.analysis import Analysis, Problem
from prover.diagnostics import TooHard, Unsupported
from prover.python import running
from prover.python.native import NotKnown, adopt, native
from prover.python.values import Value
from prover.refuting.examples import example
from prover.refuting.guessing import Guesser
from prover.refuting.replay import Refutation, Script, lenient, replay

# Counted in steps and not in seconds, so that the verdict does not depend on the machine's load.
QUICK, THOROUGH = 15_000, 120_000
_STEPS_FOR_SHRINKING = 10_000
_STEPS_PER_TRIAL = 30_000
_MOST_REPLAYS = 12

Supply = Callable[[str, Kind, Any], Any]


class _WentWrong(Exception):
    pass


class Search:
    def __init__(self, problem: Problem, analysis: Analysis) -> None:
        self.problem, self.guarantees = problem, list(analysis.guarantees)
        self.spent = self.replays = 0
        self._suspects = self._find_suspects(analysis)

    def until(self, steps: int) -> Refutation | None:
        """Go on searching until this many steps have been spent."""
        while self.problem.limits.refute and self.spent < steps and self.replays < _MOST_REPLAYS:
            if script := next(self._suspects):
                self.replays += 1
                for each in (self.shrunk(script), script):
                    if found := replay(self.problem, self.guarantees, each):
                        return found
        return None

    def _find_suspects(self, analysis: Analysis) -> Iterator[Script | None]:
        hints: list[Any] = []
        has_lists = any("list" in str(tool.returns) for tool in analysis.tools)
        limits = [c.limit for each in self.guarantees for c in each.clauses if isinstance(c, Bound)]
        lengths = dict.fromkeys(
            [1, 2, 0, 3, *(int(limit) + 1 for limit in limits if 0 < limit < 8)]
        )
        for length in lengths if has_lists or analysis.run.inputs else (None,):
            with contextlib.suppress(Unsupported):
                if found := example(analysis if length is None else Analysis(self.problem, length)):
                    hints += found[1]
                    yield found[0]
        conditions = [each.formula.body for tool in analysis.tools for each in tool.preconditions]
        guesser = Guesser([self.problem.tree, *conditions], hints)
        while True:
            guesser.start_trial()
            yield self.trial(lambda _, kind, schema: guesser.guess(kind, schema), tries=8)

    def trial(self, supply: Supply, tries: int = 1) -> Script | None:
        """The script, if the run goes wrong. On known values the evaluator is an interpreter."""
        m, script, monitor = self.problem.machine(), Script(), lenient(self.guarantees)
        m.guessing, m.steps, inputs = True, _STEPS_PER_TRIAL, []

        def answer(tool: Tool, given: dict[str, Value]) -> Value:
            arguments = {name: native(m, value, as_data=True) for name, value in given.items()}
            if m.obligations or monitor.admit(tool, arguments):
                raise _WentWrong
            if tool.returns.name == "None":
                return None
            for _ in range(tries):
                with contextlib.suppress(BadAnswer):
                    made = tool.check_answer(
                        arguments, supply(tool.name, tool.returns, arguments.get("schema"))
                    )
                    script.answers[tool.name].append(made)
                    monitor.observe(made)
                    return adopt(m, made)
            raise NotKnown

        def any_input(kind: Kind) -> Value:
            inputs.append(supply("", kind, None))
            return adopt(m, inputs[-1])

        m.answer = answer
        try:
            running.run(m, self.problem.tree, self.problem.inputs, any_input)
            wrong = bool(m.obligations or monitor.unmet())
        except _WentWrong:
            wrong = True
        except (NotKnown, TooHard, Unsupported):
            self.problem.solver.deadline.check()
            wrong = False
        self.spent += _STEPS_PER_TRIAL - m.steps + 50
        script.inputs = dict(zip(running.input_names(self.problem.tree), inputs, strict=False))
        return script if wrong else None

    def shrunk(self, script: Script) -> Script:
        """With fewer and plainer answers, if it still goes wrong."""
        stop = self.spent + _STEPS_FOR_SHRINKING
        best = {"": list(script.inputs.values()), **script.answers}
        improved = True
        while improved and self.spent < stop:
            improved = False
            for smaller in _smaller_answers(best):
                if self.spent >= stop:
                    break
                if found := self.trial(_from(smaller)):
                    script, best, improved = (
                        found,
                        {"": list(found.inputs.values()), **found.answers},
                        True,
                    )
                    break
        return script


def _from(answers: dict[str, list[Any]]) -> Supply:
    waiting = {name: iter(each) for name, each in answers.items()}

    def supply(name: str, *_: object) -> Any:
        for answer in waiting.get(name, ()):
            return answer
        raise NotKnown

    return supply


def _smaller_answers(answers: dict[str, list[Any]]) -> Iterator[dict[str, list[Any]]]:
    for name, given in answers.items():
        for index, answer in enumerate(given):
            for smaller in _smaller(answer):
                yield answers | {name: [*given[:index], smaller, *given[index + 1 :]]}


def _smaller(value: Any) -> Iterator[Any]:
    if isinstance(value, list):
        if len(value) > 4:
            yield from (value[: len(value) // 2], value[:-1])
            return
        yield from (value[:index] + value[index + 1 :] for index in range(len(value)))
        for index, item in enumerate(value):
            yield from ([*value[:index], each, *value[index + 1 :]] for each in _smaller(item))
    elif isinstance(value, Row):
        for name, field in vars(value).items():
            yield from (type(value)(**vars(value) | {name: each}) for each in _smaller(field))
    elif value and type(value) in (str, int, bool):
        yield type(value)()
        yield from value.split("\n") if type(value) is str and "\n" in value else ()
