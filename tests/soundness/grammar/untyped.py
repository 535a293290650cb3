"""Untyped JSON: `data` is any value, `obj` is meant to be a dict, and `arr` a list."""

from tests.soundness.grammar.templates import Theme, lines, paragraphs

_CONSTANTS = {
    "key": ["'name'", "'amount'", "'a'", "'b'", "'items'", "'tags'", "'owner'", "'z'"],
    "atom": ["1", "1.0", "True", "None", "'a'", "0", "''", "'1'", "2.5", "math.nan", "(1, 2)"],
    "type": lines("str ; int ; dict ; list ; float ; bool ; (int, float) ; tuple ; (list, str)"),
}
_SOURCES = {
    "data": lines("""
        anything() ; anything() ; json.loads(document()) ; fetch().get(#key) ; &obj.get(#key)
        anything() if flag() else pow(price(), 1)
    """),
    "obj": lines("""
        fetch() ; fetch() ; fetch() ; json.loads(document()) ; fetch()['owner']
        {'name': text(), 'amount': small(), 'tags': [], 'items': []}
    """),
    "arr": lines("""
        records() ; few_records() ; fetch()['items'] ; &obj['items'] ; fetch()['b'] ; &obj['tags']
        json.loads(document())['b'] ; list(csv.DictReader(io.StringIO(sheet()))) ; []
    """),
}
_EXPRESSIONS = {
    "data": lines("""
        $obj[#key] ; $obj.get(#key) ; $obj.get(#key, #atom) ; $obj.get($str, $data) ; $obj[$data]
        $obj.get('owner', {}).get(#key) ; $obj['items'][#int][#key] ; $arr[#int] ; $arr[$data]
        $data[#int] ; $data[#key] ; $data[:#n] ; $data[$data:] ; ($data or #atom) ; ($data + $data)
        ($data - $int) ; ($data * #n) ; ($data / $data) ; ($data // $data) ; ($data % $data)
        (-$data) ; (+$data) ; abs($data) ; round($data) ; round($data, 1) ; ($data | $data)
        ($data & $data) ; ($data ** 2) ; #best($data, $data) ; #best($data, #int) ; #best($arr)
        #best($arr, key=lambda @data: $$data, default=None) ; sum($arr) ; next(iter($data), None)
        sum(@obj[#key] for @obj in $arr) ; copy.deepcopy($data) ; copy.copy($data) ; $data.copy()
        json.loads(json.dumps($data)) ; ($data if $bool else $int) ; {1: 'a', 'a': 2}.get($data)
        {$data: 1, $data: 2}[$data] ; [$int, $str][$data] ; $obj ; $arr ; divmod($data, #n)[1]
        $dict.get($data) ; $data.pop() ; ($str % $data) ; ($data * $data) ; $data.get($data)
        ($data ^ $data) ; ($data << 1) ; (~$data) ; (&data & &data)
    """),
    "obj": lines("""
        $obj['owner'] ; $arr[#int] ; $obj.get('owner') ; ($obj.get('owner') or {}) ; dict($obj)
        {**$obj, #key: $data} ; ($obj | $obj) ; $obj.copy() ; copy.deepcopy($obj) ; dict($data)
        {'name': $data, 'items': $arr, 'tags': $strs} ; create($obj) ; dict($obj, a=$ints)
        {@data: @data2 for @data, @data2 in $obj.items() if $$bool} ; dict.fromkeys($arr, $data)
        {@obj[#key]: @obj for @obj in $arr} ; dict(zip($arr, $arr)) ; Counter($arr)
    """),
    "arr": lines("""
        $obj['items'] ; $obj.get('items', []) ; $obj['tags'] ; $obj['b'] ; $arr[:#n] ; $arr[#int:]
        $arr[::-1] ; ($arr + $arr) ; [$data, $data] ; [*$data] ; list($data) ; sorted($arr)
        sorted($arr, key=lambda @obj: @obj[#key]) ; sorted($arr, key=str) ; list(set($arr))
        [@obj for @obj in $arr if $$bool] ; [$$data for @data in $arr] ; list($obj.values())
        [@obj.get(#key) for @obj in $arr] ; list($obj.items()) ; list(reversed($data)) ; ($arr * 2)
        list(dict.fromkeys($arr)) ; $data.split(#word) ; list(csv.reader($data)) ; $arr.copy()
        sorted($arr, key=itemgetter(#key)) ; list(zip($data, $arr)) ; list(filter(None, $arr))
    """),
    "int": lines("""
        $obj['amount'] ; $obj['amount'] ; $obj.get('amount', 0) ; int($data) ; len($data)
        len($arr) ; len($obj) ; len(set($arr)) ; len({$data, $data, #atom}) ; $arr.count($data)
        $arr.index($data) ; $data.count(#word) ; len({$data: 1, #atom: 2}) ; len(range($data)[:3])
        int($obj['amount'] * 100) ; math.floor($data) ; len(Counter($arr)) ; $data.find($data)
    """),
    "float": lines("float($data) ; ($obj['amount'] * #float) ; ($data / #n)"),
    "str": lines("""
        $obj['name'] ; $obj['name'] ; $obj.get('name', #str) ; str($data) ; f"a{$data}"
        repr($data) ; f"{$data:>3}" ; f"{$data:.1f}" ; $data.#case() ; $data.strip()
        #word.join($data)
        json.dumps($data) ; json.dumps($obj, sort_keys=True) ; (#word + $data) ; ('%s' % $data)
        $data.replace(#word, $data) ; '{name}'.format(**$obj) ; '{0[name]}'.format($obj)
    """),
    "bool": lines("""
        isinstance($data, #type) ; isinstance($data, #type) ; (type($data) is int) ; bool($data)
        ($data is None) ; ($data is True) ; ($data == $data) ; ($data == #atom) ; (&data == &data)
        ($data #order $data) ; ($data #order #int) ; (0 < $obj['amount'] <= #n) ; (#key in $obj)
        ($data in $data) ; ($data in $arr) ; ($data in $obj) ; ($data in $set) ; ($data in $ints)
        ($data in (#atom, #str)) ; ($data in {1, 'a'}) ; ($obj == $obj) ; ($arr == $arr)
        ([&data] == [&data]) ; (&data in [&data]) ; ($obj is $obj) ; ($arr == $ints) ; any($data)
        $data.startswith(#word) ; ($data in $str) ; (#word in $data) ; ($obj == $dict)
        ($obj.keys() >= {'a'}) ; ($data != $data) ; (not $data > #int) ; ($data in range(3))
    """),
    "strs": lines("$obj['tags'] ; list($obj) ; sorted($obj) ; [str(@data) for @data in $arr]"),
}

# One dict or list, reached in two ways.
_ALIASED = paragraphs("""
    @arr = few_records()
    @arr[0]['amount'] = 77
    &data = @arr[-1].get('amount')

    @arr = few_records()
    for @obj in @arr:
        @obj[#key] = #atom
    &data = @arr[0].get(#key)

    @obj = json.loads(json.dumps(&obj)) if flag() else &obj
    @obj.setdefault('tags', []).append(#int)
    &int = len(&obj['tags'])

    &obj['b'] = [&obj2]
    &obj['b'][0]['amount'] = 77
    &data = &obj2.get('amount')
""")

UNTYPED = Theme(
    "untyped",
    _CONSTANTS,
    _SOURCES,
    _EXPRESSIONS,
    effects=lines("""
        send($data) ; send($obj) ; send([$data, $int]) ; create($obj) ; create({'name': $data})
        adjust($obj['name'], $obj['amount']) ; adjust(#str, $data) ; note($data) ; heat($data)
        label($data) ; label($strs, $data) ; label([], rank=$data) ; charge(#str, $data)
        adjust(**{'who': $data, 'amount': $int}) ; send(**$obj) ; mark($data) ; book($data)
        adjust(#str, len(&arr)) ; adjust(#str, len(&obj)) ; adjust(#str, len(&obj['tags']))
        send(&obj.get(#key)) ; label(**{'words': $arr}, **{$str: 1}) ; adjust($str, $int)
    """),
    changes=_ALIASED
    + lines("""
        &obj[#key] = $data ; &obj[#key] = #atom ; &obj['amount'] = #int ; &obj[$data] = $int
        &obj['amount'] += #n ; &obj['tags'] = &strs ; &obj['b'] = &ints ; &obj['owner'] = &dict
        &obj['owner'] = &obj2 ; &obj['items'] = &arr ; &obj['tags'].append($str) ; &obj.clear()
        &obj['b'].append($int) ; &obj['owner'][#key] = $int ; &obj['tags'] += [#str]
        &obj.setdefault(#key, []).append($int) ; &data = &obj.setdefault(#key, &ints)
        &obj.update($obj) ; &obj.update(a=&ints) ; &obj |= $dict ; &data = &obj.pop(#key, None)
        del &obj[#key] ; &arr.append($data) ; &arr.append(&obj) ; &arr.append(&ints) ; &arr.clear()
        &arr.extend($data) ; &arr += $data ; &data = &arr.pop() ; &arr.remove($data) ; &arr.sort()
        &arr.reverse() ; &arr[#int] = $data ; &arr[0][#key] = #atom ; &arr[-1].append(#int)
        del &arr[:1] ; &arr.insert(0, &dict) ; &arr[:1] = $data ; &data = $data ; &data += $data
        &data = &ints ; &data *= 2 ; &data, &data2 = $data ; &data, *&arr = $data ; &obj = $obj
        &ints.append(#int) ; &strs.append(#str) ; &dict[#key] = #int ; &set.add($data)
        &dict[$data] = #int ; &tally[$data] += 1 ; &groups[$data].append(#int) ; &arr = $arr
        &ints.extend($data) ; &dict.update($data) ; &int += $data ; &data[#int] = #atom
    """),
    declarations=lines("""
        @data = $data ; @data = &obj[#key] ; @obj = $obj ; @obj = &obj ; @obj = &arr[0]
        @obj = &obj['owner'] ; @arr = $arr ; @arr = &obj['tags'] ; @arr = &obj['b']
        @obj = dict(&obj) ; @arr = list(&arr) ; @obj = copy.deepcopy(&obj) ; @int = $int
        @obj = &obj if $bool else &dict ; @arr = &arr if $bool else &ints ; @bool = $bool
    """),
    branches=paragraphs("""
        if isinstance(&data, int) and #int <= &data <= #n:
            $aside
            adjust($str, &data)

        if 0 < &obj['amount'] <= #n:
            $aside
            pay($str, &obj['amount'])

        if isinstance(&data, #type):
            $block
        else:
            $block

        if #key in &obj:
            $aside
            @data = &obj[#key]
            $$block

        if not (&data > #n or &data < 1):
            adjust(#str, int(&data))

        match $data:
            case {'name': str(@str), 'amount': @data}:
                adjust(@str, @data)
            case [@data, *_]:
                send(@data)
            case 1 | 'a' | None:
                $block
            case int() | float():
                $block
    """),
    loops=paragraphs("""
        for @obj in $arr:
            $$turn

        for @obj in &arr[:#n]:
            $$turn

        for @data in $data:
            $$turn

        for @str, @data in $obj.items():
            $$turn

        for @strs in csv.reader(io.StringIO(sheet())):
            $$turn

        for @obj in csv.DictReader(sheet().splitlines()):
            $$turn

        @data = None
        while True:
            @obj = fetch(@data)
            &arr.extend(@obj['items'])
            $$turn
            if not (@data := @obj.get('next')):
                break
    """),
    idioms=paragraphs("""
        @set = set()
        for @obj in $arr:
            if @obj[#key] not in @set:
                @set.add(@obj[#key])
                $$aside
                send(@obj[#key])

        @set = set()
        for @data in $arr:
            if @data in @set:
                continue
            @set.add(@data)
            note(str(@data))

        @set = set()
        for @int in range(#n):
            for @obj in fetch(@int)['items']:
                if @obj['name'] not in @set:
                    adjust(@obj['name'], 1)
                    $$aside
                    @set.add(@obj['name'])

        @groups = defaultdict(list)
        for @obj in $arr:
            @groups[@obj[#key]].append(@obj)
        for @data, @arr in @groups.items():
            $$aside
            adjust(str(@data), len(@arr))

        @int = 0
        for @obj in $arr:
            if 0 < @obj['amount'] <= #n - @int:
                $$aside
                pay(@obj['name'], @obj['amount'])
                @int += @obj['amount']

        @arr = [@obj for @obj in $arr if 0 < @obj['amount'] <= #n]
        $$aside
        for @obj in @arr[:#n2]:
            pay(#str, @obj['amount'])
            $$aside

        for @data in sorted({@obj[#key] for @obj in $arr}, key=str):
            send(@data)

        if len(&arr) <= #n:
            for @data in &arr:
                adjust(#str, 1)
                $$aside
    """),
)
