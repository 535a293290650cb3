"""Random answers for tools: few values in each run, so that they repeat, and many awkward ones."""

from clauz3.kinds import kind_of
from clauz3.tools import BadAnswer

NUMBERS = [*range(-3, 7), 9, 10, 11, 15, 25, -15, 99, 1000, 2**53 + 1, -(10**20), 10**400]
FLOATS = [0.0, 0.1, 0.25, 0.5, 1.0, 1.5, 2.5, 2.675, 9.96, 10.0, -0.0, -0.5, -1.5, -2.5, 999.5]
FLOATS += [1e16, 5e-324, 1.7e308, -1.7e308]
WORDS = ["", "a", "b", "ab", "A", "aa", "ba", "aabb", "a,b", ",", "a,1", " a ", " ", "a b", "."]
WORDS += ["..", "a.", "1", "12", "-3", " 7", "1_0", "1.5", "nan", "inf", "true", "[1]", "a\n"]
WORDS += ["a\nb", "\x1c", "ss", "ß", "İ", "ﬃ", "\u212a", "²", "٣", "\\u{61}", "\U000e0041", "'"]


class Answers:
    def __init__(self, random, numbers=NUMBERS, words=WORDS):
        self.random = random
        variety = random.choice([1, 2, 3, 8])
        self.numbers = random.choices(random.choice([numbers[:10], numbers]), k=variety + 1)
        self.words = random.choices(random.choice([words[:5], words]), k=variety)
        self.words += [random.choice(words) + random.choice(words)] * random.randrange(2)
        self.lengths = random.choice([(0, 1, 2), (1, 2, 3, 4), (3,), (3, 4), (2, 3, 7)])
        self.truth = random.choice([0.2, 0.5, 0.9])

    def __call__(self, tool, arguments):
        for attempt in range(200):
            try:
                return tool.check_answer(arguments, self.value(tool.returns, attempt > 1))
            except BadAnswer:
                continue
        raise AssertionError(f"found no answer that {tool.name} may give")

    def value(self, kind, modest=False):
        """`modest` values are likelier to meet a postcondition."""
        choice = self.random.choice
        match kind.name:
            case "bool":
                return self.random.random() < self.truth
            case "int":
                return choice((-3, 0, 6) if modest else self.numbers)
            case "float":
                return choice(
                    choice([FLOATS, [float(n) for n in self.numbers if abs(n) < 99]]) or FLOATS
                )
            case "str":
                return choice(self.words)
            case "row":
                fields = kind.schema.__fields__.items()
                return kind.schema(**{name: self.value(_KINDS[of]) for name, of in fields})
            case "list":
                return [
                    self.value(kind.args[0]) for _ in range(3 if modest else choice(self.lengths))
                ]
            case "dict":
                return {
                    choice(self.words): self.value(kind.args[0])
                    for _ in range(choice(self.lengths))
                }
            case "union":
                return self.value(choice(kind.args))
        return None


_KINDS = {each: kind_of(each) for each in (bool, int, float, str)}
