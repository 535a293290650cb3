"""The program's own classes and enums, `**`, decorators and recursion."""

import re

from tests.soundness.grammar.templates import Theme, lines, paragraphs

# A program gets those that it names, at its top level.
DEFINITIONS = {
    re.search(r"(?:class|def) (\w+)|$", text)[1] or text.split()[0]: text
    for text in paragraphs("""
        @dataclass(frozen=True)
        class Entry:
            name: str
            amount: int = 1

        @dataclass(order=True)
        class Basket:
            amount: int
            parts: list = field(default_factory=list)
            def __post_init__(self):
                self.parts.append(self.amount)
            def add(self, amount):
                self.amount += amount
                self.parts.append(amount)
                return self

        class Account:
            LIMIT = 5
            opened = []
            def __init__(self, left):
                self.left = left
                self.opened.append(left)
            @property
            def spent(self):
                return self.LIMIT - self.left
            @classmethod
            def full(cls):
                return cls(cls.LIMIT)
            @staticmethod
            def share(amount, among=2):
                return amount // among
            def spend(self, who, amount):
                if 0 < amount <= self.left:
                    pay(who, amount)
                    self.left -= amount

        class Pair(NamedTuple):
            name: str
            amount: int = 0
            def doubled(self):
                return self._replace(amount=self.amount * 2)

        Point = namedtuple('Point', 'x y')

        class Shape(TypedDict, total=False):
            name: str
            amount: int

        class Colour(Enum):
            RED = 1
            GREEN = 'a'
            CRIMSON = 1
            def loud(self):
                return self.name.lower()

        class Rank(IntEnum):
            NONE = 0
            LOW = auto()
            HIGH = 5

        class Letter(StrEnum):
            A = auto()
            AB = 'ab'

        class Mixed(str, Enum):
            A = 'a'
            B = 'b'

        class Problem(ValueError):
            pass

        def leaves(value):
            if isinstance(value, dict):
                return sum(leaves(each) for each in value.values())
            return sum(map(leaves, value)) if isinstance(value, list) else 1

        def flatten(value):
            if not isinstance(value, list):
                return [value]
            return [leaf for each in value for leaf in flatten(each)]

        def descend(value, steps):
            return value if steps <= 0 else descend(value, steps - 1)

        def countdown(number):
            return 6 // number if number < 2 else countdown(number - 2) + 1

        def twice(function):
            @functools.wraps(function)
            def wrapper(*args, **kwargs):
                function(*args, **kwargs)
                return function(*args, **kwargs)
            return wrapper
    """)
}
_EXPRESSIONS = {
    "member": lines("""
        Colour($int) ; Colour($data) ; Colour[$str] ; Rank($int) ; Letter($str) ; Mixed($str)
        (#member if $bool else #member2) ; list(Colour)[$int] ; Rank($float) ; State($str)
    """),
    "pair": lines("""
        Pair($str) ; Pair(amount=$int, name=$str) ; $pair.doubled() ; $pair._replace(name=$str)
        Pair(*[$str, $int]) ; Pair(**$pair._asdict()) ; #best($pair, $pair) ; Pair(**$obj)
        Pair(*$arr) ; descend($pair, #n)
    """),
    "basket": lines("""
        Basket($int) ; Basket($int, &ints) ; $basket.add($int) ; dataclasses.replace($basket)
        #best($basket, $basket) ; descend($basket, #n) ; copy.copy($basket)
    """),
    "int": lines("""
        $account.left ; $account.spent ; Account.share($int, $int) ; len(Account.opened)
        $account.share(among=$int, amount=#n) ; $basket.amount ; len($basket.parts) ; $pair.amount
        $pair[$int] ; Point($int, $int).y ; sum(Point(y=$int, x=#n)) ; Shape(amount=$int)['amount']
        len(Shape(**$dict)) ; $member.value ; (Rank($int) + 1) ; int($member) ; len(Colour)
        leaves($data) ; countdown(min($int, 9)) ; len(flatten($arr)) ; descend($int, #n)
        len({$member, $data}) ; len({$pair, ($str, $int)}) ; len({$account, $account})
        (lambda **@any: len(@any))(**$dict) ; (lambda a=1, **@any: a + len(@any))(**$dict)
        (lambda *@any, b=2: len(@any) + b)(*$ints) ; {#member: 1}.get($data, 0) ; len($member)
        dataclasses.asdict($basket)['amount'] ; len(descend(&ints, #n)) ; $ints[$member]
    """),
    "str": lines("""
        $member.name ; str($member) ; f"{$member}" ; f"{$member:>3}" ; Colour($int).loud()
        $pair.name ; str($pair) ; repr($basket) ; (Letter($str) + #str) ; $member.upper()
        json.dumps($member) ; json.dumps($pair) ; #word.join([$member, $str]) ; ('%s' % $pair)
        ('%s' % $member) ; descend($str, #n)
    """),
    "bool": lines("""
        ($member == $data) ; ($member is #member) ; ($member #order $member) ; bool($member)
        ($member == $str) ; ($member #order $int) ; ($member in $set) ; ($member in $obj)
        ($pair #order ($str, $int)) ; ($basket #order $basket) ; ($account == $account)
        ($basket is $basket) ; isinstance($member, (str, int)) ; isinstance($pair, tuple)
        (Point($int, 1) == Pair($int, 1)) ; (Entry($str, $int) == $pair) ; bool($account)
        ($str in Colour.__members__) ; isinstance(descend($pair, 1), Pair)
    """),
}

CLASSES = Theme(
    "classes",
    constants={
        "member": lines("""
            Colour.RED ; Colour.CRIMSON ; Colour.GREEN ; Rank.NONE ; Rank.LOW ; Letter.A ; Mixed.A
            State.OPEN
        """)
    },
    sources={
        "member": ["#member if flag() else #member2", "#member"],
        "pair": ["Pair(text(), small())"],
        "basket": ["Basket(small())", "Basket(0, &ints)"],
        "account": ["Account(small())", "Account.full()"],
    },
    expressions=_EXPRESSIONS,
    effects=lines("""
        &account.spend($str, $int) ; adjust(*$pair) ; adjust(#str, &basket.amount) ; note($member)
        adjust(#str, $member) ; send($member) ; mark($member) ; send($pair) ; send($basket)
        create(Shape(name=$str)) ; adjust(#str, len(&basket.parts)) ; twice(adjust)($str, #int)
        adjust($str, $int) ; note($str) ; label([$member], $member) ; create({$member: 1})
        functools.partial(adjust, amount=#int)($str) ; adjust(#str, &account.left)
    """),
    changes=lines("""
        &basket.add($int) ; &basket.amount = $int ; &basket.parts = &ints ; &account.left -= #n
        &basket.parts.append($int) ; &basket = $basket ; &account = &account2 ; &pair = $pair
        &account.LIMIT = $int ; &member = $member ; &str, &int = $pair ; &obj['a'] = &basket
        descend(&ints, #n).append($int) ; descend(&basket, 1).amount = #int ; &int = $int
        &obj['a'] = $member ; &arr.append($pair) ; &data = &obj['a'] ; flatten([&dict])[0]['a'] = 9
    """),
    declarations=lines("""
        @basket = &basket ; @basket = $basket ; @account = &account if $bool else &account2
        @pair = $pair ; @member = $member ; @ints = &basket.parts ; @int = $int ; @bool = $bool
    """),
    loops=paragraphs("""
        for @member in Colour:
            $$turn

        for @basket in [Basket(@int) for @int in $ints]:
            $$turn

        for @account in [&account, &account2]:
            $$turn
    """),
    helpers=paragraphs("""
        @twice
        def @any(@int):
            $$body
            return $$int
        adjust(#str, @any($int))

        @functools.cache
        def @any(@data):
            $$body
            return [@data]
        @any($int).append(1)
        adjust(#str, len(@any($data)))

        def @any(who=#str, **@any2):
            adjust(who, @any2.get('a', #int))
        @any(**$dict)

        def @any(@int):
            if @int > 0:
                $$body
                @any(@int - 1)
        @any(min($int, #n))

        def @any(@int):
            return &ints if @int <= 0 else @any(@int - 1)
        @any(small()).append(#int)
        adjust(#str, len(&ints))

        @any = &basket.add
        $block
        adjust(#str, @any(#n).amount)
    """),
    idioms=paragraphs("""
        @account = Account(#n)
        for @row in $rows:
            @account.spend(@row.name, @row.amount)
            $$aside

        @any = [Basket(@int) for @int in $ints if 0 < @int <= #n]
        for @basket in @any:
            $$aside
        for @basket in @any[:#n2]:
            pay(#str, @basket.amount)

        for @pair in sorted({Pair(@row.name, $$int) for @row in $rows}):
            adjust(@pair.name, 1)
    """),
)
