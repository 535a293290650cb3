import pytest

from tests.harness.service import Service


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("agent") / "data") as running:
        yield running
