"""Checks a property on many distinct cases, and counts what the prover said.

python -m tests.soundness.campaign PROPERTY COUNT SEED [--jobs N]
"""

import argparse
import json
import sys
import time
import traceback
import zlib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random

from tests.soundness import any_tool, flows, layers, operations, programs, variations
from tests.soundness.grammar import seams
from tests.soundness.grammar.themes import THEMES
from tests.soundness.writer import CHOICE_BYTES

# How each makes a case, and from what.
PROPERTIES = {
    "programs": (programs.case, THEMES),
    "operations": (operations.operation, operations.OPERATIONS),
    "library": (operations.call, operations.CALLS),
    "passages": (operations.passage, THEMES),
    "twins": (variations.twins, variations.WITH_A_CONSTANT),
    "consumers": (variations.consumer, variations.CONSUMERS),
    "layers": (layers.case, seams.KINDS),
    "calls": (any_tool.case, ()),
    "flows": (flows.case, ()),
}
_COUNTED = ("cases", "false proofs", "crashes", "proved", "bounded", "accepted through Z3")


def cases(name, seed, only="", share=0, shares=1):
    """Distinct ones, without end. Two shares have none in common."""
    make, material = PROPERTIES[name]
    chosen = [each for each in material if only in getattr(each, "name", each)]
    random, seen = Random(f"{seed}.{share}"), set()
    while True:
        case = make(random.randbytes(CHOICE_BYTES), chosen)
        if case and case.body not in seen:
            seen.add(case.body)
            # Only a short program is likely to be written twice.
            if len(case.body) > 120 or zlib.crc32(ascii(case.body).encode()) % shares == share:
                yield case


def examine(case, counts):
    """A report, if there is a false proof or a crash."""
    counts["cases"] += 1
    try:
        proof = case.check()
    except programs.FalseProof as error:
        counts["false proofs"] += 1
        return str(error)
    except TimeoutError:  # where the service would have killed it, and said "unknown"
        counts["stopped"] += 1
    except Exception:
        counts["crashes"] += 1
        return f"Crashed\n\n{case.source}\n{traceback.format_exc(-4)}"
    else:
        counts[proof.verdict] += 1
        accepted = proof.verdict in programs.ACCEPTED
        counts["accepted through Z3"] += accepted and proof.solver_checks > 0
        counts["proving ms"] += round(proof.elapsed_ms)
    return None


def _share(options, share):
    counts = Counter()
    count = len(range(share, options.count, options.jobs))
    for case in cases(options.property, options.seed, options.only, share, options.jobs):
        if fault := examine(case, counts):
            print(f"{fault}\n{'-' * 80}".encode(errors="backslashreplace").decode(), flush=True)
        if counts["cases"] % 1000 == 0:
            print(json.dumps(counts), file=sys.stderr)
        if counts["cases"] >= count or (options.first and counts["false proofs"]):
            return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("property", choices=PROPERTIES)
    parser.add_argument("count", type=int)
    parser.add_argument("seed", type=int)
    parser.add_argument("--only", default="", help="just the themes or templates with this text")
    parser.add_argument("--first", action="store_true", help="stop at the first false proof")
    parser.add_argument("--jobs", type=int, default=1, help="how many processes share the count")
    options, started = parser.parse_args(), time.monotonic()
    counts = Counter(dict.fromkeys(_COUNTED, 0))
    with ProcessPoolExecutor(options.jobs) as pool:
        for each in pool.map(partial(_share, options), range(options.jobs)):
            counts.update(each)
    print(json.dumps({**counts, "seconds": round(time.monotonic() - started)}))
    return bool(counts["false proofs"] or counts["crashes"])


if __name__ == "__main__":
    sys.exit(main())
