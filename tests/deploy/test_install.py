"""The package as users get it: installed in a new environment, away from the checkout."""

import re
import subprocess
import sys

import pytest

from tests.harness.processes import wait_until
from tests.harness.service import HELLO, ROOT, Service

pytestmark = pytest.mark.install


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def uv(*arguments, cwd):
    run(sys.executable, "-m", "uv", *arguments, "--quiet", cwd=cwd)


def wheel(folder):
    uv("build", "--wheel", "--out-dir", folder, ROOT, cwd=folder)
    [built] = folder.glob("*.whl")
    return built


def git_url(folder):
    """The last commit, so this also finds files that were never added."""
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize(("source", "versions"), [(wheel, "highest"), (git_url, "lowest-direct")])
def test_an_installation_does_the_main_job(tmp_path, monkeypatch, listener, source, versions):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    python = tmp_path / "venv" / "bin" / "python"
    uv("venv", "--python", sys.executable, "venv", cwd=tmp_path)
    install = "pip", "install", "--python", python
    uv(*install, "--resolution", versions, "-r", ROOT / "pyproject.toml", cwd=tmp_path)
    uv(*install, source(tmp_path), cwd=tmp_path)
    home = run(python, "-c", "import runner; print(runner.__file__)", cwd=tmp_path)
    assert home.startswith(str(tmp_path))

    # Kombu has no name for its check of half-open connections, so this goes by its version.
    kombu = run(python, "-c", "import kombu; print(*kombu.VERSION[:2])", cwd=tmp_path)
    assert [*map(int, kombu.split())] >= [5, 7]

    chat = listener(307)
    with Service(
        tmp_path / "data", {"CLAUZ3_CHAT_URLS": chat.chat_url}, command=[python.with_name("clauz3")]
    ) as service:
        agent, request_id = service.run(HELLO)
        reviewer = service.sign_in()
        page = reviewer.get(service.get(request_id)["url"])
        assert "Emails go only to" in page.text
        assets = re.findall(r'"(/static/[^"]+)"', page.text)
        assert {reviewer.get(service.url + asset).status_code for asset in assets} == {200}
        service.decide(request_id)
        assert agent.wait() == 0, agent.output
        [mail] = service.outbox()
        wait_until(lambda: chat.received)
    assert "Hello from clauz3" in mail
    assert set(chat.targets) == {("POST", "/s3cret")}  # and the redirect was not followed


@pytest.mark.parametrize("processor", ["x86_64", "aarch64"])
def test_the_images_base_has_a_wheel_of_every_library(tmp_path, processor):
    """The image has no compiler."""
    base = re.search(r"(?m)^FROM python:(.+)-slim-(\w+)$", (ROOT / "Dockerfile").read_text())
    glibc = {"bookworm": "2_36", "trixie": "2_40"}[base[2]]  # trixie has 2.41, which uv cannot name
    platform = "--python-version", base[1], "--python-platform", f"{processor}-manylinux_{glibc}"
    wanted = ROOT / "pyproject.toml", "--constraint", ROOT / "requirements.txt"
    uv("pip", "compile", *wanted, *platform, "--only-binary", ":all:", "-o", "out", cwd=tmp_path)
    assert "z3-solver==" in (tmp_path / "out").read_text()
