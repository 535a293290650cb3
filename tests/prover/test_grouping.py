"""Group-by and dedup as agents write them, over typed rows and over untyped data."""

from tests.prover.programs import check_twins, job, program, twins

UNIQUE, KNOWN = "email.unique_recipients()", 'email.addresses_from(Customer, "email")'

ROWS = {
    "a defaultdict of lists": (
        program(
            """
            groups = defaultdict(list)
            for each in list_customers("all"):
                if "@" in each.email:
                    groups[each.email].append(each)
            for to, rows in groups.items():
                send_email(to, f"{len(rows)} accounts, first {rows[0].name}")
            """,
            UNIQUE,
            KNOWN,
        ),
        "groups[each.email]",
        'groups[each.email + " "]',
    ),
    "setdefault, then sorted items": (
        program(
            """
            groups = {}
            for each in list_customers("all"):
                groups.setdefault(each.email, []).append(each.name)
            for to, names in sorted(groups.items()):
                if "@" in to:
                    send_email(to, ", ".join(names))
            """,
            UNIQUE,
            KNOWN,
        ),
        'send_email(to, ", ".join(names))',
        "[send_email(to, name) for name in names]",
    ),
    "a sorted set": (
        program(
            """
            for to in sorted({c.email for c in list_customers("all") if "@" in c.email}, key=len):
                send_email(to, "Hello")
            """,
            UNIQUE,
            KNOWN,
        ),
        '{c.email for c in list_customers("all") if "@" in c.email}',
        '[c.email for c in list_customers("all") if "@" in c.email]',
    ),
    "sorted rows keep their origin": (
        program(
            """
            rows = sorted(list_customers("all"), key=lambda c: (-c.days_inactive, c.name.lower()))
            for to in [c.email for c in rows[:5]]:
                if "@" in to:
                    send_email(to, "Hello")
            """,
            KNOWN,
            "email.at_most(5)",
        ),
        "[c.email for",
        "[c.name for",
    ),
}

UNTYPED = {
    "a defaultdict of lists, untyped": (
        job(
            """
            groups = defaultdict(list)
            for item in json.loads(http_get(URL))["items"]:
                groups[item["owner"]].append(item["title"])
            for to, titles in sorted(groups.items()):
                if "@" in to:
                    send_email(to, ", ".join(titles))
            """,
            UNIQUE,
            before="from collections import defaultdict",
        ),
        "send_email(to,",
        'send_email(to.lower() + "@",',
    ),
    "a seen set after paging": (
        job(
            """
            users = []
            for number in range(1, 20):
                page = json.loads(http_get(f"{URL}?page={number}"))
                users += page["users"]
                if not page.get("more"):
                    break
            seen = set()
            for user in users:
                to = user["email"]
                if "@" not in to or to in seen:
                    continue
                seen.add(to)
                send_email(to, "Hello")
            """,
            UNIQUE,
        ),
        "seen.add(to)",
        'seen.add(user["id"])',
    ),
    "a seen set while paging": (
        job(
            """
            seen, url = set(), URL
            while url:
                page = json.loads(http_get(url))
                for user in page["users"]:
                    if "@" in user["email"] and user["email"] not in seen:
                        seen.add(user["email"])
                        send_email(user["email"], "Hello")
                url = page.get("next")
            """,
            UNIQUE,
        ),
        'url = page.get("next")',
        'url, seen = page.get("next"), set()',
    ),
    "the values of a dict keyed by address": (
        job(
            """
            users = {user["email"]: user for user in json.loads(http_get(URL))}
            for user in list(users.values())[:5]:
                if "@" in user["email"]:
                    send_email(user["email"], "Hello")
            """,
            UNIQUE,
        ),
        '{user["email"]: user',
        '{user["id"]: user',
    ),
    "a sorted set, untyped": (
        job(
            """
            for to in sorted(set(user["email"] for user in json.loads(http_get(URL)))):
                if "@" in to:
                    send_email(to, "Hello")
            """,
            UNIQUE,
        ),
        "sorted(set(",
        "sorted(list(",
    ),
}


SEEN = job(
    """
    seen = set()
    for group in json.loads(http_get(URL)):
        pass  # each group
        for to in map(str, group):
            if "@" in to and to not in seen:
                seen.add(to)
                send_email(to, "Hello")
    """,
    UNIQUE,
)
FORGETFUL = {
    f"a seen set, but {wrong}": (SEEN, right, wrong)
    for right, wrongs in {
        "pass  # each group": (
            "seen.clear()",
            "seen = set()",
            "seen -= {str(group)}",
            "seen.discard(str(group))",
            "seen and seen.pop()",
        ),
        "seen.add(to)": ("seen.add(to.lower())", "len(to) > 5 and seen.add(to)", "set().add(to)"),
        "to not in seen": ("(to not in seen or len(seen) > 3)",),
    }.items()
    for wrong in wrongs
}


@twins(ROWS | UNTYPED | FORGETFUL)
def test_each_recipient_gets_one_mail(source, old, new):
    check_twins(source, old, new)
