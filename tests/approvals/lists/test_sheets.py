"""Files as people save them give the same list, or a message that names the cause."""

import io

import pytest

from approvals.governance import uploads
from approvals.governance.lists import sheets

BOOK = ["jie@example.com", "zoë@example.com", "sam@example.org"]
PLAIN = "\n".join(BOOK)
TABLE = 'name,email\nJie,{}\n"Zoë, Dr",{}\nSam,{}\n'.format(*BOOK)


def read(data, **choices):
    data = data.encode() if isinstance(data, str) else data
    return sheets.read(uploads.text_of(io.BytesIO(data), "CSV")[0], **choices)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_encodings_and_line_ends(encoding, end):
    assert read(TABLE.replace("\n", end).encode(encoding), column=2).entries == BOOK


@pytest.mark.parametrize(
    ("text", "heading"),
    [
        (PLAIN, []),
        (f"Email\n{PLAIN}", [1]),
        (f"Our phonebook, May\n\nCourriel\n{PLAIN}\n\n", [1, 3]),
        ("\n {}\xa0\n\n\t{} \n\u200b{}".format(*BOOK), []),
        ('"{}"\n"{}"\n"{}"'.format(*BOOK), []),
        ("{};;\n;;\n{};;\n{};;".format(*BOOK), []),
        (TABLE, [1]),
        (f"```csv\n{TABLE}```\n", [2]),
        (TABLE.partition("\n")[2], []),
        (TABLE.replace(",", ";"), [1]),
        (TABLE.replace(",", "\t"), [1]),
        (TABLE.replace(",", ", "), [1]),
        ("sep=;\n" + TABLE.replace(",", ";"), [2]),
        (f"Phonebook,\n,\n{TABLE}", [1, 3]),
        (f"Exported by,eve@example.com\n{TABLE}", [1, 2]),
    ],
)
def test_layouts(text, heading):
    sheet = read(text, column=2)
    assert (sheet.entries, sheet.doubts) == (BOOK, [])
    assert [row.line for row in sheet.heading] == heading


@pytest.mark.parametrize("text", ["\n", "email\n", "name,email\n"])
def test_a_header_alone_is_no_entry(text):
    assert read(text).entries == []


def test_words_above_codes_are_entries():
    accounts = ["checking", "savings", "card", "ACC-1001", "ACC-1002"]
    assert read("\n".join(accounts)).entries == accounts


def test_one_of_several_columns_is_never_guessed():
    sheet = read(TABLE)
    assert sheet.entries is None
    assert sheet.columns == {1: "name: Jie", 2: "email: jie@example.com"}
    assert read(TABLE, column=1).entries == ["Jie", "Zoë, Dr", "Sam"]
    assert read(", ".join(BOOK), column=sheets.EVERY_COLUMN).entries == BOOK


def test_the_admin_overrules_each_guess():
    assert read("Payee\nrent\ncard").entries == ["rent", "card"]
    assert read("Payee\nrent\ncard", start=1).entries == ["Payee", "rent", "card"]
    assert read("Konto\nrent\naccount\ncard").entries == ["Konto", "rent", "account", "card"]
    assert read("Payees,\npayee,note\nrent,flat", column=1).entries == ["rent"]
    assert read("Konto\nrent", start=2).entries == ["rent"]
    assert read("Ng, Jie\nRoy, Sam", separator="none").entries == ["Ng, Jie", "Roy, Sam"]


def test_what_is_skipped_is_reported():
    sheet = read("a,007\nb,\nc,007\nd,7", column=2)
    assert sheet.entries == ["007", "7"]
    assert sheet.skipped == [(2, "has nothing in this column"), (3, "repeats line 1")]


@pytest.mark.parametrize(
    ("last", "doubt"),
    [("Total", "not look like an email"), ("1.2E+11", "rounded"), ("a\u202e@b", "cannot be seen")],
)
def test_an_odd_entry_is_kept_and_pointed_out(last, doubt):
    sheet = read(f"{PLAIN}\n{last}")
    assert sheet.entries == [*BOOK, last]
    assert sheet.doubts[0].startswith("Line 4") and doubt in sheet.doubts[0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\x03\x04\x14\0", r"workbook \(.xlsx.*Save it as CSV"),
        (b"\xd0\xcf\x11\xe0\xa1", r"\.xls"),
        (b"\x89PNG\r\n\x1a\n", "a picture"),
        (b"a\n\x1b[32mb", "not plain text: line 2 .* U.001B"),
        ("zoë\n".encode() + "zoë\n".encode("cp1252"), "not UTF-8 text, on line 2, at byte 7"),
        (PLAIN.encode("utf-16")[:-1], "not UTF-16"),
        ('a,b\nc,"d\ne,f\n', "Line 2 .* quote that is not closed"),
        (TABLE.replace('"', ""), "Line 3 has 3 columns"),
        ('a,"b\nc"', "Line 1 .* line break"),
        ("sep=:\na:b", "separator ':'"),
        pytest.param("a\n" + "b" * 501, "Line 2 .* over 500", id="long entry"),
        pytest.param("a" * 1_000_001, "at most 1,000,000 bytes", id="large file"),
    ],
)
def test_a_refusal_names_the_cause(data, cause):
    with pytest.raises(uploads.Unreadable, match=cause):
        read(data, column=2)


@pytest.mark.parametrize(
    "text",
    [
        "Jie Ng <{}>\nZoë Roy <{}>\n{}\n",
        "Ng, Jie <{}>; Roy, Zoë <{}>; Ek, Sam <{}>\n",
        "Ng, Jie <{}>\nRoy, Zoë <{}>\nEk, Sam <{}>",
        '"Ng, Jie" <{}>, "Roy; Zoë" <{}>, <{}>,',
        "To: Jie <mailto:{}>; '{}'; {} (Sam)",
        "'old@example.com' <{}>; {} {}",
        "{}, {}, {}",
        "{} ::: {}\nmailto:{}",
        "Name;Mail\nJie;Jie <{}>\nZoë;{}, {}",
    ],
)
def test_recipients_become_bare_addresses_and_the_preview_says_so(text):
    sheet = read(text.format(*BOOK), column=2)
    assert sheet.entries == BOOK
    [note] = sheet.doubts
    assert "is read as" in note


@pytest.mark.parametrize(
    "entry", ["Ask jie@example.com first", "https://a@example.com/b c@d", "<b>x</b>", "Jie <a@b"]
)
def test_an_address_is_not_picked_out_of_other_text(entry):
    assert read(entry).entries == [entry]


def test_whole_lines_keep_their_names_with_a_warning():
    sheet = read("Jie <jie@example.com>", separator="none")
    assert sheet.entries == ["Jie <jie@example.com>"] and "no recipient" in sheet.doubts[0]


def test_a_file_that_starts_like_a_picture_is_still_utf8():
    assert read("BMW\nŠkoda").entries == ["BMW", "Škoda"]


def test_a_group_in_a_to_field_is_pointed_out():
    sheet = sheets.read('Ng, Jie <jie@example.com>; Sales Team; "O\'Brien, Pat" <pat@example.com>')
    assert sheet.entries == ["jie@example.com", "Sales Team", "pat@example.com"]
    assert any('"Sales Team", does not look like an email address' in each for each in sheet.doubts)
