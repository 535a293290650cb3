"""The grammar of expressions, by type. `writer` explains the marks."""

from tests.soundness.grammar.templates import lines

CONSTANTS = {
    "int": ["1", "0", "2", "3", "5", "10", "(-1)", "(-2)"],
    "n": ["2", "1", "3", "5"],
    "float": ["0.5", "0.1", "2.5", "(-1.5)", "3.0", "0.0"],
    "str": ["'a'", "'b'", "'ab'", "''", "'A'", "'a,b'", "' a '", "'12'", "'..'", "'ß'"],
    "word": ["'a'", "'b'", "'ab'", "','", "'.'", "'..'", "' '", "'1'", "'A'", "'ss'"],
    "bool": ["True", "False"],
    "opt": ["None", "2"],
    "ints": ["[1, 2, 3]", "[2, 2]", "[5, -1, 0]", "[]"],
    "strs": ["['a', 'b']", "['b', 'ab', 'b']", "[]"],
    "set": ["{'a', 'b'}", "set()"],
    "dict": ["{'a': 1, 'b': 5}", "{}"],
    "order": ["<", "<=", ">", ">=", "==", "!="],
    "best": ["min", "max"],
    "column": ["name", "tag"],
    "case": ["lower", "upper", "casefold", "title", "capitalize", "swapcase"],
    "strip": ["strip", "lstrip", "rstrip"],
    "pad": ["ljust", "rjust", "center"],
    "split": ["split", "rsplit"],
    "search": ["find", "rfind", "count", "index", "rindex"],
    "class": lines("""
        isdigit ; isdecimal ; isnumeric ; isalpha ; isalnum ; isspace ; isascii ; isprintable
        islower ; isupper
    """),
    "match": ["match", "search", "fullmatch"],
    "pattern": lines(r"""
        r'(\d+)' ; r'^([a-z]+)$' ; r'(\w+),(\d)?' ; r'([^,]*),' ; r'(a|b)+' ; r'(?i)(a)b?'
        r'\s*(\S{1,2})' ; r'(.)\1' ; r'(?P<x>[^\W\d])\b' ; r'(a)(?=b)' ; r'(?m)^(b)$' ; r'([^\d])'
    """),
    "chars": lines(r"r'\d+' ; r'[^a-z]' ; r'\s+' ; r'a*' ; r'[.,]' ; r'\W' ; r'(?i)a' ; r'ab'"),
    "error": lines("""
        Exception ; ValueError ; LookupError ; KeyError ; IndexError ; ArithmeticError
        (ValueError, ZeroDivisionError)
    """),
}

# What a variable can start as. The first of each is any value of its type.
SOURCES = {
    "int": ["number()", "small()", "small()", "0", "0", "#int"],
    "float": ["real()", "measure()", "measure()", "measure()", "0.0"],
    "str": ["text()", "text()", "text()", "#str"],
    "bool": ["flag()", "flag()", "#bool"],
    "opt": ["maybe()", "None"],
    "row": ["item()"],
    "ints": ["numbers()", "few_numbers()", "few_numbers()", "[small(), small()]", "[]", "#ints"],
    "strs": ["names()", "few_names()", "few_names()", "[text(), #str]", "[]", "#strs"],
    "rows": ["items()", "few_items()", "few_items()", "few_items()", "[item(), item()]"],
    "set": ["set(names())", "set()", "set()", "set(few_names())", "#set"],
    "dict": ["table()", "{}", "{}", "#dict", "{text(): small()}"],
    "tally": ["Counter(names())", "Counter()", "defaultdict(int)"],
    "groups": ["defaultdict(list)"],
}

EXPRESSIONS = {
    "int": lines("""
        ($int + $int) ; ($int - $int) ; ($int * #int) ; ($int * $int) ; (-$int) ; (+$int)
        ($int // #int) ; ($int % #int) ; ($int // $int) ; ($int % $int) ; ($int ** 2)
        divmod($int, #int)[0] ; divmod($int, $int)[1] ; abs($int) ; ($bool + $int)
        #best($int, $int) ; #best($int, #int, $int) ; max(#int, min($int, #n))
        ($int if $bool else $int) ; ($int or $int) ; ($int and $int) ; ($opt or #int)
        int($float) ; int($str) ; int($bool) ; round($float) ; round($int, -1)
        math.floor($float) ; math.ceil($float) ; math.trunc($float) ; math.ceil($int / #n)
        len($str) ; $str.#search(#word) ; $str.#search($str) ; ord($str) ; $row.amount ; $row.id
        len($ints) ; len($strs) ; len($rows) ; len($set) ; len($dict) ; len(set($ints))
        $ints[#int] ; $ints[$int] ; $ints.count($int) ; $ints.index($int) ; $strs.index($str)
        sum($ints) ; sum($ints, #int) ; sum($$int for @row in $rows) ; sum($dict.values())
        sum(1 for @int in $ints if $$bool) ; #best($ints) ; #best($ints, default=#int)
        #best($ints, key=lambda @int: $$int, default=0) ; #best($ints, key=abs)
        next((@int for @int in $ints if $$bool), #int) ; next(iter($ints), #int)
        $dict[$str] ; $dict.get($str, #int) ; $tally[$str] ; len($tally)
        (lambda @int, @int2=$int: $$int)($int) ; ($int, $int)[$bool] ; len(range($int, $int, #n))
        len(range($int, #int, -#n)) ; Entry($str, $int).amount ; Entry(name=$str).amount
        ($opt + 1) ; abs($opt) ; int($opt) ; len($str or None) ; int(json.loads($str))
        len(json.loads($str)) ; json.loads($str)[0].count('a') ; itemgetter(#int)($ints)
    """),
    "float": lines("""
        ($float + $float) ; ($float - $int) ; ($float * #float) ; ($float / #float) ; (-$float)
        ($float / $float) ; ($int / #n) ; ($int / $int) ; ($int * #float) ; float($int)
        float($str) ; abs($float) ; round($float, 1) ; #best($float, $float) ; #best($float, $int)
        math.fabs($float) ; math.sqrt($float) ; sum([$float, $float, #float])
        ($float if $bool else $int) ; sum(@int * #float for @int in $ints)
    """),
    "str": lines("""
        ($str + $str) ; (#word + $str) ; ($str * #n) ; ($str or $str) ; ($str if $bool else $str)
        $row.name ; $row.tag ; $str.#case() ; $str.#strip() ; $str.#strip(#word)
        $str.replace(#word, #str) ; $str.replace(#word, #str, 1) ; $str.replace($str, $str)
        $str.removeprefix(#word) ; $str.removesuffix(#word) ; $str.#pad(#n) ; $str.#pad(#n, '.')
        $str.zfill(#n) ; $str[#int] ; $str[$int] ; $str[:#int] ; $str[#int:] ; $str[$int:$int]
        $str.partition(#word)[#int] ; $str.rpartition(#word)[#int] ; $str.#split(#word)[0]
        $str.#split(#word, 1)[-1] ; #str.join($strs) ; #word.join([$str, $str]) ; $str.join($strs)
        str($int) ; str($float) ; str($bool) ; str($opt) ; str($ints) ; repr($str) ; chr($int)
        f"{$str}.{$int}" ; f"a{$str}b" ; f"{$int:#n}" ; f"{$int:03d}" ; f"{$int:+,}" ; f"{$int:x}"
        f"{$float:.#nf}" ; f"{$float:07,.1f}" ; f"{$float:.0%}" ; f"{$str:>#n}" ; f"{$str:.#n}"
        f"{$str!r}" ; f"{$bool:d}" ; format($int, ',.2f') ; '{}-{x}'.format($str, x=$int)
        ('%s:%d' % ($str, $int)) ; ('%.1f%%' % $float) ; ('%03d' % $int)
        $strs[#int] ; #best($strs, default=#str) ; #best($str, $str) ; #best($strs, key=len)
        #best($dict, key=lambda @str: $$int, default=#str) ; json.dumps($str) ; json.dumps($dict)
        json.dumps({'a': $int, 'b': $strs}, sort_keys=True) ; re.sub(#chars, #str, $str)
        re.escape($str) ; re.#match(#pattern, $str).group(1) ; re.#match(#pattern, $str)[0]
        re.compile(#pattern).#match($str).groups()[0]
        re.#match(r'(?P<x>[a-z]+)', $str).groupdict()['x']
    """),
    "bool": lines("""
        ($int #order $int) ; ($int #order $int) ; ($int #order #int) ; ($int #order #int)
        (#int < $int <= #n) ; ($int != $int != $int) ; ($float #order $float) ; ($int #order $float)
        ($str == $str) ; ($str != #str) ; ($str #order $str) ; $row.ok ; ($row == $row)
        (not $bool) ; ($bool and $bool) ; ($bool or $bool) ; ($bool ^ $bool) ; ($bool & $bool)
        ($bool | $bool) ; ($bool == $int) ; ($bool is True) ; ($opt is None) ; ($opt == $int)
        bool($int) ; bool($str) ; bool($ints) ; bool($dict) ; bool($opt) ; bool($float)
        (#word in $str) ; ($str in $str) ; ($str in $strs) ; ($str not in $set) ; ($str in $dict)
        ('ab' in $str + $str) ; ('a' in &str and 'b' in &str)
        ($int in $ints) ; ($int in range(#int, 9, #n)) ; ($int in $dict.values())
        ($str in (#str, #word)) ; $str.startswith(#word) ; $str.endswith((#word, #str))
        $str.startswith($str) ; $str.endswith($str) ; $str.#class() ; isinstance($opt, int)
        isinstance($bool, int) ; any($$bool for @int in $ints) ; all($$bool for @row in $rows)
        any($ints) ; all($strs) ; ($ints #order $ints) ; (($int, $str) #order ($int, $str))
        ($set #order $set) ; ($dict == $dict) ; $set.issubset($strs) ; $set.issuperset($strs)
        $set.isdisjoint($set) ; bool(re.#match(#pattern, $str)) ; math.isfinite(float($str))
        math.isnan(float($str)) ; math.isinf($float) ; isinstance(json.loads($str), int)
        (json.loads($str) == $int) ; (Entry($str, $int) == Entry($str)) ; ($opt #order $int)
        (Entry($str) in {Entry($str), Entry($str, $int)}) ; (float($str) #order $float)
    """),
    "opt": lines("$dict.get($str) ; ($int if $bool else None) ; #best($ints, default=None)"),
    "row": lines("$rows[#int] ; #best($rows, key=lambda @row: $$int)"),
    "ints": lines("""
        [$int, $int] ; [*$ints, $int] ; ($ints + $ints) ; ([$int] * #n) ; list($ints) ; $ints.copy()
        $ints[:#int] ; $ints[#int:] ; $ints[$int:$int] ; $ints[::-1] ; list(reversed($ints))
        sorted($ints) ; sorted($ints, reverse=$bool) ; sorted(set($ints)) ; list(tuple($ints))
        [$$int for @int in $ints] ; [@int for @int in $ints if $$bool] ; ($ints or $ints)
        [@row.amount for @row in $rows if $$bool] ; [$$int for @int in $ints for @int2 in $ints]
        [$$int for @int, @int2 in zip($ints, $ints)] ; [$$int for @int, @str in enumerate($strs, 1)]
        list(map(len, $strs)) ; list(filter(None, $ints)) ; list($dict.values())
        list(filter(lambda @int: $$bool, $ints)) ; list(range(min($int, #n)))
        [@int for _, @int in Counter($strs).most_common(#int)]
        list(chain($ints, $ints)) ; list(islice($ints, $int)) ; list(map(attrgetter('id'), $rows))
        list(islice((@int for @int in $ints if $$bool), #n))
    """),
    "strs": lines("""
        [$str, $str] ; ($strs + $strs) ; $strs[:#n] ; sorted($strs) ; sorted($strs, key=len)
        sorted($set) ; list($dict) ; list($dict.keys()) ; list(dict.fromkeys($strs)) ; list($str)
        $str.#split(#word) ; $str.#split() ; $str.#split(#word, #int) ; $str.#split(None, 1)
        $str.splitlines() ; [@row.#column for @row in $rows] ; [$$str for @str in $strs if $$bool]
        re.findall(#chars, $str) ; re.split(#chars, $str) ; [@str for @str, _ in $dict.items()]
    """),
    "rows": lines("""
        $rows[:#n] ; $rows[#int:] ; ($rows + $rows) ; [@row for @row in $rows if $$bool]
        sorted($rows, key=lambda @row: $$int) ; sorted($rows, key=lambda @row: ($$str, $$int))
        list({@row.#column: @row for @row in $rows}.values()) ; list(reversed($rows))
        sorted($rows, key=attrgetter('amount', 'id'), reverse=True)
    """),
    "set": lines("""
        set($strs) ; {$str, $str} ; {$$str for @row in $rows} ; ($set | $set) ; ($set & $set)
        ($set - $set) ; ($set ^ $set) ; $set.union($strs) ; $set.intersection($strs) ; $set.copy()
        $set.difference($strs) ; $set.symmetric_difference($strs) ; set(frozenset($strs))
    """),
    "dict": lines("""
        {$str: $int, $str: $int} ; {@row.#column: $$int for @row in $rows} ; dict($dict, a=$int)
        dict(zip($strs, $ints)) ; {**$dict, $str: $int} ; ($dict | $dict) ; $dict.copy()
        {@str: @int for @str, @int in $dict.items() if $$bool} ; dict.fromkeys($strs, $int)
        dict(Counter($strs))
    """),
}
