"""The grammar of statements. `writer` explains the marks."""

from tests.soundness.grammar.templates import lines, paragraphs

EFFECTS = [
    *lines("""
        adjust($str, $int) ; adjust($str, $int) ; adjust(#str, &int) ; adjust(amount=$int, who=$str)
        adjust($str, max(#int, min($int, #n))) ; pay($str, #n) ; pay($str, max(1, $int))
        adjust(#str, len(&ints)) ; adjust(#str, len(&set)) ; note($str) ; note($str) ; heat($float)
        put($str, $int) ; put(#word, #int)
    """),
    "if #int < (@int := $int) <= #n:\n    pay($str, @int)",
    "@ints = &ints\n@ints += [#int]\nadjust($str, len(&ints))",  # seen through an alias
]

CHANGES = lines("""
    &int = $int ; &int += $int ; &int += 1 ; &int -= #n ; &int, &int2 = &int2, $int
    &str = $str ; &str += $str ; &bool = $bool ; &float += $float ; &opt = $opt ; &opt = $int
    &ints = $ints ; &ints.append($int) ; &ints.append($int) ; &strs.append($str) ; &ints += $ints
    &rows.append($row) ; &ints.extend($ints) ; &ints.insert($int, $int) ; &int = &ints.pop()
    &ints.pop(#int) ; &ints.remove($int) ; &ints.sort() ; &ints.reverse() ; &ints.clear()
    &rows.sort(key=lambda @row: $$int, reverse=True) ; &ints[#int] = $int ; &ints[$int] += #n
    del &ints[#int] ; del &ints[#int:] ; &ints[:#int] = $ints ; &int, *&ints = $ints
    &str, &str2 = $strs ; &set.add($str) ; &set.add($str) ; &set.discard($str) ; &set.remove($str)
    &set.update($strs) ; &set -= $set ; &set |= $set ; &set.clear() ; &dict[$str] = $int
    &dict[&str] = &dict.get(&str, 0) + $int ; &int = &dict.setdefault($str, $int) ; &dict.clear()
    &int = &dict.pop($str, #int) ; &dict.pop($str) ; del &dict[$str] ; &dict.update($dict)
    &tally[$str] += $int ; &groups[$str].append($int) ; &groups.setdefault($str, []).append($int)
    &groups[$str] = &ints ; print($str, $int) ; assert $bool
""")

# The variable outlives the statement. A bare `&ints` on the right makes an alias.
DECLARATIONS = lines("""
    @int = $int ; @int: int = $int ; @str = $str ; @bool = $bool ; @float = $float ; @opt = $opt
    @ints = $ints ; @ints = &ints ; @ints = &ints if $bool else &ints2 ; @strs = $strs
    @rows = $rows ; @set = $set ; @set = &set ; @dict = $dict ; @dict = &dict
    @ints = &groups[$str] ; @tally = Counter($strs)
""")

BRANCHES = paragraphs("""
    if $bool:
        $block

    if $bool:
        $block
    else:
        $block

    if $bool:
        $block
    elif $bool:
        $block

    if $bool:
        $exit

    if $bool:
        $block
        $exit

    if &opt is not None:
        @int = &opt
        $$block

    if @any := re.#match(#pattern, $str):
        @str = @any.group(1)
        $$block

    try:
        $block
        $block
    except #error:
        $block

    try:
        $block
        if $bool:
            raise ValueError($str)
    except #error as @any:
        $block
    else:
        $block

    try:
        if $bool:
            $exit
        $block
    finally:
        $block

    try:
        @int = int($str)
    except ValueError:
        @int = #int
    $$block
""")

LOOPS = paragraphs("""
    for @row in $rows:
        $$turn

    for @row in &rows:
        $$turn

    for @int in $ints:
        $$turn

    for @str in $strs:
        $$turn

    for @str in $set:
        $$turn

    for @str, @int in $dict.items():
        $$turn

    for @str, @ints in &groups.items():
        $$turn

    for @int in range($int):
        $$turn

    for @int, @row in enumerate($rows):
        $$turn

    for @str, @int in zip($strs, $ints):
        $$turn

    for @int in $ints:
        if $$bool:
            break
        $$turn
    else:
        $block

    @int = #int
    while @int < $int:
        @int += #n
        $$turn

    for @int in islice($ints, #n):
        $$turn

    while True:
        $turn
        if $bool or flag():
            break

    while flag():
        $turn
    else:
        $block

    @ints = list($ints)
    while @ints:
        @int = @ints.pop()
        $$turn
""")

HELPERS = paragraphs("""
    def @any(@int, @str=#str):
        $$body
        return $$int
    adjust($str, @any($int))

    def @any(@int):
        if $$bool:
            return #int
        $$body
        return @int
    &int = @any($int) + @any(#int)

    def @any(@ints, *, @int=#int):
        @ints.append($$int)
    @any(&ints)
    adjust(#str, len(&ints))

    def @any(@int):
        nonlocal &int
        &int += @int
    for @int2 in $ints:
        @any(#n)
    adjust(#str, &int)

    def @any(@int, @any2=[]):
        @any2.append(@int)
        return len(@any2)
    adjust(#str, @any($int) + @any($int))

    @any = lambda: &int
    $block
    adjust(#str, @any())

    @any = (adjust($$str, $$int) for @int in $ints)
    $block
    if $bool:
        list(@any)

    [adjust($$str, $$int) for @row in $rows if $$bool]

    (pay if $bool else adjust)($str, #n)

    def @any(@ints):
        for @int in @ints:
            if $$bool:
                yield @int
            $$body
    for @int2 in @any($ints):
        adjust($str, @int2)
        $turn

    def @any(@int):
        global @any2
        @any2 = @int
    @any($int)
    for @int2 in $ints:
        @any($int)
    adjust(#str, @any2)

    @any = [Entry(@row.#column, $$int) for @row in $rows]
    for @any2 in sorted(@any, key=attrgetter('amount'))[:#n]:
        adjust(@any2.name, @any2.amount)

    @any = [{'who': @row.#column, 'sums': [@row.amount]} for @row in $rows]
    for @any2 in @any:
        @any2['sums'].append($int)
    for @any2 in @any:
        adjust(@any2['who'], len(@any2['sums']))
""")

# The shapes that invariants are inferred for, with room for a statement that spoils them.
IDIOMS = paragraphs("""
    @int = 0
    for @row in $rows:
        if @row.amount > 0 and @int + @row.amount <= #n:
            pay(@row.#column, @row.amount)
            @int += @row.amount
        $$aside

    @int = #n
    for @int2 in $ints:
        if @int2 <= 0 or @int2 > @int:
            $jump
        $$aside
        pay($str, @int2)
        @int -= @int2

    @int = 0
    for @str in $strs:
        if @int #order #n:
            $jump
        adjust(@str, #int)
        $$aside
        @int += 1

    @set = set()
    for @row in $rows:
        if @row.name not in @set:
            adjust(@row.#column, #int)
            @set.add(@row.name)
        $$aside

    @strs = []
    for @row in $rows:
        if $$bool and @row.name not in @strs:
            @strs.append(@row.#column)
        $$aside
    for @str in @strs:
        pay(@str, #n)

    @ints = []
    for @int in $ints:
        if #int <= @int <= #n:
            @ints.append(@int)
        $$aside
    for @int in @ints[:#n2]:
        adjust($str, @int)

    @dict = {}
    for @row in $rows:
        @dict[@row.#column] = @dict.get(@row.#column, 0) + #n
        $$aside
    for @str, @int in @dict.items():
        adjust(@str, @int)

    @tally = Counter()
    for @str in $strs:
        if @tally[@str] < #n:
            adjust(@str, 1)
            @tally[@str] += 1
        $$aside

    @groups = defaultdict(list)
    for @row in $rows:
        @groups[@row.#column].append($$int)
    for @str, @ints in @groups.items():
        $$aside
        adjust(@str, len(@ints))

    @rows = [@row for @row in $rows if @row.amount > #int]
    if sum(@row.amount for @row in @rows) <= #n:
        for @row in @rows:
            adjust(@row.#column, @row.amount)
            $$aside

    for @str in &strs:
        put(@str, #n)
    $aside
    for @str in &strs:
        put(@str, 0)
        $$aside

    @opt = None
    for @int in $ints:
        if @int <= #n and (@opt is None or @int #order @opt):
            @opt = @int
        $$aside
    if @opt is not None:
        adjust(#str, @opt)

    for @int in $ints:
        adjust(#str, #n)
        if $$bool:
            break

    for @int in $ints:
        adjust(#str, #n)
        $$aside
        adjust(#str, -#n)

    for @str in $strs:
        if #word not in @str:
            note(#str + $$str)
""")
