"""The grammar of layers and of programs over them. `<name>` is any one of that part's forms.

In a layer's lambda, `<x>` and `<y>` are the two arguments of a call.
"""

import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from tests.soundness.grammar.templates import lines, paragraphs

HOLE = re.compile(r"<([a-z]+)>")
WORDS = ["a", "b", "a,b", "c,d", "", "A", "\ud83d", "\ude00", "\U0001f600", "\0"]

# For each type of a parameter. A constant is any value that the gate takes as that type.
KINDS = {
    "str": {
        "constant": lines(r"""
            'a' ; 'b' ; 'a,b' ; 'b,a' ; '' ; 'A' ; '\ud83d\ude00' ; '\U0001f600' ; '\ud83d'
            ('\ud83d' + '\ude00') ; '\0'
        """),
        "changed": lines("f'{<v>}' ; <v>.strip() ; (<v> + '') ; <v>[:] ; <v>.lower() ; str(<v>)"),
        "atom": lines("<x> ; <x> ; <y> ; len(<x>) ; <x>.lower() ; <x>[:1]"),
        "key": lines(
            "<shape> ; <shape> ; tuple(<x>.split(',')) ; set(<x>.split(',')) ; <x>.split(',')"
        ),
        "test": lines(r"""
            <x> != <constant> ; <constant> not in <x> ; len(<x>) != 1 ; len(<x>) <= 1
            <x>.isascii() ; '\U0001f600' not in <x> ; <x>.startswith('a') ; <x> in ('a', 'b')
        """),
        "amount": ["len(<x>)"],
        "given": ["a", "\ud83d\ude00"],
    },
    "float": {
        "constant": lines("1 ; 1.0 ; 1000 ; 0 ; -0.0 ; 0.1 ; 2**53 ; 2.5 ; 1e16"),
        "test": lines("""
            <number> ; <number> ; len(str(<x>)) <= 4 ; type(<x>) is float ; isinstance(<x>, int)
            '.' not in f'{<x>}' ; <x> + 1 > <x>
        """),
        "given": [1, 2.5],
    },
    "int": {
        "constant": lines("1 ; 0 ; 2 ; -1 ; 2**53 + 1 ; 10**400 ; -(10**1000)"),
        "test": lines("<number> ; <number> ; <x> % 2 == 0 ; <x> / 1 == <x> ; len(str(<x>)) < 3"),
        "given": [1, 10**400],
    },
    "Decimal": {
        "constant": lines(
            "1 ; Decimal('1.0') ; Decimal('1') ; Decimal('-0') ; 10**30 ; Decimal('2.50')"
        ),
        "test": lines("<number> ; <number> ; len(str(<x>)) <= 1 ; isinstance(<x>, int)"),
        "given": [1],
    },
    "list[str]": {
        "constant": lines("[] ; ['a'] ; ['a', 'b'] ; ['b', 'a'] ; ['a', 'a']"),
        "changed": lines("list(<v>) ; sorted(<v>) ; <v>[:1] ; (<v> + ['a'])"),
        "atom": lines("tuple(<x>) ; tuple(<y>) ; len(<x>) ; frozenset(<x>)"),
        "key": lines("<shape> ; <x> ; set(<x>) ; sorted(<x>) ; {each: 1 for each in <x>}"),
        "test": lines(
            "len(<x>) <= 1 ; 'a' in <x> ; 'b' not in <x> ; all(len(s) == 1 for s in <x>)"
        ),
        "amount": ["len(<x>)"],
        "given": [["a", "b"]],
    },
    "datetime": {
        "constant": lines("""
            datetime(2030, 1, 1) ; datetime(2030, 1, 1, fold=1)
            datetime(2030, 1, 1, tzinfo=timezone.utc)
            datetime(2030, 1, 1, 1, tzinfo=timezone(timedelta(hours=1), 'CET'))
        """),
        "changed": lines("(<v> + timedelta()) ; <v>.replace(tzinfo=None)"),
        "atom": lines("<x> ; <y> ; <x>.date() ; <x>.isoformat() ; repr(<x>)"),
        "test": lines(
            "<x>.hour == 0 ; <x>.tzname() == 'CET' ; 'CET' in repr(<x>) ; <x>.year > 2000"
        ),
        "amount": ["<x>.hour"],
        "given": [],
    },
}
UNIQUE = {
    **{"str": "p{}".format, "int": int, "float": float, "Decimal": Decimal},
    "list[str]": lambda n: [f"p{n}"],
    "datetime": lambda n: datetime(1900, 1, 1, tzinfo=UTC) + timedelta(seconds=n),
}

PARTS = {
    "changed": lines("(<v> + 0) ; (<v> * 1) ; abs(<v>) ; min(<v>, 5) ; -<v>"),
    "number": lines("<x> <= 1 ; <x> > 0 ; <x> != 1 ; 0 <= <x> < 2**53 ; <x> == <constant>"),
    "atom": lines("<x> ; <x> ; <y> ; str(<x>) ; <x> > 0 ; abs(<x>)"),
    "amount": lines("<x> ; abs(<x>) ; <x> * 2"),
    "key": ["<shape>"],
    "shape": lines("""
        <atom> ; (<atom>, <atom>) ; [<atom>, <atom>] ; {<atom>, <atom>} ; {<atom>: <atom>}
        frozenset([<atom>, <atom>]) ; [each for each in (<atom>, <atom>)] ; [[<atom>], {<atom>}]
    """),
    "contract": lines("""
        Both.all(lambda c: <test>) ; Both.all(lambda c: allowed(<x>))
        Both.where(lambda c: <test>).count() <= 1 ; Both.where(lambda c: not (<test>)).empty()
        Both.sum(lambda c: <amount>) <= 2 ; Both.distinct(lambda c: <key>)
        Second.preceded_by(First, lambda c: <key>) ; Second.preceded_by(First, lambda c: <key>)
        Second.shares_value(First, lambda c: <key>) ; Both.all(lambda c: <x> == column)
        Both.where(lambda c: <x> == column).empty() ; Both.where(lambda c: <x> != column).empty()
    """),
    "helper": paragraphs("""
        def allowed(x):
            return <test>

        allowed = lambda x: <test>

        def allowed(x, test=lambda x: True):
            return test(x) and <test>

        def allowed(x, test=lambda x: True):
            found = test(x)
            return found and <test>

        other, allowed = lambda x: True, lambda x: <test>
    """),
    "v": ["v"],
    "value": lines("v ; v ; v ; <changed> ; <constant>"),
    "tool": ["first", "second", "second"],
    "items": lines(
        "many() ; many() ; many()[:2] ; [one(), <constant>] ; [p.own for p in people()]"
    ),
}

BODIES = paragraphs("""
    <tool>(<constant>, <constant>)

    first(<constant>, <constant>)
    second(<constant>, <constant>)

    v = one()
    first(<value>, <value>)
    second(<value>, <value>)

    for v in <items>:
        first(<value>, <value>)
        second(<value>, <value>)

    for index, v in enumerate(<items>):
        if index > 0:
            second(v, <value>)
        first(v, <value>)

    done = False
    for v in <items>:
        if not done:
            first(v, <value>)
            done = True
        second(v, <value>)

    for p in people():
        v = p.own
        <tool>(<value>, <value>)

    for v in <items>:
        if v == <constant>:
            <tool>(<value>, v)
            break
""")

# A parameter of `main`, a body, and whether a run may give a value of the layer's type for it.
INPUTS = [
    (
        "given: <kind> = <constant>",
        "if not isinstance(given, type(one())):\n    first(given, given)",
        True,
    ),
    ("given: <kind> = None", "if given is None:\n    second(<constant>, <constant>)", True),
    ("given: <kind> = None", "second(given, given)", True),
    (
        "given: list[<kind>] = SHARED",
        "given.append(one())\nfor v in SHARED:\n    second(v, v)",
        False,
    ),
    ("given: Person = Person(own=<constant>)", "second(given.own, given.own)", False),
]
