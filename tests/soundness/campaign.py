"""Checks a property on many distinct cases, and counts what the prover said.

python -m tests.soundness.campaign programs|operations COUNT SEED
"""

import argparse
import json
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress

from hypothesis import HealthCheck, Phase, given, seed, settings

from tests.soundness import operations, programs

_COUNTED = ("cases", "false proofs", "crashes", "proved", "proved through Z3")
_BATCH = 500  # Hypothesis remembers every example of a batch


class _Enough(BaseException):
    """Passes through Hypothesis, which would replay an Exception."""


def campaign(cases, count, first_seed, stop_at_first=False):
    """The counts, and a report of each false proof or crash."""
    counts, faults, seen = Counter(dict.fromkeys(_COUNTED, 0)), [], set()

    def examine(case):
        if (key := hash(case.body)) in seen:
            return
        seen.add(key)
        counts["cases"] += 1
        try:
            proof = programs.check(case)
        except programs.FalseProof as error:
            counts["false proofs"] += 1
            faults.append(str(error))
        except TimeoutError:  # where the service would have killed it, and said "unknown"
            counts["stopped"] += 1
        except Exception:
            counts["crashes"] += 1
            faults.append(f"Crashed\n\n{case.source}\n{traceback.format_exc(-4)}")
        else:
            counts[proof.verdict] += 1
            counts["proved through Z3"] += proof.verdict == "proved" and proof.solver_checks > 0
            counts["proving ms"] += round(proof.elapsed_ms)
        if counts["cases"] % 1000 == 0:
            print(json.dumps(counts), file=sys.stderr)
        if counts["cases"] == count or (stop_at_first and counts["false proofs"]):
            raise _Enough

    batch = settings(
        max_examples=_BATCH,
        phases=[Phase.generate],
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    with suppress(_Enough):
        for number in range(count):
            seed(f"{first_seed}.{number}")(batch(given(cases)(lambda case: examine(case))))()
    return counts, faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("property", choices=["programs", "operations"])
    parser.add_argument("count", type=int)
    parser.add_argument("seed", type=int)
    parser.add_argument("--only", default="", help="just the operations with this text in them")
    parser.add_argument("--first", action="store_true", help="stop at the first false proof")
    options, started = parser.parse_args(), time.monotonic()
    chosen = [each for each in operations.OPERATIONS if options.only in each]
    cases = programs.cases() if options.property == "programs" else operations.cases(chosen)
    counts, faults = campaign(cases, options.count, options.seed, options.first)
    for fault in faults:
        print(fault, "-" * 80, sep="\n")
    print(json.dumps({**counts, "seconds": round(time.monotonic() - started)}))
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
