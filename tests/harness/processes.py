import contextlib
import os
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path


def wait_until(condition, seconds=60, explain=lambda: ""):
    """The first true value of `condition()`.

    It asks less often as time passes, since asking takes CPU from whatever it waits for.
    """
    began = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - began
        assert waited < seconds, f"Still waiting after {seconds} s. {explain()}"
        time.sleep(min(0.03 + waited / 10, 0.2))
    return value


def unused_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def descendants(pid):
    table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid="], text=True)
    pairs = [tuple(map(int, line.split())) for line in table.splitlines()]
    found = [pid]
    for each in found:
        found += [child for child, parent in pairs if parent == each]
    return found[1:]


def alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


class Process:
    """A command in a process group of its own, whose output can be read while it runs."""

    def __init__(self, command, **options):
        handle, name = tempfile.mkstemp(prefix="clauz3-output-")
        self._log = Path(name)
        self._final = None
        with os.fdopen(handle, "ab") as log:
            self.popen = subprocess.Popen(
                [str(part) for part in command],
                **{"stdin": subprocess.DEVNULL, **options},
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.pid = self.popen.pid

    @property
    def output(self):
        return self._log.read_text(errors="replace") if self._final is None else self._final

    @property
    def ended(self):
        return self.popen.poll() is not None

    def wait_for(self, text):
        def seen():
            ended = self.ended
            assert text in self.output or not ended, f"It ended without {text!r}:\n{self.output}"
            return text in self.output

        wait_until(seen, explain=lambda: f"No {text!r} in:\n{self.output}")

    def wait(self):
        """Its exit code."""
        wait_until(lambda: self.ended, explain=lambda: self.output)
        return self.popen.returncode

    def signal_all(self, number):
        """It and all that it started, as when their machine dies or freezes."""
        for pid in self.pid, *descendants(self.pid):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)

    def ask_to_stop(self):
        self.popen.terminate()

    def stop(self, how=signal.SIGTERM):
        """With None, only wait."""
        if not self.ended:
            if how:
                self.popen.send_signal(how)
            try:
                self.popen.wait(30)
            except subprocess.TimeoutExpired:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(self.pid, signal.SIGKILL)
                self.popen.wait()
        self._final = self.output
        self._log.unlink(missing_ok=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
