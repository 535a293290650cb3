import pytest

from clauz3._layers.discovery import LayerError, operators_roots
from clauz3._loading import load
from tests.clauz3.layers import EFFECTS
from tests.prover.programs import proof_of


def write(root, domain, source=EFFECTS):
    (folder := root / domain / "trusted").mkdir(parents=True)
    (folder / "effects.py").write_text(source)


def test_a_layer_is_off_until_it_is_configured_and_the_agent_is_told(monkeypatch):
    loaded = load(configured_only=True)
    assert "email" in loaded.layers and "http" not in loaded.layers
    [found] = proof_of(
        "import tools.http.trusted.effects\ndef main(): ...", layers=loaded
    ).diagnostics
    assert found.hint == "It is off until CLAUZ3_HTTP_HOSTS is set."
    monkeypatch.setenv("CLAUZ3_HTTP_HOSTS", "api.example.com")
    assert "http" in load(configured_only=True).layers


def test_a_shipped_layer_gives_way_to_a_teams_own(tmp_path):
    write(tmp_path / "tools", "bank")
    write(
        tmp_path / "tools",
        "desk",
        "import clauz3\n@clauz3.settings\ndef current(): return clauz3.Settings()",
    )
    write(tmp_path / "tools", "gmail", EFFECTS.replace("refund", "send_email"))
    loaded = load([tmp_path])
    assert sorted(loaded.layers) == ["bank", "db", "desk", "files", "gmail", "http"]
    assert "bank.withdraw" not in loaded.tools
    assert "gives way to tools.gmail.trusted" in loaded.off["tools.email.trusted"]


def test_an_installed_package_offers_layers_by_an_entry_point(tmp_path, monkeypatch):
    (info := tmp_path / "acme_layers-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: acme-layers\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[clauz3.layers]\nacme = acme_layers\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(LayerError, match="'acme' names 'acme_layers', which is not an installed"):
        operators_roots()
    write(tmp_path / "acme_layers" / "tools", "shop")
    monkeypatch.syspath_prepend(tmp_path)  # which also forgets what was not there
    assert list(load(operators_roots(), shipped=False).tools) == ["shop.refund"]
