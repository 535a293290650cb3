"""What 100 rules and a list of 10,000 entries add to the proof task of each plain program.

`make benchmark-rules` runs this, on an SQLite database of its own that it then throws away.
"""

import os
import platform
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import django

from benchmarks.prover_speed import CORPUS, PLAIN

RULES, ENTRIES, ROUNDS, TARGET_MS = 100, 10_000, 9, 100
CASES = ("warm", "rule changed", "list changed")
PHONEBOOK = {"$list": "phonebook"}


def phonebook(edition: int) -> list[str]:
    known = ["ann@example.com", "bob@example.com", f"newcomer{edition}@example.com"]
    return [f"person{n}@example.com" for n in range(ENTRIES - len(known))] + known


def clauses_of(n: int) -> list[tuple[str, Any]]:
    """No two rules are alike, and two in five use the list."""
    kinds: list[list[tuple[str, Any]]] = [
        [("email.only", PHONEBOOK), ("email.at_most", n + 1)],
        [("email.only_domain", f"team{n}.example.com"), ("email.content_length_at_most", 20 * n)],
        [("bank.max_spend", 10 * n), ("bank.only_account", f"account {n}")],
        [("bank.only_payees", PHONEBOOK), ("bank.max_payment", 10 * n)],
        [("email.at_most", 1000 + n), ("bank.max_spend", 10_000 + n)],
    ]
    return kinds[n % len(kinds)]


def definition(n: int, tools: list[str]) -> dict[str, Any]:
    """For every agent and every tool, so that none can be passed over. One in five denies."""
    return {
        "name": f"rule {n}",
        "action": "deny" if n % 5 == 4 else "approve",
        "tools": tools,
        "clauses": [{"contract": contract, "args": [value]} for contract, value in clauses_of(n)],
        "irreversible_ok": True,
    }


def timings(rulings: Counter[str]) -> Iterator[tuple[str, str, float]]:
    """Program, case and milliseconds. The cases take turns, so that a busy spell hits them all."""
    from django.contrib.auth.models import User

    from approvals.base.layers import catalogue
    from approvals.governance.rules import editing, evaluation, named_lists, resolving
    from approvals.models import NamedList, Rule

    admin, tools = User.objects.create_user("admin"), list(catalogue().tools)
    named = named_lists.save(
        NamedList(name="phonebook", entries=phonebook(0)), admin, replacing=None
    )
    rule, *_ = [editing.save(definition(n, tools), admin) for n in range(RULES)]

    def examine(file: Path, *, with_rules: bool = True) -> float:
        Rule.objects.update(enabled=with_rules)
        source, started = file.read_text(), time.perf_counter()
        rules = resolving.in_force()
        proof, ruling = evaluation.examine(source, None, "agent", rules)
        elapsed = (time.perf_counter() - started) * 1000
        assert len(rules) == RULES * with_rules
        assert (proof["verdict"] == "proved") == file.stem.endswith("_pass"), file
        assert not (ruling and ruling.doubts), ruling  # giving up would be quick
        if with_rules:
            rulings[ruling.action if ruling else "unproved"] += 1
        return elapsed

    for file in PLAIN:
        examine(file)
    for edition, file in enumerate(PLAIN * ROUNDS, 1):
        yield file.stem, "none", examine(file, with_rules=False)
        yield file.stem, "warm", examine(file)
        # Stored unchecked, since a check would fill caches that a real worker does not share.
        rule.clauses = [
            {"contract": "email.only", "args": {"addresses": PHONEBOOK}},
            {"contract": "email.at_most", "args": {"count": RULES * edition}},
        ]
        rule.version += 1
        rule.save()
        yield file.stem, "rule changed", examine(file)
        changed = NamedList(name="phonebook", entries=phonebook(edition))
        named = named_lists.save(changed, admin, replacing=named.version)
        yield file.stem, "list changed", examine(file)


def tabulate(times: dict[str, dict[str, list[float]]], of: Callable[[list[float]], float]) -> None:
    print(f"\n{f'ms, {of.__name__} of {ROUNDS}':32}{'no rules':>9}", *(f"{c:>13}" for c in CASES))
    added = []
    for program, cases in times.items():
        none = of(cases["none"])
        added.append([of(cases[case]) - none for case in CASES])
        print(f"{program:32}{none:9.1f}", *(f"{each:+13.1f}" for each in added[-1]))
    columns = list(zip(*added, strict=True))
    print(f"{'median program':41}", *(f"{statistics.median(each):+13.1f}" for each in columns))
    misses = (sum(ms >= TARGET_MS for ms in each) for each in columns)
    print(f"{f'programs that miss {TARGET_MS} ms':41}", *(f"{each:13}" for each in misses))


def report() -> None:
    times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    rulings: Counter[str] = Counter()
    for program, case, elapsed in timings(rulings):
        times[program][case].append(elapsed)
    machine = f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}"
    print(f"Python {platform.python_version()} on {platform.machine()}, {machine}")
    print("rulings:", ", ".join(f"{count} {action}" for action, count in sorted(rulings.items())))
    tabulate(times, statistics.median)
    tabulate(times, min)  # the nearest that a busy machine comes to an idle one


def main() -> None:
    from django.core.management import call_command

    with tempfile.TemporaryDirectory(prefix="clauz3-benchmark-") as folder:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="clauz3site.settings",
            DATABASE_URL=f"sqlite:///{folder}/benchmark.sqlite3",
            CLAUZ3_DATA=folder,
            CLAUZ3_LAYERS=str(CORPUS / "tools"),
            CLAUZ3_SHIPPED_LAYERS="false",
        )
        django.setup()
        call_command("migrate", verbosity=0)
        report()


if __name__ == "__main__":
    main()
