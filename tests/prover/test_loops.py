"""Each loop is proved as written, and is not once a small edit makes it wrong."""

import pytest

from tests.prover.programs import program, proof_of

CASES = {
    "select, then pay": (
        "bank.max_spend(1000)",
        """
        chosen, total = [], 0
        for i in sorted(list_invoices("open"), key=lambda i: i.amount):
            if i.amount > 0 and total + i.amount <= 1000:
                chosen.append(i)
                total += i.amount
        for i in chosen:
            pay("main", i.payee, i.amount)
        """,
        ("total += i.amount", "total = i.amount"),
    ),
    "pop from a queue": (
        "bank.max_spend(1000)",
        """
        queue, left = [i for i in list_invoices("open") if i.amount > 0], 1000
        while queue and left > 0:
            i = queue.pop(0)
            pay("main", i.payee, part := min(i.amount, left))
            left -= part
        """,
        ("i.amount > 0", "i.amount >= 0"),
    ),
    "while with an index": (
        "crm.closes_at_most(10)",
        """
        tickets, at = open_tickets("new"), 0
        while at < len(tickets) and at < 10:
            close_ticket(tickets[at].id, "done")
            at += 1
        """,
        ("at < 10", "at <= 10"),
    ),
    "check all, then act": (
        "bank.max_payment(100)",
        """
        invoices = list_invoices("open")
        if all(0 < i.amount <= 100 for i in invoices):
            for i in invoices:
                pay("main", i.payee, i.amount)
        """,
        ("all(", "any("),
    ),
    "no bad ones, then act": (
        "bank.max_payment(100)",
        """
        invoices = list_invoices("open")
        if not [i for i in invoices if not 0 < i.amount <= 100]:
            for i in invoices:
                pay("main", i.payee, i.amount)
        """,
        ("for i in invoices if", "for i in invoices[1:] if"),
    ),
    "keep the best": (
        "bank.max_spend(100)",
        """
        best = None
        for i in list_invoices("open"):
            if 0 < i.amount <= 100 and (best is None or i.number > best.number):
                best = i
        if best:
            pay("main", best.payee, best.amount)
        """,
        ("100 and (best", "100 or (best"),
    ),
    "build text without a word": (
        'email.never_mentions("secret")',
        """
        body = "Notes: "
        for line in read_file("notes").splitlines():
            if "secret" not in line.lower():
                body += line + ";"
        send_email("a@example.com", body)
        """,
        (' + ";"', ""),
    ),
    "build text up to a length": (
        "email.content_length_at_most(500)",
        """
        body = ""
        for t in open_tickets("new"):
            line = f"#{t.id} {t.subject}"
            if len(body) + len(line) > 500:
                break
            body += line
        send_email("a@example.com", body)
        """,
        ("body += line", 'body += line + ";"'),
    ),
    "join a few short items": (
        "email.content_length_at_most(409)",
        'send_email("a@example.com", ";".join(name[:40] for name in list_dir("a")[:10]))',
        ('";"', '"; "'),
    ),
    "group rows in lists": (
        'email.addresses_from(Customer, "email")',
        """
        groups = defaultdict(list)
        for c in list_customers("all"):
            if "@" in c.email:
                groups[c.plan].append(c)
        for plan, members in groups.items():
            for c in members[:3]:
                send_email(c.email, plan)
        """,
        (
            "groups[c.plan].append(c)",
            "groups[c.plan].append(c)\n            else: groups[''] += [c]",
        ),
    ),
    "one row for each key": (
        "crm.closes_each_once()",
        """
        for t in {t.id: t for t in open_tickets("new")}.values():
            close_ticket(t.id, "done")
        """,
        ("{t.id:", "{t.subject:"),
    ),
    "totals stay positive": (
        "bank.unique_payees()",
        """
        totals = defaultdict(int)
        for i in list_invoices("open"):
            if i.amount > 0:
                totals[i.payee] += i.amount
        for payee, total in totals.items():
            pay("main", payee, total)
        """,
        ("+= i.amount", "+= i.amount - totals[i.payee] * 2"),
    ),
    "dicts as rows": (
        "bank.max_payment(50)",
        """
        plan = [{"amount": min(i.amount, 50)} for i in list_invoices("open") if i.amount > 0]
        for step in plan:
            pay("main", "bank", step["amount"])
        """,
        ("for step in plan:", "for step in plan:\n            plan[0]['amount'] = 51"),
    ),
    "instalments": (
        "bank.max_spend(1000)",
        """
        left = min(balance("main"), 1000)
        while left > 0:
            pay("main", "bank", min(left, 300))
            left -= 300
        """,
        ("left -= 300", "left -= 299"),
    ),
    "one budget over nested loops": (
        "bank.max_spend(100)",
        """
        left = 100
        for c in list_customers("all"):
            for t in open_tickets(c.plan):
                if left >= 10:
                    pay("main", c.name, 10)
                    left -= 10
        """,
        ("left >= 10", "left >= 0"),
    ),
    "the first few go elsewhere": (
        'crm.assigns_at_most("senior", 3)',
        """
        for n, t in enumerate(open_tickets("new"), 1):
            assign_ticket(t.id, "senior" if n <= 3 else "rest")
        """,
        (", 1)", ")"),
    ),
    "a difference of sets": (
        "email.unique_recipients()",
        """
        old, new = ({c.email for c in list_customers(s)} for s in ("old", "new"))
        for address in sorted(new - old):
            if "@" in address:
                send_email(address, "Welcome")
        """,
        ("sorted(new - old)", "[*new, *old]"),
    ),
    "undo in reverse": (
        "home.all_locked_at_end()",
        """
        doors = list_doors()
        for door in doors:
            unlock_door(door)
        for door in reversed(doors):
            lock_door(door)
        """,
        ("reversed(doors)", "reversed(doors[1:])"),
    ),
    "a generator, cut short": (
        "email.at_most(5)",
        """
        def reachable():
            for c in list_customers("all"):
                if "@" in c.email:
                    yield c.email
        for address in itertools.islice(reachable(), 5):
            send_email(address, "Hello")
        """,
        ("(), 5)", "(), 6)"),
    ),
    "match on words": (
        'home.only_unlock(["front", "back"])',
        """
        for line in read_file("orders").splitlines():
            match line.split():
                case ["open", "front" | "back" as door, *_]:
                    unlock_door(door)
        """,
        ('"front" | "back" as door', "door"),
    ),
}
each_case = pytest.mark.parametrize(("guarantee", "body", "edit"), CASES.values(), ids=CASES)


@each_case
def test_the_loop_is_proved(guarantee, body, edit):
    proof = proof_of(program(body, guarantee))
    assert proof.verdict == "proved", proof.diagnostics


@each_case
def test_the_edited_loop_is_not(guarantee, body, edit):
    assert edit[0] in body
    proof = proof_of(program(body.replace(*edit), guarantee), refute=False, seconds=3)
    assert proof.verdict == "unknown", proof.diagnostics


@pytest.mark.parametrize("amount", ["1000", "max(1, balance('card'))"])
def test_a_run_that_never_ends_does_not_keep_a_cap(amount):
    source = program(f"while True:\n    pay('main', 'x', {amount})", "bank.max_spend(5)")
    assert proof_of(source, refute=False).verdict == "unknown"
