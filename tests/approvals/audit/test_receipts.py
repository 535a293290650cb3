"""What a stranger can check with the public keys, also after they were rotated."""

import json
from io import StringIO

import pytest
from django.core.management import call_command

from approvals.base.signing import create_key_if_missing, signing_key
from approvals.services.audit import checkpoints
from approvals.workers import tasks
from clauz3cli.main import main
from tests.harness.sources import program

PAYS = program(
    'withdraw("checking", n)',
    'print(balance("card"), balance("none"))',
    guarantees=["bank.max_spend(5)"],
    parameters="n: int",
)


@pytest.fixture(autouse=True)
def own_key(settings, tmp_path, monkeypatch):
    settings.SIGNING_KEY_FILE, settings.CHECKPOINT_FILE = tmp_path / "key.pem", tmp_path / "points"
    create_key_if_missing()
    monkeypatch.chdir(tmp_path)


def manage(*arguments):
    call_command(*arguments, stdout=(printed := StringIO()))
    return printed.getvalue()


@pytest.fixture
def verify(tmp_path, capsys):
    def check(kind, text, *more):
        (tmp_path / "keys.json").write_text(manage("audit", "keys"))
        (tmp_path / "file").write_text(text)
        code = main([kind, "verify", "file", "--keys", "keys.json", *more])
        return code, "".join(capsys.readouterr())

    return check


def test_each_change_to_a_saved_request_is_named(ran, api, verify):
    saved, other = (api.fetch(f"requests/{ran(PAYS, {'n': 5}).id}").json() for _ in range(2))
    code, printed = verify("receipt", text := json.dumps(saved, indent=2))
    assert code == 0 and "rita approved" in printed and "Spends at most $5." in printed
    for old, new, named in [
        ("balance(", "print(", "`program` or `inputs`"),
        ('"n": 5', '"n": 4', "`program` or `inputs`"),
        ("at most $5", "at most $4", "`guarantees`"),
        ('"rita"', '"adam"', "`receipt.approved_by`"),
        ('"answer": 750', '"answer": 750.0', "`run.calls`"),
        ('"state": "failed"', '"state": "succeeded"', "`state`"),
        (saved["run"]["outcome"], other["run"]["outcome"], "`run.outcome`"),
        (saved["receipt"]["jws"][-20:], "A" * 20, "signature does not match"),
        ('"run"', '"walk"', "not a request as the API gives one"),
    ]:
        code, printed = verify("receipt", text.replace(old, new))
        assert code == 1 and named in printed, named
    for change in (
        {"erased_at": saved["created_at"], "inputs": {"n": 4}},
        {"state": "rejected", "run": None},
        {"run": saved["run"] | {"outcome": "", "calls": []}},
    ):
        assert verify("receipt", json.dumps(saved | change))[0] == 1
    assert "no outcome in it" in verify("receipt", json.dumps(saved | {"run": None}))[1]


def test_signed_documents_are_found_in_any_text(ran, verify):
    request = ran()
    text = f"Receipt, signed:\r\n{request.receipt.jws}\r\n\r\n{request.run.outcome}\r\n"
    assert "succeeded" in verify("receipt", text)[1]
    assert "line 4: " in verify("receipt", text.replace(request.run.outcome[-9:], "A" * 9))[1]
    assert verify("receipt", "nothing")[0] == 1


def test_old_signatures_verify_after_a_rotation(ran, approved, verify, api, tmp_path):
    first, waiting, kids = ran(), approved(), {signing_key().kid}
    checkpoints.write_if_due(), checkpoints.write_if_due()
    old_export = manage("audit", "export")
    for _ in range(2):
        manage("rotate_key")
        kids.add(signing_key().kid)
    tasks.run(waiting.id)
    assert {each["kid"] for each in api.fetch("keys").json()["keys"]} == kids and len(kids) == 3
    assert api.fetch(f"requests/{waiting.id}").json()["state"] == "succeeded"
    assert verify("receipt", first.receipt.jws)[0] == verify("audit", old_export)[0] == 0
    assert verify("audit", manage("audit", "export"), "--against", "points")[0] == 0
    assert (tmp_path / "points").read_text().count("\n") == 1

    (tmp_path / "kept").write_text(api.fetch(f"requests/{waiting.id}").text)
    code, printed = verify("audit", old_export, "--against", "kept")
    assert code == 1 and "but a kept document names" in printed
