import re

import pytest

from approvals.web.characters import visible


def marked(kind, text):
    return re.findall(f'<mark class="{kind}" title="(U\\+\\w+)', visible(text))


@pytest.mark.parametrize(
    "code",
    [
        0,
        0x0D,
        0x1B,
        0x7F,
        0xA0,
        0xAD,
        0x200B,
        0x2028,
        0x202E,
        0x2066,
        0x3164,
        0xD800,
        0xFE0F,
        0xE0041,
    ],
    ids=hex,
)
def test_what_draws_nothing_is_spelt_out(code):
    text = f"a{chr(code)}b"
    assert marked("unseen", text) == [f"U+{code:04X}"]
    assert chr(code) not in visible(text)


def test_a_pile_of_marks_cannot_cover_other_lines():
    assert len(marked("unseen", "a" + "\u0301" * 10)) == 7


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("jie@ex\u0430mple.com", ["U+0430"]),
        ("\uff57ithdraw", ["U+FF57"]),
        ("p\u03bfst", ["U+03BF"]),
        ("jie@exämple.com", ["U+00E4"]),
        ("https://b\u0131ll.example/März", ["U+0131"]),
        ("b\u0251nk.example", ["U+0251"]),
        ("bank.example\u30ce.evil.example", ["U+30CE"]),
    ],
)
def test_look_alike_letters_are_flagged(text, found):
    assert marked("lookalike", text) == found


@pytest.mark.parametrize(
    "text",
    [
        "Zoë's café",
        "Привет, Jie",
        "你好",
        "שלום",
        "März.csv",
        "詳細はa@example.comへ",
        "a\n\tb  c",
        "x" * 9000,
    ],
)
def test_honest_text_is_left_whole(text):
    assert visible(text) == text.replace("'", "&#x27;")
