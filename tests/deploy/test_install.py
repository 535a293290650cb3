"""The package as users get it: installed in a new environment, away from the checkout."""

import re
import subprocess
import sys

import pytest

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


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installation_does_the_main_job(tmp_path, monkeypatch, source):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    python = tmp_path / "venv" / "bin" / "python"
    uv("venv", "--python", sys.executable, "venv", cwd=tmp_path)
    uv("pip", "install", "--python", python, source(tmp_path), cwd=tmp_path)
    home = run(python, "-c", "import runner; print(runner.__file__)", cwd=tmp_path)
    assert home.startswith(str(tmp_path))

    with Service(tmp_path / "data", command=[python.with_name("clauz3")]) as service:
        agent, request_id = service.run(HELLO)
        reviewer = service.sign_in()
        page = reviewer.get(service.get(request_id)["url"])
        assert "Emails go only to" in page.text
        assets = re.findall(r'"(/static/[^"]+)"', page.text)
        assert {reviewer.get(service.url + asset).status_code for asset in assets} == {200}
        service.decide(request_id)
        assert agent.wait() == 0, agent.output
        [mail] = service.outbox()
    assert "Hello from clauz3" in mail
