import json
from datetime import UTC, datetime

import pytest

from clauz3cli.main import main
from records import audit, export, keys

KEY = keys.SigningKey.generate()


@pytest.fixture
def verify(tmp_path, capsys):
    events, head = [], audit.GENESIS
    for number in range(3):
        now = datetime.now(UTC)
        events.append(
            audit.next_event(head, at=now, kind="k", actor="a", subject="s", content=number)
        )
        head = events[-1].head

    def run(alter=list, jwks=None):
        log, key_file = tmp_path / "audit.jsonl", tmp_path / "keys.json"
        log.write_text("".join(alter(list(export.export(events, KEY)))))
        key_file.write_text(jwks or json.dumps(keys.to_jwks(KEY.public_keys)))
        code = main(["audit", "verify", str(log), "--keys", str(key_file)])
        return code, "".join(capsys.readouterr())

    return run


def test_a_whole_export_passes(verify):
    code, printed = verify()
    assert (code, "is whole: 3 events" in printed) == (0, True)


@pytest.mark.parametrize(
    ("alter", "line"),
    [
        pytest.param(lambda lines: [lines[0].replace('"a"', '"b"'), *lines[1:]], 1, id="edit"),
        pytest.param(lambda lines: [lines[0], lines[2], lines[1], lines[3]], 2, id="swap"),
        pytest.param(lambda lines: lines[:2], 3, id="cut"),
    ],
)
def test_the_first_bad_line_is_named(verify, alter, line):
    code, printed = verify(alter)
    assert (code, f"is not whole: line {line}:" in printed) == (1, True)


def test_keys_that_are_not_keys_are_an_error(verify):
    assert verify(jwks="<html>")[0] == 2
