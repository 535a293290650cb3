"""The one place where a program is accepted."""

from prover import parameters
from prover.check import steps
from prover.check.analysis import Analysis
from prover.check.stops import Stops
from prover.logic.solver import OUTLINE
from prover.proof import Proof


def accept(analysis: Analysis, proof: Proof) -> bool:
    """Fill in the proof and return True, if every obligation is met for all possible runs."""
    if analysis.m.list_length is not None or analysis.still_open(analysis.obligations):
        return False
    solver = analysis.solver
    stops = [each for each in analysis.stops if each.when not in solver.ruled_out]
    proof.stops = Stops(solver, analysis.claims.calls).report(stops)
    depth = OUTLINE if any(each.cause.grade == "likely" for each in stops) else 0
    proof.worst_case = analysis.worst_case.report(analysis.guarantees, depth)
    proof.steps = steps.report(analysis.claims, proof.worst_case)
    proof.flows, proof.input_flows = analysis.claims.flows, analysis.claims.input_flows
    if analysis.for_all_inputs:
        proof.parameters = parameters.describe(analysis.run.input_kinds, analysis.run.optional)
    proof.verdict = "bounded" if proof.stops else "proved"
    return True
