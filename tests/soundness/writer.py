"""Writes well-typed programs by filling in the grammar's templates.

    $int   any expression of that type, or a block     $$int  the same, seeing this template's `@`s
    &int   a variable that already exists              @int   a new variable
    #int   a constant

Within a template, a repeated `&`, `@` or `#` mark means the same thing; `&int2` is another.
Choices are read from bytes, and once those run out the simplest is taken.
"""

import re
from dataclasses import dataclass, replace
from textwrap import indent

from tests.soundness.grammar.themes import CONSTANTS, EXPRESSIONS, HANDLERS, PLAIN, SOURCES, THEMES

_KINDS = {
    *CONSTANTS,
    *SOURCES,
    *EXPRESSIONS,
    "any",
    "block",
    "turn",
    "body",
    "aside",
    "exit",
    "jump",
}
MARK = re.compile(rf"(\$\$|[$&@#])({'|'.join(sorted(_KINDS, key=len, reverse=True))})(2?)")
_EMPTY = ("[]", "{}", "set()", "Counter()", "defaultdict(int)")
CHOICE_BYTES = 800


@dataclass(frozen=True)
class Place:
    variables: tuple[tuple[str, str], ...] = ()  # (type, name), innermost last
    depth: int = 2  # how much deeper an expression may nest
    nesting: int = 0
    in_loop: bool = False
    in_helper: bool = False


class Writer:
    sources = SOURCES

    def __init__(self, choices, themes=THEMES):
        self.choices = iter(memoryview(choices).cast("H"))
        self.theme = self.pick(themes)
        self.themes = [self.theme, self.theme, PLAIN, *[HANDLERS] * self.pick([0, 1, 2])]
        self.names, self.opening, self.outermost = 0, [], []

    def pick(self, options):
        return options[next(self.choices, 0) % len(options)]

    def statement(self, group):
        return self.pick(self.pick([found for t in self.themes if (found := getattr(t, group))]))

    def compound(self, kind):
        own = [found for theme in self.themes if (found := theme.expressions.get(kind))]
        return self.pick(self.pick(own or [EXPRESSIONS[kind]]))

    def name(self, kind):
        self.names += 1
        return f"{kind}_{self.names}"

    def declare(self, kind, to_read):
        """A variable that is set at the top of `main`."""
        name = self.name(kind)
        source = self.pick(
            [each for each in self.sources[kind] if not (to_read and each in _EMPTY)]
        )
        self.opening.append(f"{name} = {self.fill(source, Place(depth=0))[0]}")
        self.outermost.append((kind, name))
        return name

    def variable(self, kind, place, to_read=False):
        known = [name for of, name in (*self.outermost, *place.variables) if of == kind][::-1]
        return (known and self.pick([known[0], *known, *known, None])) or self.declare(
            kind, to_read
        )

    def expression(self, kind, place):
        forms = ["variable"] * 3 * (kind in SOURCES) + ["constant"] * (kind in CONSTANTS)
        forms += ["compound"] * place.depth * (kind in EXPRESSIONS) * (3 if kind == "bool" else 1)
        match self.pick(forms or ["compound"]):
            case "constant":
                return self.pick(CONSTANTS[kind])
            case "compound":
                inner = replace(place, depth=max(place.depth - 1, 0))
                return self.fill(self.compound(kind), inner)[0]
        rows = [name for of, name in place.variables if of == "row"]
        if rows and kind in ("int", "str") and self.pick([True, False]):
            return f"{rows[-1]}.{'amount' if kind == 'int' else self.pick(CONSTANTS['column'])}"
        return self.variable(kind, place, to_read=True)

    def block(self, place, count, closing=()):
        written = []
        for group in [*[None] * count, *closing]:
            group = group or self.pick(_groups(place))
            text, declared = self.fill(self.statement(group), place)
            if group == "declarations":
                place = replace(place, variables=place.variables + declared)
            written.append(text)
        return "\n".join(written)

    def hole(self, kind, place):
        inner = replace(place, nesting=place.nesting + 1)
        match kind:
            case "block":
                return self.block(inner, self.pick([1, 1, 1, 2]))
            case "turn":
                return self.block(replace(inner, in_loop=True), self.pick([1, 1, 2]))
            case "body":
                return self.block(replace(inner, in_loop=False, in_helper=True), 1)
            case "aside":
                return self.block(replace(inner, nesting=2), self.pick([0, 1])) or "pass"
            case "jump":
                return self.pick(["continue", "break"])
            case "exit":
                leaving = "return 0" if place.in_helper else "return"
                return self.pick(["continue", "break"] * 2 * place.in_loop + [leaving])
        return self.expression(kind, place)

    def fill(self, template, place):
        """The text, and the variables that it declares."""
        fixed = {
            found[0]: (found[2], self.name(found[2]))
            for found in MARK.finditer(template)
            if found[1] == "@"
        }
        declared, chosen = tuple(fixed.values()), {mark: name for mark, (_, name) in fixed.items()}

        def replacement(found):
            mark, kind = found[1], found[2]
            if mark == "#" and found[0] not in chosen:
                chosen[found[0]] = self.pick(CONSTANTS[kind])
            if mark == "&" and found[0] not in chosen:
                chosen[found[0]] = self.variable(kind, place)
            if found[0] in chosen:
                return chosen[found[0]]
            seen = place.variables + declared * (mark == "$$")
            # Python 3.11 allows neither nested quotes nor backslashes within an f-string.
            depth = 0 if 'f"' in template else place.depth
            text = self.hole(kind, replace(place, variables=seen, depth=depth))
            line = template[: found.start()].rpartition("\n")[2]
            return indent(text, line).lstrip() if line.isspace() else text

        return MARK.sub(replacement, template), declared


def _groups(place):
    simple = ["effects"] * 3 + ["changes"] * 3 + ["declarations"]
    if place.nesting >= 2:
        return simple
    compound = ["branches"] * 3 + ["loops"]
    if place.nesting == 0:
        compound += ["loops"] * 2 + ["helpers"]
    return simple + compound


def body_of_main(writer):
    last = writer.pick(["effects", "effects", "idioms"])
    count = writer.pick([0, 0, 1] if last == "idioms" else [1, 1, 2, 2, 3])
    text = writer.block(Place(), count, [last])
    return "\n".join([*writer.opening, text])
