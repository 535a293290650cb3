import pytest

from tests.harness.service import Service
from tests.harness.sources import bulk_layer_in


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    folder = tmp_path_factory.mktemp("agent")
    with Service(folder / "data", {"CLAUZ3_LAYERS": bulk_layer_in(folder)}) as running:
        yield running
