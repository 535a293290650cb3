import os
import stat

import pytest

from clauz3 import ToolError
from clauz3._declarations.run_warnings import collecting_warnings
from clauz3._loading import LayerError, load


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    for folder in "root/docs", "root-old":
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "root/docs/a.txt").write_text("A")
    (tmp_path / "root-old/secret").write_text("secret")
    monkeypatch.setenv("CLAUZ3_FILES_ROOT", str(tmp_path / "root"))
    return tmp_path / "root"


def each_use(path):
    return [
        ("files.read_file", path),
        ("files.delete_file", path),
        ("files.copy_file", path, "copy"),
        ("files.copy_file", "docs/a.txt", path),
        ("files.write_file", path, "changed"),
    ]


def test_a_file_has_one_spelling_even_if_its_name_is_not_utf8(perform, root):
    (root / "é").write_text("kept")
    (root / os.fsdecode(b"\xe9")).write_text("latin")
    with pytest.raises(ToolError, match="another spelling"):
        perform("files.write_file", "\udcc3\udca9", "changed")
    names = perform("files.list_files", ".")
    assert [perform("files.read_file", name) for name in names] == ["kept", "latin"]


def test_the_five_tools(perform, root):
    perform("files.write_file", "new/deep/b ü.txt", "B\r\n")
    perform("files.copy_file", "new/deep/b ü.txt", "docs/b.txt")
    perform("files.delete_file", "docs/a.txt")
    assert perform("files.read_file", "docs/b.txt") == "B\r\n"
    listed = [perform("files.list_files", each) for each in (".", "docs", "new/deep")]
    assert listed == [[], ["b.txt"], ["b ü.txt"]]


@pytest.mark.parametrize(
    "path",
    [
        *("../root-old/secret", "docs/../../root-old/secret", "{outside}/secret"),
        *("docs//a.txt", "./docs/a.txt", "docs/a.txt/", "", "docs/a.txt\0", "docs"),
        "docs/\udcc3\udca9",
        *("to-file", "to-folder/secret", "to-docs/a.txt", "to-nothing", "pipe"),
    ],
)
def test_only_a_plain_path_to_a_plain_file_is_used(perform, root, path):
    outside = root.with_name("root-old")
    (root / "to-file").symlink_to(outside / "secret")
    (root / "to-folder").symlink_to(outside)
    (root / "to-docs").symlink_to(root / "docs")
    (root / "to-nothing").symlink_to(outside / "new")
    os.mkfifo(root / "pipe")
    before = sorted(root.parent.rglob("*"))
    for use in each_use(path.format(outside=outside)):
        with pytest.raises(ToolError):
            perform(*use)
    with pytest.raises(ToolError):
        perform("files.list_files", "to-folder")
    assert sorted(root.parent.rglob("*")) == before
    assert ((outside / "secret").read_text(), (root / "docs/a.txt").read_text()) == ("secret", "A")
    assert perform("files.list_files", ".") == []


@pytest.mark.parametrize("use", [*each_use("docs/none")[:3], ("files.list_files", "none")])
def test_a_name_that_does_not_exist_raises(perform, use):
    with pytest.raises(ToolError, match="none"):
        perform(*use)


def test_a_change_that_the_disk_does_not_confirm_is_no_tool_error(perform, root, monkeypatch):
    def fail(descriptor):
        raise OSError("input/output error")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(ToolError):
        perform("files.write_file", "docs/a.txt", "changed")
    assert (root / "docs/a.txt").read_text() == "A"
    with pytest.raises(Exception, match="the change was made") as raised:
        perform("files.delete_file", "docs/a.txt")
    assert raised.type is not ToolError


def test_a_copy_replaces_nothing(perform, root):
    (root / "old").write_text("old")
    with pytest.raises(ToolError):
        perform("files.copy_file", "docs/a.txt", "old")
    assert ((root / "old").read_text(), len([*root.iterdir()])) == ("old", 2)


def test_a_private_file_stays_private_and_a_hard_link_is_not_written_through(perform, root):
    secret = root.with_name("root-old") / "secret"
    secret.chmod(0o600)
    os.link(secret, root / "linked")
    perform("files.copy_file", "linked", "copy")
    perform("files.write_file", "linked", "changed")
    assert {stat.S_IMODE((root / name).stat().st_mode) for name in ("copy", "linked")} == {0o600}
    assert secret.read_text() == "secret"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"\xc3\xa9\n\xe9.", "not UTF-8 text, on line 2"), (2**21, "larger than")],
)
def test_what_cannot_be_read_can_still_be_copied(perform, root, content, cause):
    (root / "odd").write_bytes(bytes(content))
    with pytest.raises(ToolError, match=cause):
        perform("files.read_file", "odd")
    perform("files.copy_file", "odd", "copy")
    assert (root / "copy").read_bytes() == bytes(content)


@pytest.mark.parametrize(("setting", "cause"), [("here", "absolute"), ("{}", "service's keys")])
def test_a_bad_root_fails_at_start_up(monkeypatch, data, setting, cause):
    monkeypatch.setenv("CLAUZ3_FILES_ROOT", setting.format(data.parent))
    with pytest.raises(LayerError, match=rf"effects.py, line \d+: .*{cause}"):
        load()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_file_is_read_as_it_was_saved_and_a_guess_is_told(perform, root, encoding):
    text = "email,name\r\nzoe@example.com,Zoë €\r\n"
    (root / "a.csv").write_bytes(text.encode(encoding))
    with collecting_warnings() as warnings:
        assert perform("files.read_file", "a.csv") == text
    told = ["'a.csv' is not UTF-8, so it was read as Windows-1252."]
    assert list(warnings.values()) == (told if encoding == "cp1252" else [])


@pytest.mark.parametrize("text", ["", "é", "BMW é", "+AGE-", "\x1b[1m\1", "# coding: cp1252\né"])
def test_what_a_program_writes_is_read_back(perform, root, text):
    perform("files.write_file", "a", text)
    assert perform("files.read_file", "a") == text


def test_the_byte_order_of_utf16_is_never_guessed(perform, root):
    (root / "a").write_bytes('{"a": 1, "b": [1,2,3]}'.encode("utf-16-le"))
    with pytest.raises(ToolError, match="no byte order mark"):
        perform("files.read_file", "a")
