import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from approvals.governance.lists import editing
from approvals.models import NamedList

NEW = "/lists/new/"
PHONEBOOK = ("email.only", {"$list": "phonebook"})


@pytest.fixture
def desk(acting_as, admin):
    return acting_as(admin)


def upload(data):
    return SimpleUploadedFile("book.csv", data)


def again(desk, page, **changes):
    """Send the form back as it is shown."""
    shown = {each.name: each.value() for each in page.context["form"] if each.name != "file"}
    fields = {name: value for name, value in (shown | changes).items() if value is not None}
    return desk.post(page.request["PATH_INFO"], fields)


def save(desk, page, **changes):
    return again(desk, page, save=page.context["preview"].digest, **changes)


def test_a_file_is_previewed_and_then_saved(desk):
    file = upload("Name;Mail\r\nZoë;zoë@example.com\r\nJie;jie@example.com\r\n".encode("cp1252"))
    page = desk.post(NEW, {"name": "phonebook", "file": file})
    assert "There are 2 columns" in page.text and "Windows-1252" in page.text
    assert "Line 1 is taken as a title or header" in page.text
    assert "Save list" not in page.text
    page = again(desk, page, column=2)
    assert "2 added" in page.text and not NamedList.objects.exists()
    assert save(desk, page).status_code == 302
    assert NamedList.objects.get().entries == ["zoë@example.com", "jie@example.com"]


def test_only_what_was_previewed_is_saved(desk):
    page = save(desk, desk.post(NEW, {"name": "payees", "text": "rent"}), text="rent\ncasino")
    assert "Not saved yet" in page.text and not NamedList.objects.exists()


def test_the_preview_compares_with_the_saved_version(desk, named_list):
    page = again(desk, desk.get(named_list("a", "b").get_absolute_url()), text="b\nc\nc")
    assert (page.context["preview"].added, page.context["preview"].removed) == (["c"], ["a"])
    assert "Line 3 repeats line 2" in page.text
    save(desk, again(desk, page, keep="on"))
    assert NamedList.objects.get().entries == ["a", "b", "c"]


@pytest.mark.parametrize("entries", [("email", "a@b.c"), ("Ng, Jie", "Roy, Sam"), ('"a"', "b")])
def test_saving_an_untouched_list_changes_nothing(desk, named_list, entries):
    page = again(desk, desk.get(named_list(*entries).get_absolute_url()))
    assert save(desk, page).status_code == 302
    assert NamedList.objects.get().version == 1


def test_a_refusal_keeps_what_was_given(desk, named_list):
    page = desk.post(NEW, {"name": "payees", "text": "rent", "file": upload(b"PK\x03\x04")})
    assert page.status_code == 400 and ".xlsx" in page.text and "\nrent</textarea>" in page.text
    page = desk.post(NEW, {"file": upload(b"card")})
    assert page.status_code == 400 and "\ncard</textarea>" in page.text

    page = again(desk, desk.get(named_list("a").get_absolute_url()), text="mine")
    named_list("theirs")
    page = save(desk, page)
    assert "meanwhile" in page.text and "\nmine</textarea>" in page.text
    assert NamedList.objects.get().entries == ["theirs"]


def test_entries_stay_text(desk, named_list):
    url = named_list("<b>x</b>", "a\u202eb").get_absolute_url()
    for page in desk.get(url), again(desk, desk.get(url), text=""):
        assert "<b>x" not in page.text and ">U+202E</mark>" in page.text


def test_the_longest_list(desk):
    text = "\r\n".join(f"p{n}@example.com" for n in range(editing.MOST_ENTRIES - 1))
    page = desk.post(NEW, {"name": "all", "text": text, "file": upload(text.encode())})
    assert "limit is 50,000" in again(desk, page, text=f"{text}\na@b\nc@d").text
    assert save(desk, page).status_code == 302
    assert "49,999 entries" in desk.get("/lists/").text


def test_a_list_in_use_is_listed_and_cannot_be_deleted(desk, named_list, rule):
    url = named_list("jie@example.com").get_absolute_url()
    assert rule(PHONEBOOK).get_absolute_url() in desk.get("/lists/").text
    page = desk.post(f"{url}status/", {"to": "deleted", "version": 1}, follow=True)
    assert "cannot be deleted" in page.text and NamedList.objects.exists()


def test_a_change_that_would_break_a_rule_is_refused(desk, named_list, rule, shop):
    url = named_list("1", name="tills").get_absolute_url()
    rule(("shop.only_tills", {"$list": "tills"}), tools=["shop.refund"], name="refunds")
    page = again(desk, desk.get(url), text="1\ntwo")
    assert "would break the rule &quot;refunds&quot;" in page.text and "Save list" not in page.text
    assert save(desk, page).status_code == 400
    assert save(desk, again(desk, page, text="1\n2")).status_code == 302
    assert NamedList.objects.get().version == 2


def test_an_auditor_only_looks(acting_as, auditor, named_list):
    desk, url = acting_as(auditor), named_list("jie@example.com").get_absolute_url()
    assert "jie@example.com" in desk.get(url).text and "<textarea" not in desk.get(url).text
    assert desk.post(url, {"text": "x"}).status_code == 403


def test_the_admin_site_has_the_same_editor(desk):
    page = desk.post("/admin/approvals/namedlist/add/", {"name": "payees", "text": "rent"})
    assert save(desk, page)["Location"] == "/admin/approvals/namedlist/"


def test_a_lost_session_keeps_the_entries(acting_as, admin):
    desk = acting_as(None)
    sign_in = desk.post(NEW, {"name": "payees", "text": "rent\n<water>"})["Location"]
    page = desk.post(sign_in, {"username": "adam", "password": "secret"}, follow=True)
    assert "readonly>rent\n&lt;water&gt;</textarea>" in page.text


def test_an_export_of_contacts_gives_the_addresses_of_several_columns(desk):
    contacts = (
        "First Name,Notes,Labels,E-mail 1 - Label,E-mail 1 - Value,E-mail 2 - Value,Phone\r\n"
        'Jie,"Two,\nlines",All ::: Team,* Work,a@example.com ::: b@example.com,,\r\n'
        "Sam,,All,* Work,c@example.com,d@example.com,\r\n"
        "Kim,,All,,,,+1 555 0199\r\n"
    )
    page = desk.post(NEW, {"name": "phonebook", "file": upload(contacts.encode())})
    assert '<option value="-1">Those with addresses: 5, 6<' in page.text
    save(desk, again(desk, page, column=-1))
    assert NamedList.objects.get().entries == [f"{each}@example.com" for each in "abcd"]


@pytest.mark.parametrize(
    ("pasted", "column", "added"),
    [
        ("Name\tEmail\nKim\tk@x\nSam\ts@x", 2, ["k@x", "s@x"]),
        ("Ek, Kim <k@x>; Roy, Sam <s@x>", None, ["k@x", "s@x"]),
        ("account", None, ["account"]),
    ],
)
def test_what_is_pasted_under_saved_entries_is_read_and_they_are_not(
    desk, named_list, pasted, column, added
):
    saved = ["a@x", "Ng, Jie", "Old <old@x>"]
    page = desk.get(named_list(*saved).get_absolute_url())
    save(desk, again(desk, page, text="\n".join([*saved, pasted]), column=column))
    assert NamedList.objects.get().entries == saved + added
