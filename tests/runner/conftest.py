from pathlib import Path

import pytest

from clauz3.loading import load

CORPUS = Path(__file__).parent.parent / "corpus"


@pytest.fixture(scope="module")
def corpus_layers():
    return load([CORPUS / "tools"], shipped=False)
