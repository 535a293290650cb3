"""Corners where CPython does not do the obvious thing. Each program here really goes wrong."""

import pytest

from runner.sandbox import execute
from tests.prover.programs import catalogue, program, proof_of

HUGE = 10**30
GIVES_INT = "seen = []\ndef types(n):\n    seen.append(n)\n    yield int\n"


def caught(statement, error):
    return f"try:\n    {statement}\nexcept {error}:\n    pass\nelse:\n    assert False"


WRONG = {
    "a key put back during a loop": program('d = {"a": 1}\nfor k in d:\n    d[k] = d.pop(k)'),
    "a key put back by an inner loop": program(
        """
        d = {"a": 1}
        for k in d:
            for _ in range(min(balance("a"), 1)):
                d["a"] = d.pop("a")
        """
    ),
    "a failed sort keeps the items": program(
        "xs = [1, 2]\n" + caught("xs.sort(key=lambda x: x // 0)", "Exception") + "\nassert not xs"
    ),
    "a sort key that undoes its change": program(
        "xs = [2, 1]\nxs.sort(key=lambda x: xs.append(x) or xs.pop())"
    ),
    "a huge reverse": program('sorted([1, 2], reverse=balance("a"))'),
    "counting None": program(caught("Counter(None)", "TypeError")),
    "counting None in": program(caught("Counter().update(None)", "TypeError")),
    "a bad setting that goes unnoticed": program(
        caught('json.dumps("a", indent=1.5)', "TypeError")
    ),
    "islice checks its count first": program(caught("itertools.islice(None, -1)", "TypeError")),
    "a width in other digits": program('"%\\u0663d" % 1'),
    "a range whose direction depends on a branch": program(
        'r = range(0, 4, 2) if balance("a") > 0 else range(4, 0, -2)\nassert 0 not in r'
    ),
    "flags given twice": program('re.match("a", "a", 0, flags=0)'),
    "a slice filled from what changes the list": program(
        "xs = [1]\nxs[:] = (x for x in [1] if not xs.append(2))\nassert len(xs) == 1"
    ),
    "a function that becomes print among its arguments": program(
        """
        def check(*rest):
            assert not rest
        check(*range(min(balance("a"), 1)), check := print)
        """
    ),
    "a bracketed annotation binds nothing": program(
        """
        x = 1
        def middle():
            (x): int
            def inner():
                nonlocal x
                x = 2
            inner()
        middle()
        assert x == 1
        """
    ),
    "a quoted annotation assigns nothing": program(
        "assert X == 2", before="X = 1", parameters='n: "(int, (X := 2))[0]" = 0'
    ),
    "a quoted annotation adds no key": program(
        "assert D", before="D = defaultdict(lambda: int)", parameters='n: "D[1]" = 0'
    ),
    "a quoted annotation runs no generator": program(
        "assert seen", before=GIVES_INT + "G = types(1)", parameters='n: "[*G][0]" = 0'
    ),
    "a quoted annotation cannot hang": program(
        "assert False",
        before="def hang():\n    while True:\n        pass\nD = defaultdict(hang)",
        parameters='n: "D[1]" = 0',
    ),
    "annotations are not read from left to right": program(
        "assert seen == [1, 2]",
        before=GIVES_INT + "A, B = types(1), types(2)\ndef f(a: [*A], /, b: [*B]): pass",
    ),
    **{
        f"too long to list: {form}": program(form.format('range(balance("a"))'))
        for form in (
            *("list({})", "sorted({})", "[*iter({})]", "tuple(reversed({}))"),
            *("[].extend({})", "[].extend(iter({}))", "print(*{})"),
        )
    },
}


@pytest.mark.parametrize("source", WRONG.values(), ids=WRONG)
def test_what_raises_on_cpython_is_not_proved(source):
    assert execute(source, {}, catalogue(), lambda attempt: HUGE).kind == "raised"
    assert proof_of(source, {}, refute=False).verdict != "proved"


@pytest.mark.parametrize(
    "body",
    [
        'd = {"a": 1, "b": 2}\nfor k in list(d):\n    d[k] = d.pop(k)',
        'd = {"a": 1}\nfor k in d:\n    if balance(k) > 0:\n        del d[k]\n        break',
        "xs = list_doors()\nxs.sort(key=len, reverse=True)",
        "xs = list_doors()\nxs[:] = (x for x in xs if x)",
        "assert not Counter(None)",
        "list(range(len(list_doors()) + 1))",
        'for _ in reversed(range(balance("a"))):\n    pass',
        'for _ in zip(range(balance("a")), list_doors()):\n    pass',
        "print(*list_doors())",
        "r = range(7, 0, -3)\nassert [n for n in range(-3, 11) if n in r] == [1, 4, 7]",
        "r = range(1, 7, 3)\nassert [n for n in range(-3, 11) if n in r] == [1, 4]",
    ],
)
def test_the_harmless_neighbours_are_proved(body):
    proof = proof_of(program(body))
    assert proof.verdict == "proved", proof.diagnostics


def test_an_unhashable_key_is_a_stop_even_if_it_is_then_printed():
    [stop] = proof_of(program("str(dict.fromkeys([[1]]))")).stops
    assert "a list cannot be a key" in stop["message"]


def test_an_input_whose_type_is_half_written_is_refused():
    proof = proof_of(program("pass", parameters="prices: dict[str]"))
    assert [each.code for each in proof.diagnostics] == ["bad-input"]


@pytest.mark.parametrize("view", ["keys", "values", "items"])
def test_a_loop_may_go_through_either_of_two_dicts(view):
    body = f"""
        prices = {{"a": 1}} if balance("a") > 0 else {{"b": 2, "c": 3}}
        for _ in prices.{view}():
            send_email("a@example.com", "Hello")
        """
    assert proof_of(program(body, "email.at_most(2)")).verdict == "proved"
    assert proof_of(program(body, "email.at_most(1)")).verdict == "refuted"
