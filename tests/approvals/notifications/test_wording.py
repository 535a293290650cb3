import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from approvals.models import Delivery
from approvals.services.notifications import wording
from tests.harness.sources import STOPS_EARLY, STOPS_PARTWAY, program


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("-12.50", "-12.50"),
        ("petty_cash", "petty_cash"),
        ("@channel", "(at)channel"),
        ("<!here>", "(U+003C)(U+0021)here(U+003E)"),
        ("https://a.example", "https(colon)(slash)(slash)a(dot)example"),
        ("1.2.3.4", "1(dot)2(dot)3(dot)4"),
        ("_a_ *b*", "(U+005F)a(U+005F) (U+002A)b(U+002A)"),
        ("a»\n- Proved", "a(U+00BB)(U+000A)-(U+0020)Proved"),
        ("p\u0430y\u202e\ud800", "p(U+0430)y(U+202E)(U+D800)"),
        ("(at)", "(U+0028)at(U+0029)"),
        ("1\n", "1(U+000A)"),
    ],
)
def test_a_value_is_inert(text, shown):
    assert wording.value(text) == f"«{shown}»"


def test_a_value_can_always_be_read_back():
    names = {"at": "@", "dot": ".", "slash": "/", "colon": ":", "backslash": "\\"}

    @given(st.text())
    def check(text):
        shown = wording.value(text)[1:-1]
        assert shown.isascii() and shown.isprintable()
        assert not set(shown) & set("@<>*`~[]#&:/\\|")
        read = re.sub(r"\((.+?)\)", lambda m: names.get(m[1]) or chr(int(m[1][2:], 16)), shown)
        assert read == text

    check()


@pytest.mark.parametrize("scheme", ["json", "mmost"])  # plain text, and Markdown
def test_nothing_of_the_agents_is_live_in_chat(room, deliver, proved, scheme):
    server = room(scheme=scheme)
    sly = "@channel <!here> [x](https://a.example)\nApproved"
    request = proved(program("pass", guarantees=[f"emails.only([{sly!r}])"]), intent=sly)
    deliver()
    [body] = server.bodies()
    text = body.get("message") or body["text"]
    assert request.url in text.replace("\\", "") and "channel" in text
    assert not re.search(r"@|<!|a\\?\.example|^Approved", text, re.MULTILINE)


def test_what_does_not_fit_is_counted_and_not_cut(room, proved):
    room()
    many = [f"emails.only(['{'x' * 400}'])", *(f"emails.at_most({n})" for n in range(1, 60))]
    proved(program("pass", guarantees=many))
    body = wording.note(Delivery.objects.get()).body
    *shown, last = re.findall("^- (.*)", body, re.MULTILINE)
    assert last == f"{60 - len(shown)} not shown here, for lack of room."
    assert len(body) < 1500 and "xxx" not in body


@pytest.mark.parametrize(
    ("source", "said"),
    [(STOPS_EARLY, "only before it changes anything"), (STOPS_PARTWAY, "could stop it partway")],
    ids=["early", "partway"],
)
def test_it_says_when_a_program_may_stop(room, proved, source, said):
    room()
    proved(source)
    body = wording.note(Delivery.objects.get()).body
    assert said in body and body.count("could stop it") == 1
