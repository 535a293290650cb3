"""The prover's speed and memory, beside ClauZ3's where it can prove the same programs.

`make benchmark` makes the peer's environment and runs every part. Without the peer:

    python -m benchmarks.prover_speed --only work baseline
"""

import argparse
import json
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from clauz3._layers.catalogue import Catalogue
from clauz3._loading import load
from prover import proving, supervised

ROOT = Path(__file__).resolve().parent.parent
CORPUS = ROOT / "tests" / "corpus"
FIRST_RELEASE = "5594400"
PLAIN = sorted((CORPUS / "plain").glob("*.py"))
EVERYDAY = sorted((CORPUS / "everyday").glob("*.py"))
WORK = sorted((CORPUS / "work").glob("*.py"))
LAYER_OPTIONS = [
    *(word for layer in CORPUS.glob("tools/*/trusted") for word in ("--trusted-root", str(layer))),
    *("--import-root", str(CORPUS)),
]

# The peer is driven through its command's entry point alone, many times in one process.
WARM_PEER = """
import contextlib, importlib.metadata, io, json, sys, time
[command] = importlib.metadata.entry_points(group="console_scripts", name="clauz3")
main, (files, options), results = command.load(), json.loads(sys.argv[1]), []
for file in [files[0], *files]:
    sys.argv, started = ["clauz3", "prove", file, *options], time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        try:
            code = main()
        except SystemExit as stop:
            code = stop.code
    results.append([(time.perf_counter() - started) * 1000, not code])
print(json.dumps(results[1:]))
"""

# Times the prover of the tree that it is started in, on each file that is named on its input.
TIMER = """
import pathlib, sys, time
if pathlib.Path("clauz3/_loading.py").exists():
    from clauz3._loading import load
else:  # the first release
    from clauz3.loading import load
from prover import supervised
assert pathlib.Path(supervised.__file__).resolve().parents[1] == pathlib.Path.cwd()
catalogue = load([pathlib.Path(sys.argv[1])], shipped=False)
for line in sys.stdin:
    file, started = pathlib.Path(line.strip()), time.perf_counter()
    proved = supervised.prove(file.read_text(), catalogue)["verdict"] == "proved"
    assert proved == file.stem.endswith("_pass"), file
    print((time.perf_counter() - started) * 1000, flush=True)
"""

IMPORTS = """import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import balance, pay
"""


def calls(count: int) -> str:
    body = "".join(f'    pay("main", "payee {n}", 5)\n' for n in range(count))
    return _program(count, "bank.unique_payees()", body)


def branches(count: int) -> str:
    branch = (
        '    owed = balance("card {0}")\n'
        "    if owed > 0:\n"
        '        pay("main", "bank", min(owed, 5))\n'
    )
    return _program(
        count, f"bank.payments_at_most({count})", "".join(map(branch.format, range(count)))
    )


def _program(count: int, guarantee: str, body: str) -> str:
    promises = f"@clauz3.guarantee(bank.max_spend({5 * count}))\n@clauz3.guarantee({guarantee})\n"
    return f"{IMPORTS}{promises}def main() -> None:\n{body}"


def milliseconds(action: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        action()
        times.append((time.perf_counter() - started) * 1000)
    return statistics.median(times)


def warm(catalogue: Catalogue, files: Sequence[Path], repeats: int) -> list[float]:
    """As a worker proves: through the supervised child, with each refutation replayed."""

    def prove(file: Path) -> None:
        verdict = supervised.prove(file.read_text(), catalogue)["verdict"]
        # Outside `work`, a program may be wrong only in that it raises.
        barred = ("proved", "bounded") if file in WORK else ("proved",)
        assert verdict not in barred or file.stem.endswith("_pass"), f"{file} is {verdict}"

    return [milliseconds(lambda: prove(file), repeats) for file in files]  # noqa: B023


def cold(command: Path, repeats: int) -> float:
    def prove(file: Path) -> None:
        done = subprocess.run([command, "prove", file, *LAYER_OPTIONS], capture_output=True)
        assert (done.returncode == 0) == file.stem.endswith("_pass"), done

    return statistics.median(milliseconds(lambda: prove(file), repeats) for file in PLAIN)  # noqa: B023


def warm_peer(peer: Path) -> float:
    job = json.dumps([list(map(str, PLAIN)), LAYER_OPTIONS])
    printed = subprocess.check_output([peer / "bin" / "python", "-I", "-c", WARM_PEER, job])
    times, verdicts = zip(*json.loads(printed), strict=True)
    assert list(verdicts) == [file.stem.endswith("_pass") for file in PLAIN]
    return float(statistics.median(times))


def growth(catalogue: Catalogue, program: Callable[[int], str]) -> str:
    def prove(count: int) -> None:
        assert supervised.prove(program(count), catalogue)["verdict"] == "proved"

    small, large = (milliseconds(lambda: prove(count), 5) for count in (100, 1000))  # noqa: B023
    return f"{small:.0f} ms to {large:.0f} ms, {large / small:.1f} times"


def resident_mb() -> float:
    """Of this process and the prover's, with its sandboxes; shared pages are counted once."""
    waiting, kilobytes = ["self"], 0
    while waiting:
        process = Path("/proc", waiting.pop())
        sizes = (process / "smaps_rollup").read_text().partition("Pss:")[2].split()
        kilobytes += int(sizes[0]) if sizes else 0
        waiting += [
            pid for each in process.glob("task/*/children") for pid in each.read_text().split()
        ]
    return kilobytes / 1024


def memory(catalogue: Catalogue) -> str:
    sources, readings = [file.read_text() for file in PLAIN + EVERYDAY], []
    for number in range(1, 1001):
        supervised.prove(sources[number % len(sources)], catalogue)
        if number % 200 == 0:
            readings.append(f"{resident_mb():.0f}")
    return f"{', '.join(readings)} MB after 200, 400, ... 1,000 proofs"


def spread(times: Sequence[float]) -> str:
    slow = statistics.quantiles(times, n=20)[-1]
    return f"median {statistics.median(times):.0f} ms, 95th percentile {slow:.0f} ms"


@contextmanager
def timer(tree: Path) -> Iterator[Callable[[Path], float]]:
    """A function that proves a file with the code in `tree`, and gives the milliseconds taken."""
    command = [sys.executable, "-c", TIMER, str(CORPUS / "tools")]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=tree, stdin=pipe, stdout=pipe, text=True) as process:

        def prove(file: Path) -> float:
            assert process.stdout
            print(file, file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield prove


def report_baseline(commit: str) -> None:
    """The two trees take turns on each program, so that the machine's load falls on both alike."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", commit])
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        with timer(ROOT) as prove_now, timer(Path(folder)) as prove_then:
            times: dict[Callable[[Path], float], dict[Path, list[float]]] = {
                prove: {file: [] for file in PLAIN} for prove in (prove_now, prove_then)
            }
            for turn in range(16):
                for file in PLAIN:
                    for prove in list(times)[:: 1 if turn % 2 else -1]:
                        times[prove][file].append(prove(file))
    now, then = (  # The first turn only warms up.
        [statistics.median(each[1:]) for each in by_file.values()] for by_file in times.values()
    )
    for name, summary in (("median", statistics.median), ("mean", statistics.fmean)):
        ours, old = summary(now), summary(then)
        print(f"plain, warm: {name} {ours:.1f} ms; {commit} {old:.1f} ms; ratio {ours / old:.2f}")


def report_plain(catalogue: Catalogue, peers: Sequence[Path]) -> None:
    warm(catalogue, PLAIN, 1)
    ours = {
        "warm": statistics.median(warm(catalogue, PLAIN, 9)),
        "cold": cold(Path(sys.executable).with_name("clauz3"), 3),
    }
    theirs = [{"warm": warm_peer(peer), "cold": cold(peer / "bin" / "clauz3", 1)} for peer in peers]
    for name, own in ours.items():
        beside = "".join(f"; ClauZ3 {t[name]:.0f} ms, {t[name] / own:.1f} times" for t in theirs)
        print(f"plain, {name}: median {own:.1f} ms{beside}")


def report_work() -> None:
    catalogue = load([CORPUS / "work" / "tools"], shipped=False)
    times = dict(zip(WORK, warm(catalogue, WORK, 3), strict=True))
    for name, ending in (("correct", "_pass"), ("wrong", "_fail"), ("all", "")):
        chosen = [taken for file, taken in times.items() if file.stem.endswith(ending)]
        print(f"work, {name} ({len(chosen)}): {spread(chosen)}")


def report_flows(catalogue: Catalogue) -> None:
    """By this process's CPU time. A wrong program gets no flows, so those are left out."""

    def seconds(file: Path) -> float:
        started = time.process_time()
        proving.prove(file.read_text(), catalogue)
        return time.process_time() - started

    with_flows, without = [], []
    for file in (each for each in EVERYDAY if each.stem.endswith("_pass")):
        times = []
        for _ in range(5):
            with mock.patch("prover.check.claims.flows_of", lambda *_: []):
                plain = seconds(file)
            times.append((seconds(file), plain))
        with_flows.append(min(each for each, _ in times))
        without.append(min(each for _, each in times))
    shares = [own / plain - 1 for own, plain in zip(with_flows, without, strict=True)]
    in_all = sum(with_flows) / sum(without) - 1
    print(f"flows add {in_all:.0%} to everyday, and a median of {statistics.median(shares):.0%}")


def report_growth(catalogue: Catalogue) -> None:
    print(f"100 to 1,000 calls: {growth(catalogue, calls)}")
    print(f"100 to 1,000 branches: {growth(catalogue, branches)}")


def main() -> None:
    catalogue = load([CORPUS / "tools"], shipped=False)
    parts: dict[str, Callable[[], None]] = {
        "plain": lambda: report_plain(catalogue, options.peers),
        "baseline": lambda: report_baseline(options.baseline),
        "everyday": lambda: print(f"everyday: {spread(warm(catalogue, EVERYDAY, 3))}"),
        "work": report_work,
        "flows": lambda: report_flows(catalogue),
        "growth": lambda: report_growth(catalogue),
    }
    if sys.platform == "linux":
        parts["memory"] = lambda: print(f"memory: {memory(catalogue)}")
    parser = argparse.ArgumentParser(description="Measure the prover's speed and memory.")
    parser.add_argument("peers", nargs="*", type=Path, metavar="PEER_VENV")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--baseline", default=FIRST_RELEASE, metavar="COMMIT")
    options = parser.parse_args()
    print(f"Python {platform.python_version()} on {platform.machine()}")
    for name in options.only:
        parts[name]()


if __name__ == "__main__":
    main()
