"""A folder of debts, each a file named for its debtor, and a program that mails them."""

import shutil

import pytest

from approvals.base import layers
from approvals.lifecycle import previews, review
from approvals.models import Preview, Request
from approvals.workers import tasks
from tests.harness.listener import Listener

IMPORTS = """\
import time
from datetime import UTC, date, datetime
import clauz3
from tools.email.trusted.effects import send_email
from tools.files.trusted.effects import list_files, read_file, write_file
"""
CHASES = (
    'for name in list_files("debts")[:5]:',
    '    send_email(name + "@example.com", "You owe " + read_file("debts/" + name))',
)


@pytest.fixture(scope="module")
def outside(tmp_path_factory):
    """The files' root and a web site. Tests share them, since loading the layers is slow."""
    root, site = tmp_path_factory.mktemp("files"), Listener((200, {}, "7"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLAUZ3_FILES_ROOT", str(root))
        patch.setenv("CLAUZ3_HTTP_HOSTS", f"http://{site.host}")
        patch.setenv("no_proxy", "127.0.0.1")
        layers.loaded.cache_clear()
        yield root, site
    layers.loaded.cache_clear(), site.stop()


@pytest.fixture
def site(outside):
    _, site = outside
    site.received.clear()
    site.imports = (
        f"from tools.http.trusted.effects import http_get, http_post\nURL = {site.url!r}\n"
    )
    return site


@pytest.fixture(autouse=True)
def debts(outside):
    root, _ = outside
    shutil.rmtree(root)
    (folder := root / "debts").mkdir(parents=True)
    for name, owed in {"ann": "SECRET-10", "bo": "SECRET-20", "cy": "SECRET-30"}.items():
        (folder / name).write_text(owed)
    return folder


@pytest.fixture
def pending(proved):
    """The body of `main` begins on line 7, after any more imports."""

    def make(*body, imports=""):
        lines = "".join(f"    {line}\n" for line in body or CHASES)
        request = proved(f"{IMPORTS}{imports}def main():\n{lines}")
        assert request.state == "pending", request.proof["diagnostics"]
        return request

    return make


@pytest.fixture
def preview_of(reviewer):
    def make(request, by=reviewer):
        started = previews.start(request.id, by)
        tasks.preview(started.id)
        return Preview.objects.get(pk=started.id)

    return make


@pytest.fixture
def pin(reviewer):
    """Approves a request, and with a preview exactly that."""

    def approve(request, preview, by=reviewer):
        named = preview and preview.id
        review.decide(request.id, by, "approve", digest=request.digest, preview=named)
        return Request.objects.get(pk=request.id)

    return approve


@pytest.fixture
def run():
    def to_the_end(request):
        tasks.run(request.id)
        return Request.objects.get(pk=request.id)

    return to_the_end
