"""No run breaks a contract of `clauz3.calls` that the prover says a generated program keeps.

Each program is asked about every contract below at once. Its answers are mostly what it expects,
with keys missing, values of other types, and lists and dicts in each other's places.
"""

import copy
import functools
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from textwrap import indent

from clauz3 import ToolError
from clauz3._contracts.guarantees import state
from clauz3._contracts.monitor import Monitor
from clauz3._layers.tools import BadCall
from prover.diagnostics import Limits
from prover.proving import prove
from runner.worst_case import WorstCaseMonitor
from tests.prover.programs import shop
from tests.soundness.programs import ACCEPTED, FalseProof

LIMITS = Limits(refute=False, seconds=3, solver_effort=300_000)
HEADER = "from clauz3 import ToolError\nfrom tools.shop.trusted.effects import {}\n"
SUMS = [("shop.refund", "body.amount"), ("shop.refund", "body.to[]"), ("shop.pay", "amount")]
SOURCES = ("shop.list_orders", "shop.get_order")
CLAUSES = [
    *(
        ("taken_from", tool, fields, source)
        for source in SOURCES
        for tool, fields in [
            ("shop.refund", {"body.order": "id"}),
            ("shop.refund", {"body.order": "id", "body.customer": "customer"}),
            ("shop.refund", {"body.to[]": "customer"}),
            ("shop.refund", {"body.customer": "tags[]", "body.order": "id"}),
            ("shop.pay", {"order": "id", "customer": "customer"}),
            ("shop.share", {"file": "id"}),
            ("shop.share", {"file": "[]"}),
            ("shop.share", {"file": ""}),
            ("shop.share", {"file": "inner.id"}),
        ]
    ),
    ("only", "shop.refund", "body.customer", ["a", None]),
    ("only", "shop.refund", "body.to[]", ["a", 1]),
    ("only", "shop.share", "file.id", [1, None]),
    ("starts_with", "shop.refund", "body.customer", "a"),
    ("between", "shop.refund", "body.amount", 0, 2),
    ("between", "shop.refund", "body.to[]", 0, 2),
    ("total_at_most", "shop.refund", "body.amount", 4),
    ("total_at_most", "shop.refund", "body.to[]", 4),
    ("distinct", "shop.refund", "body.to[]"),
    ("distinct", "shop.refund", "body.order"),
]
LISTS = [
    *["found"] * 4,
    'found["data"]',
    'found.get("data", [])',
    'found.get("data") or [first]',
    "found[:2]",
    "found[1:]",
    "found[::-1]",
    "list(found)[:2]",
    "found.values()",
    '[x for x in found if x.get("late")]',
    'sorted(found, key=lambda x: str(x["id"]))',
    "[first]",
    "[found[0], found[-1]]",
    "[*found, first]",
    "[dict(x, id=1) for x in found]",
    "[x for page in found for x in page]",
    "kept",
]
BEFORE = [
    *[""] * 6,
    *['o["id"], o["customer"]'] * 2,
    'o["id"] = 1',
    'o["seen"] = True',
    'first["customer"] = o["id"]',
    'o.pop("id", None)',
    'o = o["inner"]',
    'o = o.get("inner") or o',
    'o = first if o.get("late") else o',
    'o = get_order(o["id"])',
    "try:\n    o = get_order(1)\nexcept ToolError:\n    pass",
    'try:\n    o["customer"]\nexcept KeyError:\n    pass',
    'if o.get("late"):\n    o["customer"], o["id"]',
    'for x in o.get("tags", []):\n    o["id"], o["customer"]',
    'if "id" not in o or "customer" not in o:\n    continue',
    'if o["customer"] != "a":\n    continue',
    'if not 0 <= o["total"] <= 2:\n    continue',
    'if o["id"] != first["id"]:\n    continue',
    'if not isinstance(o["tags"], list):\n    continue',
    "kept.append(o)",
    "o, last = last, o",
    "found.append(first)",
]
IDS = [*['o["id"]'] * 5, 'o.get("id")', 'first["id"]', 'o.get("id", 1)', 'int(o["id"])', "None"]
CUSTOMERS = [*['o["customer"]'] * 5, 'o.get("customer")', 'last["customer"]', 'o["tags"][0]', '"a"']
AMOUNTS = ['o["total"]', "2", "-1", 'min(abs(int(o["total"])), 2)', 'o.get("total")']
RECIPIENTS = [
    "None",
    "[1, 2]",
    "[3, 3, -2]",
    'o["tags"]',
    '[o["customer"]]',
    '[x["customer"] for x in found]',
    '[x.get("customer") for x in found]',
    "[2 for x in found][:2]",
    "[2 for x in found][:3]",
    '[t for t in o["tags"] if t == "a"]',
    '[t for t in o["tags"] if 0 <= t <= 2]',
    'list({str(t) for t in o["tags"]})',
]


@functools.cache
def asked():
    return [state(shop().contracts[f"calls.{name}"], args, {}, shop()) for name, *args in CLAUSES]


@dataclass
class Case:
    body: str

    @property
    def source(self):
        names = ", ".join(tool.name for tool in shop().tools.values())
        return f"{HEADER.format(names)}def main():\n{indent(self.body, '    ')}\n"

    def check(self):
        proof = prove(self.source, shop(), {}, LIMITS, asked(), SUMS)
        if proof.verdict in ACCEPTED:
            kept = [
                each for each, holds in zip(asked(), proof.answers or (), strict=False) if holds
            ]
            for seed in range(60):
                if fault := self._run(Random(seed), kept, proof.worst_case):
                    raise FalseProof(f"{self.source}\n{fault}")
        return proof

    def _run(self, random, kept, worst_case):
        monitor, worst = Monitor(kept), WorstCaseMonitor(worst_case, shop())
        faults, story = [], []

        def call(tool, *args, **kwargs):
            try:
                arguments = tool.bind(args, kwargs)
            except BadCall:
                raise _Stopped from None
            story.append(f"{tool.name}({arguments})")
            if len(story) > 60:
                raise _Stopped
            if fault := monitor.admit(tool, arguments) or worst.admit(tool, arguments):
                faults.append("\n".join([*story, f"broke {getattr(fault, 'call', fault)}"]))
                raise _Stopped
            if random.random() < 0.05:
                monitor.failed(tool, arguments), worst.failed(tool, arguments)
                raise ToolError("no")
            answer = _orders(random) if tool.name == "list_orders" else _order(random)
            monitor.observe(tool, answer)
            story.append(f"  -> {answer}")
            return copy.deepcopy(answer)

        tools = {tool.name: functools.partial(call, tool) for tool in shop().tools.values()}
        names = {"ToolError": ToolError, **tools}
        exec(f"def main():\n{indent(self.body, '    ')}", names)
        with suppress(Exception, _Stopped):
            names["main"]()
        return next(iter(faults), None)


class _Stopped(BaseException):
    pass


def _order(random, depth=0):
    def value(*usual):
        return random.choice(usual if random.random() < 0.8 else [None, "ab", True, 2.5, [1], {}])

    tags = [value("a", "b", 1, 2) for _ in range(random.randint(0, 3))]
    order = {"id": value(1, 2, 3), "customer": value("a", "a", "b"), "total": value(1, 2, 3)}
    order |= {"late": value(True, False), "tags": value(tags, tags, "ab", {"a": 1})}
    order |= {"inner": _order(random, 1)} if not depth else {}
    return {key: each for key, each in order.items() if random.random() < 0.9}


def _orders(random):
    orders = [_order(random) for _ in range(random.randint(1, 4))]
    by_key = dict(zip("abcd", orders, strict=False))
    return random.choice(
        [*[orders] * 5, {"data": orders}, {"data": orders}, by_key, [orders], "ab"]
    )


def case(choices, _=None):
    pick = Random(choices).choice
    order, customer = pick(IDS), pick(CUSTOMERS)
    body = f'{{"order": {order}, "customer": {customer}, "amount": {pick(AMOUNTS)}'
    body += f', "to": {pick(RECIPIENTS)}}}' if pick([0, 1]) else "}"
    act = pick(
        [
            *[f"refund({body})"] * 3,
            f"todo.append({body})",
            f"pay({order}, {customer}, {pick(AMOUNTS)})",
            "share({})".format(pick([order, order, "o", 'o["inner"]["id"]', "found", "first"])),
        ]
    )
    turn = "\n".join(filter(None, [pick(BEFORE), pick(BEFORE), act, pick(BEFORE)]))
    work = f"found = list_orders()\nfor o in {pick(LISTS)}:\n{indent(turn, '    ')}"
    if pick([0, 0, 0, 1]):
        work = f"for page in range(9):\n{indent(work, '    ')}"
    return Case(
        f"todo, kept = [], []\nfirst = last = get_order(0)\n{work}\nfor each in todo: refund(each)"
    )
