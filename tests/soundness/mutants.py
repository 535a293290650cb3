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
    only: str = ""  # look among the themes or templates with this text in them
    among: str = "programs"

    def apply(self, source):
        pattern = r"\s*".join(map(re.escape, self.old.split()))
        changed, count = re.subn(pattern, lambda _: self.new, source)
        assert count == 1, f"`{self.old}` is in prover/{self.file} {count} times, not once"
        compile(changed, self.file, "exec")
        return changed


# fmt: off
MUTANTS = [
    Mutant("`continue` acts as `break`", "python/evaluator/statements.py",
           "loop[isinstance(node, ast.Continue)]", "loop[0]"),
    Mutant("`finally` is skipped on an early exit", "python/evaluator/exceptions.py",
           "_while_handling(m, None, final)", "pass"),
    Mutant("`+=` copies a list, so an alias misses it", "python/evaluator/statements.py",
           "*operands, in_place=True), scope)", "*operands), scope)"),
    Mutant("a loop's last turn is left out of totals", "check/claims.py",
           "ite(node.entered, end, value)", "ite(node.entered, head, value)", "plain"),
    Mutant("`distinct` forgets a loop's earlier turns", "check/claims.py",
           "others + self._turns(by_call, node, node.turn),", "others,"),
    Mutant("an order contract counts a loop's own turn as earlier", "check/claims.py",
           "so_far = history + self._turns(by_call, node, node.turn)",
           "so_far = history + self._turns(by_call, node, node.turn + 1)", "plain"),
    Mutant("a strict limit admits the limit itself", "check/claims.py",
           '"<": total < limit', '"<": total <= limit'),
    Mutant("a fluent never changes", "check/claims.py",
           "any_item(writes, sets_it)) is FALSE", "any_item(writes, sets_it)) is not None"),
    Mutant("the worst case takes the least of an argument's highs", "check/arguments.py",
           "end = max( self.extremes", "end = min(self.extremes"),
    Mutant("`//` rounds up for a negative divisor", "logic/terms.py",
           "floor_div(-left, -right)", "-floor_div(left, -right)", "//", "operations"),
    Mutant("`int` rounds a negative float down", "python/numbers.py",
           "-terms.floor(-number)", "terms.floor(number)", "= int(", "operations"),
    Mutant("`round` takes halves up", "python/numbers.py",
           "return up - terms.indicator(", "return up  # ", "round(", "operations"),
    Mutant("floats are exact", "python/numbers.py",
           "_rounding(exact.low, exact.high)(terms.real(exact))", "terms.real(exact)",
           "$float", "operations"),
    Mutant("changing case keeps the length", "python/strings.py",
           "length(whole) * 3", "length(whole)", "#case", "operations"),
    Mutant("an index may equal the length", "python/subscripts.py",
           "between(-length, index, length)", "between(-length, index, length + 1)",
           "[$int]", "operations"),
    Mutant("storing a dict's key again adds an entry", "python/dicts.py",
           "absent = ~has_key(m, table, key)", "absent = TRUE", "$str: $int", "operations"),
    Mutant("no stop follows a change", "check/stops.py",
           '"after_change": late', '"after_change": False'),
    Mutant("a change on a loop's earlier turn is overlooked", "check/stops.py",
           "for depth, loop in enumerate(shared)", "for depth, loop in ()", "handlers"),
    Mutant("only the first stop is listed", "check/stops.py",
           "for line in sorted(found)]", "for line in sorted(found)[:1]]"),
    Mutant("a failed call counts towards a lower bound", "check/claims.py",
           "ite(call.failed, if_failed, step)", "step", "handlers"),
    Mutant("a failed call counts towards an order", "check/claims.py",
           "item.when & ~call.failed", "item.when", "handlers"),
    Mutant("a blanket handler catches a tool's failure", "python/evaluator/exceptions.py",
           "ToolError in kinds if error is ToolError else issubclass(error, others)",
           "issubclass(error, kinds)", "handlers"),
    Mutant("an error of unknown class is always caught", "python/evaluator/exceptions.py",
           'matches = m.fresh("caught", bool)', "return raised, None", "math.", "library"),
    Mutant("`sys.exit(0)` is not a way to finish", "python/evaluator/running.py",
           "result.finishes |= any_of(m.early_ends)", "pass", "handlers"),
    Mutant("the gate takes an untyped bool for an int", "python/gate.py",
           "heap.BOOL: Sym(heap.WHOLE(thing) > 0,", "heap.BOOL: Sym(heap.WHOLE(thing),",
           "rank=", "operations"),
    Mutant("an untyped empty string is true", "python/heap.py",
           "is_a(thing, STR) & (text.length(TEXT(thing)) <= 0),", "", "bool($data)", "operations"),
    Mutant("changing untyped data changes nothing", "python/heap.py",
           'm.store[STATES, kind] = Sym(m.fresh(', "Sym(m.fresh(", "untyped", "passages"),
    Mutant("a write to untyped data is not seen through an alias", "python/heap.py",
           "here = eq(written_to, table) &", "here = const(written_to is table) &",
           "= 77", "operations"),
    Mutant("Decimals are never rounded", "python/decimals.py",
           "ite(unchanged, exact, near)", "exact", "$dec + $dec", "operations"),
    Mutant("a naive time can be taken from one with a zone", "python/datetimes.py",
           "m.raise_if(opaque.is_mixed(left, right),", "m.raise_if(const(False),",
           "$time - $time", "operations"),
    Mutant("a row of the table never raises", "python/library/table_calls.py",
           "row.raises if is_expected else [SomeError]", "row.raises", "", "library"),
    Mutant("a week has six days", "python/library/table.py",
           '"isoweekday", Whole(1, 7)', '"isoweekday", Whole(1, 6)', "isoweekday", "library"),
    Mutant("`dropwhile` drops later items too", "python/library/prelude.py",
           "if started or not predicate(item):", "if not predicate(item):", "dropwhile", "library"),
    Mutant("`__post_init__` is not run", "python/instances.py",
           "m.call(_bound(m, made, kind, finish), [], {})", "pass", "classes"),
    Mutant("an invariant is not taken through a turn", "check/invariants.py",
           "preserved = turn.next(assumed)", "preserved = assumed", "plain"),
    Mutant("a number that may fall is taken not to", "check/invariants.py",
           "preserved = quantity <= following", "preserved = TRUE", "plain"),
    Mutant("a loop's first turn adds nothing", "check/invariants.py",
           "<= loop.turn * most", "<= (loop.turn - 1) * most", "untyped"),
    Mutant("a loop's second turn starts as its first did", "python/trace.py",
           "first = self.turn <= 0 if", "first = self.turn <= 1 if", "plain"),
    Mutant("a loop's last turn goes round", "python/loops.py",
           "between(0, t, loop.last)", "between(0, t, loop.last + 1)", "plain"),
    Mutant("what holds of some item holds of each", "logic/facts.py",
           "implies(body, binder), ~body", "implies(binder, body), ~body", "plain"),
    Mutant("a count is at most half of what is counted", "logic/facts.py",
           "tally <= greatest(count, ZERO)", "tally * 2 <= greatest(count, ZERO)",
           "count(", "operations"),
    Mutant("a count is at most one", "logic/binders.py",
           "times(greatest(args[0], ZERO).high, args[1].high)", "args[1].high",
           "count(", "operations"),
    Mutant("substitution misses a loop's turn", "logic/binders.py",
           "mask |= old.data.bit if", "mask |= 0 if", "plain"),
    Mutant("a pattern cannot span a join", "logic/text.py",
           "test(name, right, pattern), *across]", "test(name, right, pattern)]",
           "in $str + $str", "operations"),
    Mutant("no string has two patterns", "logic/text.py",
           'first.name == second.name != "has" and', "first.name == second.name and",
           "in &str and", "operations"),
    Mutant("the worst case takes the longest of its calls' prefixes", "check/arguments.py",
           "lambda each: _shared(each, 1)", "lambda each: max(each, key=len)", "plain"),
    Mutant("calls: a missing field counts as None", "check/provenance.py",
           "else has & in_part(part)", "else in_part(part)", "", "calls"),
    Mutant("calls: a read after the call counts as done", "check/provenance.py",
           "stop.born < call.born and", "", "", "calls"),
    Mutant("calls: any untyped value equals any field", "check/provenance.py",
           "return eq(found.term, given.term) |", "return TRUE |", "", "calls"),
    Mutant("calls: an argument of another shape passes", "check/readings.py",
           "self._errors.append(call.path.term & misshapen)", "pass", "", "calls"),
    Mutant("calls: a list adds only its first item", "check/readings.py",
           "part.count, at)), part.when)", "const(1), at)), part.when)", "", "calls"),
    Mutant("flows: what follows a `break` or `continue` is not decided by it",
           "check/flows/statements.py",
           "self.escape(self._loops[-1][type(node) is ast.Continue])", "pass", "", "flows"),
    Mutant("flows: a loop is read only once", "check/flows/statements.py",
           "self.write(one(self.output), self.labels_in(result))",
           "self.write(one(self.output), self.labels_in(result)); self.changed = False",
           "", "flows"),
    Mutant("flows: it does not matter which alias is changed", "check/flows/control.py",
           "causes = self.causes | decided(target)", "causes = self.causes", "", "flows"),
    Mutant("flows: only `raise` raises", "check/flows/functions.py",
           "self.raises(self.reach(value, uses=False))", "pass", "", "flows"),
    Mutant("flows: a file forgets what was saved in it", "check/flows/functions.py",
           "if not tool.read_only:", "if False:", "", "flows"),
    Mutant("flows: taking an item leaves an iterator as it was", "check/flows/functions.py",
           "self.mark(place, self.causes) with self.under(place.cells.get(SHAPE, NOTHING)): "
           "place.resume() self.mark(place, self.causes)", "place.resume()", "", "flows"),
    # The causes of the programs in corpus/wrongly-proved.
    Mutant("cause: `replace` is one function for all counts", "python/library/string_methods.py",
           "max(count, -1))", "min(max(count, -1), 1))", "", "twins"),
    Mutant("cause: a contract's set key reads as empty", "python/evaluator/layer_code.py",
           "if site_of(value) and", "if site_of(value) and type_of(value) is not set and",
           "", "layers"),
    Mutant("cause: a contract's tuple key is that of the current turn",
           "python/evaluator/layer_code.py",
           "if site_of(value) and", "if site_of(value) and type_of(value) is not tuple and",
           "", "layers"),
    Mutant("cause: a helper is read as the lambda on its line",
           "../clauz3/_declarations/formulas.py",
           ".get((code.co_firstlineno, code.co_name), [])",
           '.get((code.co_firstlineno, code.co_name)) or _expressions(source).get('
           '(code.co_firstlineno, "<lambda>"), [])', "", "layers"),
    Mutant("cause: an int stays an int at the gate", "python/gate.py",
           "<= 2**53, converted)", "<= 2**53, value)", "", "layers"),
    Mutant("cause: `sum` drains a generator that it abandons", "python/library/aggregates.py",
           "or (m.handlers and type(source) is Stream)", "", "", "consumers"),
    Mutant("cause: a lost origin is another origin", "python/comparing.py",
           "| ((origin <= 0) & unknown())", "", "", "layers"),
    Mutant("cause: surrogates join on the wire", "../clauz3/_types/wire.py",
           "return not text.isascii() and", "return False and", "", "layers"),
    Mutant("cause: the defaults of `main` are ignored", "python/evaluator/running.py",
           'm.fresh("left out", bool)', "FALSE", "", "layers"),
]
# fmt: on


def _campaign(folder, mutant, count):
    """The counts up to the first false proof, for the prover that is in this folder."""
    which = [mutant.among, f"--only={mutant.only}"]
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
        for package in ("prover", "runner", "clauz3"):
            shutil.copytree(ROOT / package, Path(folder, package))
        target = Path(folder, "prover", mutant.file)
        target.write_text(mutant.apply(target.read_text()))
        counts = _campaign(folder, mutant, _MOST_CASES)
    return counts["cases"] if counts["false proofs"] else None


def main(words):
    missed = 0
    for mutant in MUTANTS:
        if all(word in mutant.bug for word in words):
            cases = caught(mutant)
            outcome = f"caught after {cases} cases of {mutant.among}" if cases else "MISSED"
            print(f"{mutant.bug}: {outcome}", flush=True)
            missed += not cases
    return missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
