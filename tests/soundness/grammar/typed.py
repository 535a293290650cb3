"""Rows with every kind of field, money, dates, and floats that overflow."""

from tests.soundness.grammar.templates import Theme, lines, paragraphs

_CONSTANTS = {
    "dec": [f"Decimal('{each}')" for each in ("1", "0.01", "2.50", "0", "-1.5", "1e28", "1e-20")],
    "date": ["date(2024, 2, 29)", "date(2024, 3, 10)", "date.max", "date.min"],
    "time": ["datetime(2024, 3, 10, 2, 30)", "datetime(2024, 11, 3, 6, 30, tzinfo=UTC)"],
    "span": lines("""
        timedelta(days=1) ; timedelta(hours=1) ; timedelta(0) ; timedelta(hours=-25)
        timedelta(microseconds=1) ; timedelta.max
    """),
    "zone": lines("""
        UTC ; ZoneInfo('America/New_York') ; ZoneInfo('America/New_York') ; None
        timezone(timedelta(hours=-5)) ; timezone.utc
    """),
    "rounding": [
        f"decimal.ROUND_{each}"
        for each in ("HALF_UP", "HALF_EVEN", "HALF_DOWN", "UP", "DOWN", "FLOOR", "CEILING")
    ],
    "special": ["'NaN'", "'sNaN'", "'Infinity'", "'-Infinity'", "'1'"],
    "unit": ["days", "hours", "weeks", "seconds", "microseconds", "milliseconds", "minutes"],
}
_SOURCES = {
    "dec": ["price()", "price()", "price()", "#dec", "Decimal(#special if flag() else price())"],
    "date": ["day()", "day()", "#date"],
    "time": ["moment()", "moment()", "moment().replace(tzinfo=#zone)", "#time"],
    "span": ["day() - day()", "timedelta(hours=small())", "#span"],
    "bill": ["bill()"],
    "bills": ["bills()", "few_bills()", "few_bills()", "[bill(), bill()]"],
}
_EXPRESSIONS = {
    "dec": lines("""
        $bill.total ; ($dec + $dec) ; ($dec - $dec) ; ($dec * $dec) ; ($dec * $int) ; ($dec / $dec)
        ($dec / #n) ; ($int - $dec) ; ($dec // $dec) ; ($dec % #n) ; ($dec ** 2) ; (-$dec) ; (+$dec)
        abs($dec) ; round($dec, 2) ; $dec.quantize(#dec) ; $dec.quantize(#dec, #rounding)
        $dec.quantize(Decimal('0.01'), rounding=#rounding) ; Decimal($int) ; Decimal($str)
        Decimal($float) ; Decimal(str($float)) ; Decimal(str($dec)) ; #best($dec, $dec)
        sum(@bill.total for @bill in $bills) ; sum([$dec, $dec], Decimal(0)) ; ($dec + $float)
        #best($dec, $int) ; ($dec or $dec) ; Decimal($data) ; ($dec + $data) ; ($dec + $bool)
    """),
    "date": lines("""
        $bill.due ; ($date + $span) ; ($date - $span) ; ($span + $date) ; $time.date()
        $date.replace(day=$int) ; date(2024, $int, $int) ; date.fromisoformat($date.isoformat())
        #best($date, $date) ; date.fromisoformat($str) ; date.fromordinal($int) ; ($date + $data)
    """),
    "time": lines("""
        ($time + $span) ; ($time - $span) ; $time.astimezone(#zone) ; $time.replace(tzinfo=#zone)
        $time.replace(fold=1) ; ($bill.paid or $time) ; #best($time, $time) ; $time.replace(hour=1)
        datetime.combine($date, dates.time(1, 30), #zone) ; datetime.fromisoformat(str($time))
    """),
    "span": lines("""
        ($date - $date) ; ($time - $time) ; ($span + $span) ; ($span - $span) ; ($span * $int)
        ($span * $float) ; ($span / $int) ; ($span // #n) ; (-$span) ; abs($span) ; ($span % $span)
        timedelta(#unit=$int) ; timedelta(#unit=$float) ; timedelta($int, $int) ; ($time - $date)
        (&time + $span - &time) ; (&time.astimezone(#zone) - &time) ; timedelta(days=$data)
    """),
    "bill": lines("$bills[#int] ; #best($bills, key=lambda @bill: @bill.due)"),
    "bills": lines("""
        $bills[:#n] ; [@bill for @bill in $bills if $$bool] ; sorted($bills, key=attrgetter('paid'))
        sorted($bills, key=lambda @bill: ($$dec, $$date))
    """),
    "int": lines("""
        int($dec) ; round($dec) ; math.floor($dec) ; math.ceil($dec) ; int($dec * 100) ; $span.days
        ($date - $date).days ; $span.seconds ; $date.weekday() ; $date.month ; $time.hour
        ($span // $span) ; len($bill.lines) ; $bill.first.amount ; $bill.size ; len({$dec, $dec})
        len({$time, $time}) ; len({$dec, $int, $float}) ; len({$date, $time}) ; len({$bill})
        $bill.extra['amount'] ; $date.toordinal() ; int($float * 1e308) ; round($float * $float)
    """),
    "float": lines("""
        float($dec) ; $span.total_seconds() ; ($span / $span) ; ($float * 1e308) ; ($float ** 2)
        ($float * $float - $float * $float) ; #best($float * 1e308, $float) ; ($float % $float)
        ($float // $float) ; math.inf ; (math.inf * $float) ; ($float ** $float) ; math.exp($float)
    """),
    "str": lines("""
        $bill.who ; $bill.email ; ($bill.email or #str) ; $bill.state.value ; $bill.state.name
        str($dec) ; f"{$dec:.2f}" ; f"{$dec:,}" ; str($date) ; $date.isoformat() ; str($time)
        $time.isoformat() ; f"{$date:%Y-%m-%d}" ; $time.strftime('%a %d %B %H:%M') ; str($span)
        f"{$date}" ; $date.strftime('%j%y%G') ; $bill.size ; str($bill.state) ; ('%.2f' % $dec)
        f"{$float * 1e308:.0f}" ; json.dumps([$dec, $date], default=str) ; f"{$time:>30}"
    """),
    "bool": lines("""
        ($dec #order $dec) ; ($dec #order $int) ; ($dec #order $float) ; (0 < $dec <= #n)
        (&dec == &dec) ; bool($dec) ; $dec.is_finite() ; ($dec in [$dec]) ; ($date #order $date)
        ($time #order $time) ; ($time #order $date) ; ($span #order $span) ; bool($span)
        ($bill.paid is None) ; ($bill.state is State.OPEN) ; ($bill.state == 'a') ; ($bill == $bill)
        ($bill.size == $data) ; ($bill.email in $strs) ; (&time.astimezone(UTC) == &time)
        (str($dec) == str($dec)) ; ($time.isoformat() == $time.isoformat()) ; ($dec #order $data)
        isinstance($time, date) ; (&time + #span > &time) ; (not $float * 1e308 * 0 > 1)
    """),
    "row": lines("$bill.lines[#int] ; $bill.first"),
    "rows": ["$bill.lines"],
}

TYPED = Theme(
    "typed",
    _CONSTANTS,
    _SOURCES,
    _EXPRESSIONS,
    effects=lines("""
        charge($str, $dec) ; charge(#str, max(0, min($dec, #n))) ; charge(#str, $int) ; book($date)
        book(min($date, #date), $time) ; book($time) ; book($date, $bill.paid) ; keep($bill)
        mark($bill.state) ; mark($str) ; label($strs, $bill.size, $opt) ; note($bill.email)
        send([$dec, $date, $time]) ; send($bill.state) ; send($span) ; heat($float) ; heat($int)
        adjust($str, $int) ; note($str) ; send($dec) ; send($bill) ; label(tuple($strs))
    """),
    changes=lines("""
        &dec += $dec ; &dec -= $dec ; &dec = $dec ; &date += $span ; &time += $span ; &time = $time
        &span = $span ; &float *= $float ; &bill.lines.append($row) ; &bill.lines.clear()
        &bill.extra['amount'] = $dec ; &bills.append($bill) ; &obj['a'] = $date ; &obj['a'] = &bill
        &int = len(&bill.lines) ; &rows = &bill.lines ; &rows.append($row) ; &data = &obj['a']
    """),
    declarations=lines("""
        @dec = $dec ; @date = $date ; @time = $time ; @span = $span ; @bill = &bills[0]
        @rows = &bill.lines ; @float = $float ; @bool = $bool ; @int = $int
    """),
    branches=paragraphs("""
        if 0 < (@dec := $dec) <= #n:
            charge($str, @dec)

        if &bill.paid is not None:
            @time = &bill.paid
            $$block

        if not (@float := $float) > #n:
            heat(@float)

        if (@date := $date) <= #date:
            book(@date + #span)

        match &bill.state:
            case State.OPEN:
                mark(&bill.state)
            case _:
                $block
    """),
    loops=paragraphs("""
        for @bill in $bills:
            $$turn

        for @row in &bill.lines:
            $$turn
    """),
    idioms=paragraphs("""
        @dec = Decimal(0)
        for @bill in $bills:
            if @bill.total > 0 and @dec + @bill.total <= #n:
                charge(@bill.who, @bill.total)
                @dec += @bill.total
            $$aside

        @dec = Decimal(#n)
        for @bill in $bills:
            @dec2 = min(@bill.total, @dec).quantize(Decimal('0.01'), #rounding)
            if @dec2 > 0:
                charge(@bill.who, @dec2)
                @dec -= @dec2

        @bills = [@bill for @bill in $bills if @bill.total > 0]
        if sum(@bill.total for @bill in @bills) <= #n:
            for @bill in @bills:
                charge(@bill.who, @bill.total)

        @set = set()
        for @bill in $bills:
            if (@str := str(@bill.total)) not in @set:
                @set.add(@str)
                charge(@bill.who, @bill.total)

        for @int in range(#n):
            book(&date + #span * @int)
            $$aside

        for @time in {$time, $time}:
            note(@time.isoformat())
    """),
)
