"""Each probe aims at something that the test made, and is shown to succeed outside the sandbox."""

import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from clauz3._layers.catalogue import Catalogue
from runner import launching, sandbox
from runner.sandbox import Limits, NoSandbox, execute

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the kernel sandbox needs Linux")

PROBES = {
    "read": "open({file!r}).read()",
    "write": "open({file!r}, 'w').close()",
    "delete": "os.unlink({file!r})",
    "list": "os.listdir({folder!r})",
    "connect": "socket.socket().connect(('127.0.0.1', {port}))",
    "fork": "os.fork() or os._exit(0)",
    "exec": "os.execv('/bin/true', ['true'])",
}


def run(body, **limits):
    source = f"import os, socket\ndef main():\n    {body}"
    return execute(source, {}, Catalogue(), lambda attempt: None, Limits(**limits))


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


@pytest.fixture
def probe(tmp_path):
    file = tmp_path / "secret"
    file.write_text("hunter2")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        yield lambda name: PROBES[name].format(file=str(file), folder=str(tmp_path), port=port)


@pytest.mark.parametrize("name", PROBES)
def test_the_kernel_refuses(probe, name):
    ending = run(probe(name))
    assert (ending.isolation, ending.exception) == ("kernel", "PermissionError")
    assert python(f"import os, socket; {probe(name)}").returncode == 0


@pytest.mark.parametrize("name", ["read", "write", "delete", "list"])
def test_landlock_alone_refuses_files(probe, name):
    locked = python(
        "import os; from runner import lockdown\n"
        f"if lockdown.deny_files_and_tcp(): {probe(name)}\n"
        "else: print('absent')"
    )
    if locked.stdout == "absent\n":
        pytest.skip("this kernel has no Landlock")
    assert "PermissionError" in locked.stderr


def test_the_lock_down_needs_no_root():
    locked = python(
        "import os; from runner import lockdown, syscalls\n"
        "code = syscalls.seccomp_filter()\n"
        "if os.getuid() == 0: os.setuid(65534)\n"
        "print(lockdown.lock(5, 512, code), flush=True)\n"
        "os.chdir('/')"  # which anyone may do, and only the filter forbids
    )
    assert locked.stdout == "True\n"
    assert "PermissionError" in locked.stderr


def test_the_child_has_none_of_the_workers_environment(monkeypatch):
    monkeypatch.setenv("CLAUZ3_SMTP_PASSWORD", "hunter2")
    monkeypatch.setattr(launching, "_idle", {False: [], True: []})
    names = run("print(*os.environ)").output.split()
    assert set(names) - {"LC_CTYPE"} == {"PYTHONHASHSEED", "TZ"}


def test_memory_is_limited():
    ending = run("bytearray(200 * 2**20)", memory_mb=100)
    assert (ending.kind, ending.line) == ("limit", 3)
    assert run("bytearray(200 * 2**20)").kind == "finished"


def test_without_a_filter_the_ending_says_so_and_limits_hold(monkeypatch, probe):
    monkeypatch.setattr(sandbox, "seccomp_filter", lambda: b"")
    ending = run(probe("connect"))
    assert (ending.isolation, ending.kind) == ("limits", "raised")


def test_a_filter_that_the_kernel_rejects_does_not_count(monkeypatch):
    monkeypatch.setattr(sandbox, "seccomp_filter", lambda: b"\xff" * 8)
    assert run("pass").isolation == "limits"


def test_an_interpreter_that_cannot_start_is_an_error(monkeypatch):
    monkeypatch.setattr(launching, "_idle", {False: [], True: []})
    monkeypatch.setattr(sys, "executable", "/bin/false")
    with pytest.raises(NoSandbox):
        run("pass")


def test_a_dead_fork_server_is_replaced():
    run("pass")
    launching._idle[True][-1].process.kill()
    launching._idle[True][-1].process.wait()
    assert run("pass").kind == "finished"


def stat(pid):
    """A process's state and parent. It counts as dead once it is a zombie."""
    try:
        state, parent = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[:2]
    except (FileNotFoundError, ProcessLookupError):
        return "Z", 0
    return state, int(parent)


def children(parent):
    return [int(each.name) for each in Path("/proc").glob("[0-9]*") if stat(each.name)[1] == parent]


def test_the_child_dies_with_its_worker():
    code = r"""
from clauz3._loading import load
from runner.sandbox import execute
source = "from tools.bank.trusted.effects import balance\nbalance('a')\nwhile True: pass"
execute(source, {}, load(["tests/corpus/tools"], shipped=False), lambda _: print(flush=True))
"""
    root = Path(__file__).parents[2]
    with subprocess.Popen([sys.executable, "-c", code], cwd=root, stdout=subprocess.PIPE) as worker:
        try:
            worker.stdout.readline()
            [server] = children(worker.pid)
            family = [server, *children(server)]  # one child runs, and the next may be waiting
        finally:
            worker.kill()
    assert len(family) > 1
    deadline = time.monotonic() + 10
    while {stat(pid)[0] for pid in family} != {"Z"}:
        assert time.monotonic() < deadline
        time.sleep(0.01)
