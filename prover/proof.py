"""The result of a proof. This module does not import Z3, so it is quick to load."""

from dataclasses import asdict, dataclass, field
from typing import Any

from clauz3._contracts.coverage import Coverage
from clauz3._contracts.guarantees import Guarantee
from prover.diagnostics import Diagnostic
from prover.verdicts import Verdict

# Raise this with each fix of a false proof, and each change to what a proof means. The service
# proves an open request again if its proof has a lower version. A proof without one counts as 0.
VERSION = 1


@dataclass
class Proof:
    verdict: Verdict = "unknown"
    diagnostics: list[Diagnostic] = field(default_factory=list)
    stops: list[dict[str, Any]] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    counterexample: dict[str, Any] | None = None
    guarantees: list[Guarantee] = field(default_factory=list)
    coverage: list[Coverage] = field(default_factory=list)
    tools: list[str] = field(default_factory=list)
    worst_case: list[dict[str, Any]] = field(default_factory=list)
    steps: list[dict[str, Any]] | None = None  # see `check.steps`
    clues: dict[str, Any] | None = None  # see `clues`
    flows: list[dict[str, Any]] = field(default_factory=list)
    input_flows: list[dict[str, Any]] = field(default_factory=list)  # if proved for all inputs
    parameters: dict[str, Any] | None = None  # likewise: see `prover.parameters`
    prover: int = VERSION
    solver_checks: int = 0
    elapsed_ms: float = 0
    answers: list[bool] | None = None  # whether each `asked` guarantee holds; None if too hard

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "answers"} | {
            "diagnostics": [asdict(each) for each in self.diagnostics],
            "warnings": [asdict(each) for each in self.warnings],
            "guarantees": [each.as_json() for each in self.guarantees],
            "coverage": [asdict(each) for each in self.coverage],
        }


def gave_up(reason: object, line: int | None = None, subject: str = "") -> Diagnostic:
    hint = "This says nothing against the program. Make its loops simpler, or split the task."
    doing = f" on showing that {subject}" if subject else ""
    return Diagnostic("too-hard", line, f"the prover gave up{doing}: {reason}", hint)
