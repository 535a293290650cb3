"""Shows that the properties can fail: plants bugs in a copy of the prover, one at a time.

python -m tests.soundness.mutants [WORD ...]
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
_MOST_CASES = 3000


@dataclass(frozen=True)
class Mutant:
    bug: str
    file: str
    old: str  # spaces match any layout
    new: str
    operations: str | None = None  # look among the operations with this in them, or else programs

    def apply(self, source):
        pattern = r"\s*".join(map(re.escape, self.old.split()))
        changed, count = re.subn(pattern, lambda _: self.new, source)
        assert count == 1, f"`{self.old}` is in prover/{self.file} {count} times, not once"
        compile(changed, self.file, "exec")
        return changed


# fmt: off
MUTANTS = [
    Mutant("`continue` acts as `break`", "python/statements.py",
           "loop[isinstance(node, ast.Continue)]", "loop[0]"),
    Mutant("`finally` is skipped on an early exit", "python/statements.py",
           "_while_handling(m, None, final)", "pass"),
    Mutant("`+=` copies a list, so an alias misses it", "python/statements.py",
           "*operands, in_place=True), scope)", "*operands), scope)"),
    Mutant("a loop's last turn is left out of totals", "claims.py",
           "ite(node.entered, end, value)", "ite(node.entered, head, value)"),
    Mutant("`distinct` forgets a loop's earlier turns", "claims.py",
           "others + self._turns(facts, node, node.turn),", "others,"),
    Mutant("an order contract counts a loop's own turn as earlier", "claims.py",
           "so_far = history + self._turns(facts, node, node.turn)",
           "so_far = history + self._turns(facts, node, node.turn + 1)"),
    Mutant("a strict limit admits the limit itself", "claims.py",
           '"<": total < limit', '"<": total <= limit'),
    Mutant("a fluent never changes", "claims.py",
           "any_item(writes, sets_it)) is FALSE", "any_item(writes, sets_it)) is not None"),
    Mutant("the worst case takes the least of an argument's highs", "worst_case.py",
           "_finite(max(ends))", "_finite(min(ends))"),
    Mutant("`//` rounds up for a negative divisor", "logic/terms.py",
           "floor_div(-left, -right)", "-floor_div(left, -right)", "//"),
    Mutant("`int` rounds a negative float down", "python/numbers.py",
           "-terms.floor(-number)", "terms.floor(number)", "= int("),
    Mutant("`round` takes halves up", "python/numbers.py",
           "return up - terms.indicator(", "return up  # ", "round("),
    Mutant("floats are exact", "python/numbers.py",
           "_rounding(exact.low, exact.high)(terms.real(exact))", "terms.real(exact)", "$float"),
    Mutant("changing case keeps the length", "python/strings.py",
           "length(whole) * 3", "length(whole)", "#case"),
    Mutant("an index may equal the length", "python/subscripts.py",
           "between(-length, index, length)", "between(-length, index, length + 1)", "[$int]"),
    Mutant("storing a dict's key again adds an entry", "python/dicts.py",
           "~has_key(m, table, key), contents", "TRUE, contents", "$str: $int"),
]
# fmt: on


def _campaign(folder, mutant, count):
    """The counts up to the first false proof, for the prover that is in this folder."""
    which = ["operations", f"--only={mutant.operations}"] if mutant.operations else ["programs"]
    done = subprocess.run(
        [sys.executable, "-m", "tests.soundness.campaign", *which, str(count), "0", "--first"],
        cwd=folder,  # which `-m` puts first on the path
        env=os.environ | {"PYTHONPATH": str(ROOT), "PYTHONHASHSEED": "0"},
        stdout=subprocess.PIPE,
        text=True,
    )
    return json.loads(done.stdout.splitlines()[-1])


def caught(mutant):
    """After how many cases it gave a false proof, if it did. A crash does not count."""
    with tempfile.TemporaryDirectory() as folder:
        target = shutil.copytree(ROOT / "prover", Path(folder, "prover")) / mutant.file
        target.write_text(mutant.apply(target.read_text()))
        counts = _campaign(folder, mutant, _MOST_CASES)
    return counts["cases"] if counts["false proofs"] else None


def main(words):
    missed = 0
    for mutant in MUTANTS:
        if all(word in mutant.bug for word in words):
            cases, among = caught(mutant), "operations" if mutant.operations else "programs"
            outcome = f"caught after {cases} {among}" if cases else "MISSED"
            print(f"{mutant.bug}: {outcome}", flush=True)
            missed += not cases
    return missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
