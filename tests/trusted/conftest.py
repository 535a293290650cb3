import itertools
import os

import pytest

from clauz3._declarations import permit
from clauz3._loading import load


@pytest.fixture(scope="module")
def shipped():
    return load()


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("CLAUZ3_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("CLAUZ3_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("CLAUZ3_OUTBOX", str(tmp_path / "data" / "outbox"))
    monkeypatch.setenv("CLAUZ3_LEDGER", str(tmp_path / "data" / "ledger.sqlite3"))
    return tmp_path / "data"


@pytest.fixture
def perform(shipped):
    """Run a tool's body, as the gate does once it is satisfied."""

    numbers = itertools.count(1)

    def perform(name, *args):
        tool = shipped.tools[name]
        with permit.granted("rcp_test", next(numbers)):
            return tool.perform(tool.bind(args, {}))

    return perform
