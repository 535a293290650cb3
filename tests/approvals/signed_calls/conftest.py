import json

import pytest

from approvals.base import signing
from tests.harness import notes_api


@pytest.fixture(autouse=True)
def own_key(settings, tmp_path):
    """So that a test may rotate or spoil it."""
    settings.SIGNING_KEY_FILE = tmp_path / "keys" / "key.pem"
    signing.create_key_if_missing()


@pytest.fixture
def notes(listener, client):
    """The example service. `publish` gives it the keys that the API has now."""
    keys = listener()

    def publish():
        keys.answers = [json.dumps(client.get("/api/v1/keys").json()).encode()]

    with notes_api.serving() as server:
        server.verifier.keys.uri, server.publish = keys.url, publish
        publish()
        yield server
