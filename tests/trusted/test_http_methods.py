"""PUT, PATCH, DELETE and HEAD, and what the contracts that were there before say of them."""

import pytest

from clauz3 import ToolError
from clauz3._loading import LayerError, load
from tests.prover.programs import program, proof_of

HEADER = "import clauz3\nfrom tools.http.trusted import contracts, effects\n"
URL = "https://api.example.com/v1/a"
CHANGES = [f"http_put({URL!r}, '')", f"http_patch({URL!r}, '')", f"http_delete({URL!r})"]
HEAD = f"http_head({URL!r})"


@pytest.fixture
def shipped(monkeypatch):
    monkeypatch.setenv("CLAUZ3_HTTP_METHODS", "put, PATCH DELETE HEAD")
    return load()


def verdict(layers, call, *guarantees):
    source = program(f"effects.{call}", *(f"contracts.{e}" for e in guarantees), header=HEADER)
    return proof_of(source, {}, layers, refute=False).verdict


def test_each_method_is_sent_as_itself(perform, listener, monkeypatch):
    server = listener(b"put", b"patched", b"gone", 200, 404, 503)
    monkeypatch.setenv("CLAUZ3_HTTP_HOSTS", url := f"http://{server.host}")
    assert perform("http.http_put", url, "é") == "put"
    assert perform("http.http_patch", url, "{}", "application/merge-patch+json") == "patched"
    assert perform("http.http_delete", url) == "gone"
    assert perform("http.http_head", url)["location"] == "/elsewhere"
    assert [method for method, _ in server.targets] == ["PUT", "PATCH", "DELETE", "HEAD"]
    assert [(sent.get("Idempotency-Key"), body) for sent, body in server.received] == [
        *[("rcp_test-1", "é".encode()), ("rcp_test-2", b"{}")],
        *[("rcp_test-3", b""), (None, b"")],
    ]
    with pytest.raises(ToolError, match="404"):
        perform("http.http_delete", url)
    with pytest.raises(RuntimeError, match="may have acted"):
        perform("http.http_delete", url)
    with pytest.raises(ToolError, match="503"):
        perform("http.http_head", url)


def test_no_older_contract_lets_a_new_method_through(shipped):
    elsewhere = ["only_hosts(['a.example'])", "only_under('https://api.example.com/v2/')"]
    on_posts = ["get_only()", "posts_at_most(9)", f"only_posts_to([{URL!r}])"]
    for call in [*CHANGES, HEAD]:
        assert verdict(shipped, call, "only_hosts(['api.example.com'])", "at_most(1)") == "proved"
        for guarantee in [*elsewhere, "at_most(0)", "none()", *on_posts * (call != HEAD)]:
            assert verdict(shipped, call, guarantee) in ("unknown", "refuted"), (call, guarantee)
    assert verdict(shipped, HEAD, *on_posts) == "proved"


def test_a_method_is_off_until_the_operator_names_it(monkeypatch):
    """Else a stored deny rule or budget that names http_post would have a way round it."""
    before = load()
    digest = before.layers["http"].digest
    assert "Switched off: PUT, PATCH, DELETE, HEAD." in before.layers["http"].settings().note
    for call in [*CHANGES, HEAD]:
        proof = proof_of(program(f"effects.{call}", header=HEADER), {}, before)
        assert proof.verdict == "refuted"
        assert "in CLAUZ3_HTTP_METHODS" in proof.diagnostics[0].message
    monkeypatch.setenv("CLAUZ3_HTTP_METHODS", "PUT")
    after = load()
    assert [verdict(after, call) == "proved" for call in CHANGES] == [True, False, False]
    assert after.layers["http"].digest != digest


def test_an_unknown_method_fails_at_start_up(monkeypatch):
    monkeypatch.setenv("CLAUZ3_HTTP_METHODS", "PUT TRACE")
    with pytest.raises(LayerError, match=r"CLAUZ3_HTTP_METHODS may add .* not 'TRACE'"):
        load()


def test_a_team_with_its_own_http_delete_keeps_the_layer(tmp_path):
    (folder := tmp_path / "tools/mine/trusted").mkdir(parents=True)
    source = "import clauz3\n@clauz3.trusted\ndef http_delete(url: str) -> None: ...\n"
    (folder / "effects.py").write_text(source)
    assert {"http.http_get", "mine.http_delete"} <= load([folder]).tools.keys()
