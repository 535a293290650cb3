"""Non-interference: two runs that finish, and differ only in what the vault answers, give a sink
the same calls, unless the flows say that the vault reaches it.

Programs are short, and read the secret once or twice, so that a leak has only one way to go.
"""

import ast
import functools
import io
import re
import sys
from collections import defaultdict
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from random import Random
from textwrap import indent
from types import ModuleType, SimpleNamespace

from clauz3 import ToolError
from clauz3._loading import load
from prover.check.flows.report import flows_of
from prover.logic import terms
from tests.soundness.programs import FalseProof

IMPORTS = """\
from tools.vault.trusted.effects import cards, document, secret
from tools.world.trusted.effects import fetch, send
from tools.disk.trusted.effects import load, save
"""
# Each is written above `main` if the program uses its name.
DEFINITIONS = {
    "ToolError": "from clauz3 import ToolError",
    "suppress": "from contextlib import suppress",
    "Box": "class Box:\n    shared = []\n    def __init__(self, v):\n        self.v = v\n"
    "    def put(self, v):\n        self.v = v\n    @property\n    def twice(self):\n"
    "        return self.v * 2\n"
    "    @classmethod\n    def note(cls, v):\n        cls.shared.append(v)",
    "Pair": "from dataclasses import dataclass, field, replace\n@dataclass\nclass Pair:\n"
    "    left: int\n    right: int = 0",
    "Bag": "from dataclasses import dataclass, field\n@dataclass\nclass Bag:\n    n: int\n"
    "    things: list = field(default_factory=list)",
    "Point": "from typing import NamedTuple\nclass Point(NamedTuple):\n    x: int\n    y: int",
    "Side": "from enum import Enum\nclass Side(Enum):\n    L = 0\n    R = 1",
    "Oops": "class Oops(Exception):\n    pass",
    "pick": "def pick(a, b=1, *more, **named):\n    if a:\n        return b\n    return len(more)",
    "depth": "def depth(n):\n    return 0 if n <= 0 else 1 + depth(n - 1)",
    "safely": "def safely(n):\n    try:\n        return 1 if n > 3 else safely(n + 1) + 6 // n\n"
    "    except ZeroDivisionError:\n        return 7",
    "push": "def push(target, v):\n    target.append(v)",
    "remember": "def remember(v, seen=[]):\n    seen.append(v)\n    return seen[0]",
    "bump": "count = 0\ndef bump():\n    global count\n    count += 1\n    return count",
    "ticks": "def ticks(log):\n    for i in range(9):\n        log.append(i)\n        yield i",
    "upto": "def upto(n):\n    for i in range(4):\n"
    "        if i == n:\n            return\n        yield i",
    "once": "import functools\n@functools.cache\ndef once(n):\n    send(1)\n    return 1",
    "swallow": "def swallow(n, log):\n    try:\n        raise KeyError\n    except KeyError:\n"
    "        6 // n\n        log.append(1)\n    finally:\n        return 0",
    **{
        name: f"import {name}"
        for name in [
            "collections",
            "copy",
            "csv",
            "functools",
            "heapq",
            "io",
            "itertools",
            "json",
            "operator",
            "re",
            "sys",
        ]
    },
}
# What each variable starts as. $n is a number, $l a list, $d a dict, $t a test, $B a block.
START = {
    "a": "0", "b": "1", "c": "2", "xs": "[1, 2, 0]", "ys": "[0]", "d": "{'k': 1, 'j': 0}",
    "e": "{'k': 0}", "it": "iter([0, 1, 2, 3, 4, 5, 6, 7, 8] * 9)", "box": "Box(1)",
    "pair": "Pair(1)", "bag": "Bag(1)", "buf": "io.StringIO()", "f": "lambda v: 1",
    "groups": "collections.defaultdict(list)", "gen": "ticks(ys)", "seen": "{1}",
    "nest": "[[0], [1]]",
}  # fmt: skip
# How to see what has become of a variable, where sending the variable itself would not show it.
LOOKS = {
    "it": "next(it)", "gen": "next(gen, 0)", "box": "box.v", "buf": "buf.getvalue()", "f": "f(1)",
    "seen": "sorted(seen)",
}  # fmt: skip
GRAMMAR = {
    "S": [
        *["secret()"] * 4, "len(cards())", "cards()[0].pin", "len(cards()[0].name)",
        "document()['pin']", "len(document()['inner']['tags'])", "sum(c.pin for c in cards())",
    ],
    "n": [
        *["a", "b", "c"] * 5, "0", "1", "2", "$n + $n", "($n if $t else $n)", "($n and $n)",
        "($n or $n)", "len($l)", "sum($l)", "$l[0]", "$l[-1]", "[3, 4, 5][$n % 3]", "$d['k']",
        "$d.get('j', $n)", "$d.get($n, 9)", "len($d)", "next(it)", "next(gen, 0)", "box.v",
        "box.twice", "len(Box.shared)", "pair.left", "pair.right", "len(bag.things)", "f($n)",
        "Point($n, $n).y", "Point($n, $n)[0]", "($n, $n)[1]", "pick($n, $n)", "pick(*$l)",
        "pick(1, **{'b': $n})", "depth($n)", "safely($n)", "remember($n)", "bump()", "max($l)",
        "len(buf.getvalue())", "len(groups)", "len(groups[0])", "len(seen)", "len(nest[0])",
        "len(load('f'))", "len(fetch($n))", "int($t)", "Side($n % 2).value", "once($n)",
        "min($l, key=f)", "(a := $n)", "functools.reduce(operator.add, $l, 0)", "len(f'{c}x')",
        "len('{0.shared}'.format(box))", "operator.attrgetter('twice')(box)", "swallow($n, $l)",
        "len(re.sub('x', lambda m: 'y' * f($n), 'x' * $n))", "heapq.nlargest(1, $l, key=f)[0]",
        "functools.partial(pick, $n)(5)", "replace(Pair(1), right=$n).right",
    ],
    "l": [
        *["xs", "ys"] * 6, "[$n, $n]", "nest[0]", "nest[$n % 2]", "bag.things", "groups[$n]",
        "(xs if $t else ys)", "$l + $l", "$l[:$n + 1]", "sorted($l)", "[v for v in $l if $t] + [1]",
        "[v + $n for v in $l]", "list(map(f, $l))", "list(filter(f, $l)) + [1]",
        "list($d.values())",
        "[k + len(list(g)) for k, g in itertools.groupby($l, key=f)]",
        "[k for k, _ in itertools.groupby($l, None if $t else bool)]",
        "list(itertools.takewhile(f, $l)) + [1]",
        "[0] * ($n + 1)", "list(upto($n)) + [1]", "list(itertools.islice(it, $n + 1))",
        "[i for i, _ in enumerate($l)]", "[q for q, _ in zip(it, $l)]", "copy.copy($l)",
        "json.loads(json.dumps($l))", "max(nest, key=len)", "sum(nest, [])", "[*$l, $n]",
        "list(map(lambda v: next(iter($l[v:])), [0, 1, 2])) + [1]", "$d.setdefault('list', [1])",
    ],
    "d": [*["d", "e"] * 4, "(d if $t else e)", "{'k': $n}", "{**$d, 'j': $n}", "dict($d)",
          "(d | e)"],
    "t": [
        *["$n"] * 3, "$n > 1", "$n == $n", "not $n", "$n in $l", "0 < $n < $n", "'j' in $d",
        "any(v > 1 for v in $l)", "$n in seen", "2 in it",
    ],
    "v": ["$n", "$n", "$n", "$l", "$d", "f'{a} {b:{c}}'", "load('f')",
          "buf.getvalue()", "sorted(seen)"],
    "s": [
        *["a = $n", "b = $n", "c = $n", "c += $n"] * 2, "a, b = $n, $n", "a, *ys = $l + [1]",
        "xs = $l", "ys = xs", "e = d", "$l.append($n)", "$l.extend($l[:3])", "xs += [$n]",
        "$l[0] = $n", "$l.insert($n, 5)", "$l.reverse()", "$l.sort(key=f)", "$l.pop()",
        "$d['k'] = $n", "$d[$n] = 1", "$d.pop('j', 0)", "$d.update(j=$n)", "$d.update({$n: 1})",
        *["(d if $t else e)['k'] = 7", "(xs if $t else ys)[0] = 7"] * 2,
        "del d['j']", "e |= $d", "seen.add($n)", "seen.discard($n)", "box.put($n)", "box.v = $n",
        "Box.note($n)", "pair.right = $n", "pair = Pair($n, $n)", "bag = Bag($n, $l)",
        "push($l, $n)", "nest.append($l)", "nest[0] = $l", "groups[$n].append(1)", "next(it)",
        "buf.write('x' * $n)", "print($n, file=buf)", "csv.writer(buf).writerow($l)",
        "heapq.heappush($l, $n)", "f = lambda v: $n", "f = (abs if $t else bool)", "f = $l.count",
        "list(map($l.append, [$n]))", "it = (v + $n for v in range(99))", "it = map(f, range(99))",
        "save('f', $v)", "save($n, 1)", "list.append($l, $n)",
        "operator.attrgetter('put')(box)($n)", "send($v)", "send(to=$v)",
        "print($v)",
        *["if $t:\n$B", "if $t:\n$B\nelse:\n$B"] * 4, *["for v in $l[:3]:\n$L"] * 3,
        "for a in range($n % 3):\n$L\nelse:\n$B", "for v in gen:\n    if $t:\n        break",
        *["for _ in range(3):\n    send($v)\n$L", "for _ in range(3):\n    a = b\n    b = c"] * 2,
        "for _ in range(3):\n$L", "w = 0\nwhile w < $n % 3:\n    w += 1\n$L",
        "if $t:\n    return",
        "if $t:\n    sys.exit()", "try:\n    6 // $n\n$B\nexcept ZeroDivisionError:\n$B",
        "try:\n    if $t:\n        raise Oops\n$B\nexcept Oops:\n    pass",
        "try:\n    raise Oops($l)\nexcept Oops as error:\n    ys = error.args[0]",
        "try:\n    {}[$n]\nexcept KeyError as error:\n    b = int(str(error))",
        "try:\n$B\n    assert $t\nexcept AssertionError:\n$B\nelse:\n$B\nfinally:\n$B",
        "try:\n    load($n)\n$B\nexcept ToolError:\n$B",
        "with suppress(IndexError):\n    [1][$n]\n$B",
        "match $n:\n    case 0:\n        b = 5\n    case int(c) if $t:\n        a = 7",
        "match $l:\n    case [a, *_]:\n        pass",
        "def f(v):\n    nonlocal b\n    b += 1\n    return $n",
    ],
    "j": ["if $t:\n    break", "if $t:\n    continue"],
}  # fmt: skip


@functools.cache
def layers():
    return load([Path(__file__).parent / "tools_for_flows"], shipped=False)


class _Writer:
    def __init__(self, random):
        self.random = random
        # A few rules for each program, so that its statements meet in the same variables.
        self.rules = {
            name: [each for each in rules if random.random() < 0.25 or each in START] or rules
            for name, rules in GRAMMAR.items()
        }

    def expand(self, text, depth=0):
        def one(match):
            name = match[1]
            if name in "BL":
                rules = self.random.choices(["$s", "$s", "$j" if name == "L" else "$s"], k=2)
                return indent(
                    self.expand("\n".join(rules[: self.random.randint(1, 2)]), depth), "    "
                )
            rules = self.rules[name]
            if depth > 1 + (name == "t"):
                rules = [
                    e for e in GRAMMAR[name] if "\n" not in e and len(e) < 8 + 6 * (name in "sj")
                ]
            chosen = self.random.choice(rules or GRAMMAR[name])
            written = self.expand(chosen, depth + 1)
            return f"({written})" if name in "ntl" and " " in written else written

        return re.sub(r"\$(\w)", one, text)


@dataclass
class Case:
    body: str

    @functools.cached_property
    def source(self):
        def used(name, text):
            return re.search(rf"\b{name}\b", text)

        body = self.body
        for name, start in START.items():
            body = (
                f"{name} = {start}\n{body}"
                if used(name, self.body) or name in ("b", "ys")
                else body
            )
        before = [text for name, text in DEFINITIONS.items() if used(name, body)]
        return "\n".join([*before, f"def main():\n{indent(body, '    ')}\n"])

    def check(self):
        found = flows_of(ast.parse(IMPORTS + self.source), layers(), layers().tools.values())
        terms.reset()
        reached = {
            (flow["tool"].rpartition(".")[2], flow["argument"])
            for flow in found
            if any(source["tool"].startswith("vault.") for source in flow["sources"])
        }
        runs = [run for value in range(4) if (run := self._run(value)) is not None]
        differ = {
            end for run in runs for end in run.keys() | runs[0].keys() if run[end] != runs[0][end]
        }
        for tool, argument in differ:
            if not reached & {(tool, argument), (tool, None)}:
                raise FalseProof(f"{self.source}\nThe secret reaches {tool}({argument}): {runs}")
        verdict = "too few finish" if len(runs) < 2 else "leaks" if differ else "no leak"
        sinks = {tool for run in runs for tool, _ in run}
        is_cleared = verdict == "no leak" and sinks - {tool for tool, _ in reached}
        return SimpleNamespace(
            verdict="cleared" if is_cleared else verdict, solver_checks=0, elapsed_ms=0
        )

    def _run(self, value):
        seen, files, steps = defaultdict(list), {}, iter(range(20_000))

        def sink(tool, **arguments):
            for name, given in {None: 1, **arguments}.items():
                seen[tool, name].append(repr(given))

        def save(name, text):
            sink("save", name=name, text=text)
            files[str(name)] = str(text)

        def load_file(name):
            sink("load", name=name)
            if name != "f" and str(name) not in files:
                raise ToolError("no such file")
            return files.get(str(name), "")

        def limit(*_):
            return limit if next(steps, None) is not None else _too_long()

        card = SimpleNamespace(pin=value, name="x" * value, tags=["t"] * value)
        module = sys.modules["program"] = ModuleType("program")
        vars(module).update(
            secret=lambda: value,
            cards=lambda: [card] * (value + 1),
            document=lambda: {"pin": value, "inner": {"tags": ["t"] * value}},
            send=lambda text=None, to=None: sink("send", text=text, to=to),
            fetch=lambda url: sink("fetch", url=url) or "x" * (hash(url) % 5),
            save=save,
            load=load_file,
        )
        tracing, printed = sys.gettrace(), io.StringIO()
        try:
            with redirect_stdout(printed):
                exec(self.source, vars(module))
                sys.settrace(limit)
                module.main()
        except SystemExit:
            pass
        except (Exception, _TooLong):
            return None
        finally:
            sys.settrace(tracing)
        if printed.getvalue():
            seen["output", None] = printed.getvalue()
        return seen


class _TooLong(BaseException):
    pass


def _too_long():
    raise _TooLong


def case(choices, _=None):
    random = Random(choices)
    writer = _Writer(random)
    holder = random.choice("abc")
    lines = ["$s"] * random.randint(1, 4)
    lines.insert(random.choice([0, 0, 0, 1]), f"{holder} = $S")
    if random.random() < 0.5:
        return Case(writer.expand("\n".join([*lines, "send($v)"])))
    # Or else many tests are of the secret, and what is sent is a variable that the program used.
    writer.rules["t"] = writer.rules["t"] + [holder] * len(writer.rules["t"])
    body = writer.expand("\n".join(lines))
    used = [name for name in START if name != holder and re.search(rf"\b{name}\b", body)]
    name = random.choice(used or [holder])
    return Case(f"{body}\nsend({LOOKS.get(name, name)})")
