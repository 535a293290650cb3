import os
from pathlib import Path

import pytest

from clauz3._declarations import permit
from clauz3._loading import load
from clauz3cli.main import main
from tests.harness.sources import STOPS_EARLY, TWO_COLUMNS_LAYER


@pytest.fixture
def clauz3(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (main(["layer", *arguments]), "".join(capsys.readouterr()))


@pytest.mark.parametrize("folder", [".", "tools/desk", "tools/desk/trusted"])
def test_a_new_layer_passes_its_check_and_runs(clauz3, folder):
    assert clauz3("new", "desk")[0] == 0
    code, printed = clauz3("check", folder)
    assert code == 0 and "Posts at most … notes." in printed and "2 of 2 cases" in printed

    tool = load(["."]).tools["desk.post_to_desk"]
    with permit.granted("rcp_1", 2):
        tool.perform({"channel": "general", "text": "Hi"})
    log = Path(os.environ["CLAUZ3_DATA"], "desk.log")
    assert log.read_text().endswith("rcp_1-2 general 'Hi'\n")


@pytest.mark.parametrize(
    ("file", "old", "new", "code", "told"),
    [
        ("trusted/contracts.py", " in channels", " != ''", 1, "channel_fail.py: proved"),
        ("trusted/contracts.py", "post.channel", "post.chanel", 1, "unknown field `chanel`"),
        (
            "cases/other_channel_fail.py",
            "effects import",
            "efects import",
            1,
            "channel_fail.py: unsupported",
        ),
        ("trusted/effects.py", "text: str", "text: bytes", 2, "effects.py, line 21: post_to_desk"),
        ("trusted/policy.py", "post_to", "pots_to", 2, "policy.py, line 5: no loaded effect"),
        ("clauz3.yaml", "title: ", "title: : ", 2, "clauz3.yaml, line 3: "),
    ],
)
def test_the_check_can_fail(clauz3, file, old, new, code, told):
    clauz3("new", "desk")
    path = Path("tools/desk", file)
    path.write_text(path.read_text().replace(old, new))
    result = clauz3("check", "tools/desk")
    assert result[0] == code and told in result[1]


def test_two_columns_of_one_row_get_a_warning_and_still_pass(clauz3):
    Path("tools/support/trusted").mkdir(parents=True)
    Path("tools/support/trusted/layer.py").write_text(TWO_COLUMNS_LAYER)
    code, printed = clauz3("check", "tools/support")
    assert code == 0 and "Warning: It compares with Order.customer and Order.id." in printed


def test_new_overwrites_nothing_and_wants_a_name_that_can_be_imported(clauz3):
    clauz3("new", "desk")
    assert clauz3("new", "desk") == (2, "clauz3: Cannot write tools/desk: File exists.\n")
    assert [clauz3("new", name)[0] for name in ("help-desk", "../up", "class")] == [2, 2, 2]


@pytest.mark.parametrize(("name", "code"), [("parses_pass.py", 0), ("parses_fail.py", 1)])
def test_a_bounded_case_counts_as_accepted(clauz3, name, code):
    clauz3("new", "desk")
    Path("tools/desk/cases", name).write_text(STOPS_EARLY)
    result = clauz3("check", "tools/desk")
    assert result[0] == code and f"{name}: bounded" in result[1]
