"""Tries the solver's examples, then guesses. Only a replay in the sandbox is believed."""

import contextlib
import itertools
import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from clauz3._layers.tools import BadAnswer, Tool
from clauz3._types.kinds import ANYTHING, Kind
from clauz3._types.rows import Row
from clauz3.spec import Bound
from prover.check.analysis import MISTAKES, Analysis, Problem
from prover.diagnostics import Blocked, TooHard, Unsupported
from prover.logic.terms import FALSE, all_terms
from prover.python import heap
from prover.python.state import TooDetailed
from prover.search.refuting.examples import example
from prover.search.refuting.guessing import Guesser
from prover.search.refuting.inventing import Inventor
from prover.search.refuting.replay import FAILURE, NoAnswer, Refutation, Replay, Script
from prover.search.refuting.usage import Usage, Usages
from runner import launching
from runner.sandbox import Limits, NoSandbox, Rehearsals

# Counted in runs and not in seconds, so that the verdict does not depend on the machine's load.
_QUICK, _QUICK_UNTYPED, _THOROUGH, _FOR_SHRINKING = 12, 100, 1500, 40
# A trial's own limit is on the processor's time, in `runner.child`. This one is never reached.
_LIMITS = Limits(seconds=3600, calls=1500, output_chars=0, waits=False)
_TRIES = 8  # to guess an answer that meets a tool's postconditions


class Search:
    def __init__(self, problem: Problem, analysis: Analysis, raising_is_wrong: bool) -> None:
        assert not analysis.unfollowed, "nothing outside the subset may ever run"
        self.problem, self.analysis, self.runs = problem, analysis, 0
        self.guarantees = list(analysis.guarantees)
        mistakes = (e.diagnostic for e in analysis.safety if e.diagnostic.code in MISTAKES)
        self.wrong_lines = {each.line for each in mistakes}
        self.wrong_lines |= {each.line for each in analysis.stops if raising_is_wrong}
        self.is_typed = not any(each.data is heap.CHILD for each in all_terms())
        self.sandbox = Rehearsals(problem.source, problem.catalogue, _LIMITS)
        self._attempts, self._charged = self._attempt(), launching.processor_seconds()

    def quickly(self) -> Refutation | None:
        return self._until(_QUICK if self.is_typed else _QUICK_UNTYPED)

    def thoroughly(self) -> Refutation | None:
        with contextlib.suppress(TooHard):  # what is in doubt is known by now, and should be told
            return self._until(_THOROUGH)
        return None

    def _until(self, runs: int) -> Refutation | None:
        with self.sandbox:
            while self.problem.limits.refute and self.runs < runs:
                self.problem.solver.deadline.check()
                if found := next(self._attempts):
                    return found
        return None

    def _run(self, replay: Replay) -> Refutation | None:
        try:
            found = replay.run(self.sandbox, self.problem.inputs or {}, self.wrong_lines)
        except NoSandbox as error:
            raise Blocked("The prover could not start a sandbox for its trial runs.") from error
        self._charge_ended_children()
        # A long run counts as several, and so does one that needs a new child.
        is_whole = replay.ending is not None and replay.ending.kind in ("finished", "raised")
        self.runs += 1 + len(replay.calls) // 10 + 4 * (not is_whole)
        return found

    def _charge_ended_children(self) -> None:
        before, self._charged = self._charged, launching.processor_seconds()
        self.problem.solver.deadline.charge(self._charged - before)

    def _follow(self, script: Script) -> Refutation | None:
        return self._run(Replay(self.guarantees, script.inputs, script.supply()))

    def _attempt(self) -> Iterator[Refutation | None]:
        analysis, hints = self.analysis, []
        usages = Usages(analysis)
        for each in self._analyses() if self.is_typed else ():
            if found := example(each):
                hints += found[1]
                yield self._follow(found[0])
        conditions = [each.formula.body for tool in analysis.tools for each in tool.preconditions]
        guesser = Guesser([self.problem.tree, *conditions], hints)
        best, best_plan = (0, 0), dict[object, int]()
        while True:
            # Mostly, change a little of the plan that has got furthest.
            kept = guesser.random.choice([0, 0.5, 0.7, 0.85])
            plan = {key: seed for key, seed in best_plan.items() if guesser.random.random() < kept}
            replay = self._guess(guesser, Inventor(usages, guesser, plan))
            refutation = self._run(replay)
            yield refutation and self._shrunk(refutation)
            if (progress := _progress(replay)) >= best:
                best, best_plan = progress, plan

    def _analyses(self) -> Iterator[Analysis]:
        """The solver's examples are easiest to read where each list has a fixed length."""
        analysis = self.analysis
        if not analysis.run.inputs and not any("list" in str(t.returns) for t in analysis.tools):
            yield analysis
            return
        limits = [c.limit for each in self.guarantees for c in each.clauses if isinstance(c, Bound)]
        for length in dict.fromkeys([1, 2, 0, 3, *(int(n) + 1 for n in limits if 0 < n < 8)]):
            with contextlib.suppress(Unsupported, TooDetailed):
                yield Analysis(replace(self.problem, detail="exact"), length)

    def _guess(self, guesser: Guesser, inventor: Inventor) -> Replay:
        def make(kind: Kind, usage: Usage, schema: Any = None) -> Any:
            if kind.name == "str" and (text := inventor.text(usage)) is not None:
                return text
            if kind.name == "list" and ANYTHING in kind.parts() and kind.args[0].name != "row":
                return [make(kind.args[0], usage) for _ in range(inventor.length(usage))]
            if ANYTHING in (kind, *kind.args[:1]) and kind.name != "union":
                return inventor.value(usage, 1 - (kind.name == "dict"), as_dict=kind.name == "dict")
            return guesser.guess(kind, schema)

        def supply(tool: Tool, line: int, arguments: dict[str, Any]) -> Any:
            if tool in fallible and failing.random() < chance:
                return FAILURE
            for _ in range(_TRIES):
                made = make(
                    tool.returns, inventor.usages.at(tool.name, line), arguments.get("schema")
                )
                with contextlib.suppress(BadAnswer):
                    return tool.check_answer(arguments, made)
            raise NoAnswer

        guesser.start_trial()
        fallible = {call.tool for call in self.analysis.claims.calls if call.failed is not FALSE}
        failing = inventor.random_for(FAILURE)
        chance = failing.choice([0, 0, 0.3, 0.6])
        left_out = [name for name in sorted(self.analysis.run.optional) if failing.random() < 0.3]
        given = (pair for pair in self.analysis.run.input_kinds.items() if pair[0] not in left_out)
        inputs = {name: make(kind, inventor.usages.at(name, None)) for name, kind in given}
        return Replay(self.guarantees, inputs, supply)

    def _shrunk(self, found: Refutation) -> Refutation:
        """With fewer and plainer answers, if it still goes wrong."""
        stop = self.runs + _FOR_SHRINKING
        while True:
            script = found.script
            smaller = (Script(script.inputs, each) for each in _smaller_answers(script.answers))
            tried = map(self._follow, itertools.takewhile(lambda _: self.runs < stop, smaller))
            if (better := next(filter(None, tried), None)) is None:
                return found
            found = better


def _progress(replay: Replay) -> tuple[int, int]:
    """How many places made calls, and whether the run then finished."""
    finished = replay.ending is not None and replay.ending.kind == "finished"
    return len({call["line"] for call in replay.calls}), finished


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
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from (value | {key: each} for each in _smaller(item) if isinstance(item, list))
    elif isinstance(value, Row):
        for name, field in vars(value).items():
            yield from (type(value)(**vars(value) | {name: each}) for each in _smaller(field))
    elif type(value) is str and value.startswith(("[", "{")):
        with contextlib.suppress(ValueError):
            yield from map(json.dumps, _smaller(json.loads(value)))
    elif value and type(value) in (str, int, bool):
        yield type(value)()
        yield from value.split("\n") if type(value) is str and "\n" in value else ()
