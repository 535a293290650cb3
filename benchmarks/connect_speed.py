"""What a connected layer the size of GitHub's costs: at start-up, and in each proof.

python -m benchmarks.connect_speed OPENAPI_DOCUMENT
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.prover_speed import CORPUS, PLAIN, ROOT
from connectors.connecting.layer import connect

ROUNDS = 15

# Loads the layers that it is given, and then times a proof of each file named on its input.
WORKER = """
import pathlib, sys, time
from clauz3._loading import load
from prover import supervised
catalogue = load([pathlib.Path(each) for each in sys.argv[1:]])
print(flush=True)
for line in sys.stdin:
    file, started = pathlib.Path(line.strip()), time.perf_counter()
    proved = supervised.prove(file.read_text(), catalogue)["verdict"] == "proved"
    assert proved == file.stem.endswith("_pass"), file
    print((time.perf_counter() - started) * 1000, flush=True)
"""


def start(*layers: Path) -> tuple[subprocess.Popen[str], float]:
    """A worker that has loaded these layers, and the seconds that it took."""
    started, command = time.perf_counter(), [sys.executable, "-c", WORKER, *map(str, layers)]
    pipe = subprocess.PIPE
    worker = subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe, text=True)
    assert worker.stdout.readline()
    return worker, time.perf_counter() - started


def start_up(*layers: Path) -> float:
    worker, seconds = start(*layers)
    with worker:
        return seconds


def prove(worker: subprocess.Popen[str], file: Path) -> float:
    print(file, file=worker.stdin, flush=True)
    return float(worker.stdout.readline())


def medians(pairs: list[tuple[float, float]]) -> list[float]:
    return [statistics.median(side) for side in zip(*pairs, strict=True)]


def main(document: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        layer, started = Path(folder, "tools", "github"), time.perf_counter()
        done = connect(layer, {"openapi": document}, update=False)
        seconds, skipped = time.perf_counter() - started, len(done.reading.skipped)
        print(f"Connecting: {len(done.tools):,} tools, {skipped} skipped, in {seconds:.1f} s")

        # The two sides take turns, so that a busy machine slows both alike.
        usual = CORPUS / "tools"
        before, after = medians([(start_up(usual), start_up(usual, layer)) for _ in range(5)])
        print(f"Start-up: {before:.2f} s without, {after:.2f} s with, {after - before:+.2f} s")

        with start(usual)[0] as small, start(usual, layer)[0] as large:
            times = [
                medians([(prove(small, file), prove(large, file)) for _ in range(ROUNDS)])
                for file in PLAIN
            ]
        before, after = (statistics.mean(side) for side in zip(*times, strict=True))
        print(
            f"A plain proof, the mean of {len(PLAIN)}: {before:.2f} ms without, "
            f"{after:.2f} ms with, {after / before - 1:+.1%}"
        )


if __name__ == "__main__":
    main(sys.argv[1])
