"""The arguments of each function. `library` explains the notation."""

_PATH_FUNCTIONS = """
    isabs split splitext basename dirname normpath: ($str) ; ($url) ; ($path)
    join: ($str, $str) ; ($path, $str, $url)
"""

FUNCTIONS = {
    "builtins": """
        abs: ($int) ; ($float) ; ($dec) ; ($span)
        all any len sorted list tuple set frozenset bool: ($ints) ; ($str)
        ascii repr str callable: ($str) ; ($data) ; ($float)
        bin hex oct chr: ($int)
        divmod: ($int, $int) ; ($float, $float) ; ($dec, $dec) ; ($span, $span)
        format: ($int, '03d') ; ($float, $str) ; ($data)
        isinstance: ($data, #type)
        iter reversed enumerate: list(~($ints))
        max min: ($ints) ; ($int, $float) ; ($strs, key=len, default=$str)
        next: (iter($ints)) ; (iter($ints), $int)
        ord: ($str[:1])
        pow: ($int, #small) ; ($float, $float) ; ($int, -1) ; ($int, $int, #n) ; ($int, 0.5)
        print: ($str, $int, sep=$str) ; ($data, file=&buffer, end=$str) ; ($str, file=sys.stderr)
        round: ($float) ; ($float, #int) ; ($dec, #small) ; ($int, #int)
        sorted: ($strs, key=len, reverse=$bool)
        sum: ($ints) ; ($sample, $int)
        bytes: (#small) ; ($str, #codec) ; ($ints)
        str: ($bytes, #codec) ; ($bytes)
        dict: ($dict, a=$int) ; (zip($strs, $ints))
        dict.fromkeys: ($strs) ; ($strs, $int)
        str.maketrans: ('ab', $str) ; ({'a': $str}) ; ('a', 'b', $str)
        enumerate: list(~($strs, $int))
        filter: list(~(None, $ints)) ; list(~(lambda @int: $$bool, $ints))
        map: list(~(str, $ints)) ; list(~(max, $ints, $ints))
        zip: list(~($ints, $strs)) ; list(~($ints, $strs, strict=$bool))
        range: list(islice(~($int, $int), 3)) ; len(~(#int, $int, $int))
        float int: ($str) ; ($float) ; ($dec) ; ($bytes)
        int: ($str, 16) ; ($str, base=#small)
        type: (~($data) is int)
        SystemExit: isinstance(~($int), Exception)
    """,
    "base64": """
        b64encode urlsafe_b64encode b32encode b16encode: ($bytes)
        b64decode urlsafe_b64decode b32decode b16decode: ($bytes) ; ($str)
        b64decode: ($str, validate=$bool)
    """,
    "bisect": "bisect bisect_left bisect_right insort insort_left insort_right: (&ints, $int)",
    "calendar": """
        isleap: ($int)
        monthrange: ($int, #small)
        weekday: ($int, #small, #n)
        timegm: ($time.timetuple()) ; ((2024, 1, 1, 0, $int, $float))
    """,
    "contextlib": "suppress: ~(ValueError)",
    "email.utils": """
        parsedate_to_datetime: ('Tue, 1 Oct 2024 10:00:00 ' + $str) ; ($str)
        parseaddr: ($str)
        formataddr: (($str, $str)) ; (($str, 'a@b'), #codec)
    """,
    "collections": """
        Counter: ($strs) ; ($dict) ; (a=$int)
        defaultdict: ~(int)[$str] ; (list) ; (int, $dict)
        deque: list(~($ints)) ; list(~($ints, maxlen=#small)) ; ~($strs)[$int]
        namedtuple: ~('P', ['x', 'y'])($int, $str)
    """,
    "copy": "copy deepcopy: ($ints) ; ($data) ; ([&ints, &ints])",
    "csv": """
        reader: list(~($strs)) ; list(~(&buffer, delimiter=#word)) ; next(~($strs, strict=$bool))
        reader: list(~(['1,2'], quoting=csv.QUOTE_NONNUMERIC)) ; list(~($strs, quoting=#small))
        DictReader: list(~($strs)) ; list(~(io.StringIO(sheet()), $strs, restval=$int))
        DictReader: list(~(io.StringIO(sheet()), restkey=$str))
        writer: ~(&buffer, delimiter=#word, quoting=#small).writerow($strs)
        writer: ~(sys.stdout).writerow($ints)
        DictWriter: ~(&buffer, $strs).writerow($dict) ; ~(&buffer, fieldnames=$strs).writeheader()
    """,
    "dataclasses": """
        asdict astuple: (Entry($str, $int)) ; ($basket)
        replace: (Entry($str), amount=$int)
    """,
    "datetime": """
        date: ($int, #small, #n)
        datetime: (2024, #n, $int, #small, tzinfo=#zone)
        time: ($int, #small) ; (1, tzinfo=#zone)
        timedelta: ($int) ; (#unit=$float) ; (days=$int, hours=$int)
        timezone: ($span) ; datetime(2024, 1, 1, tzinfo=~($span, $str))
        timezone.utc: $time.replace(tzinfo=~)
        date.min date.max datetime.min datetime.max time.min time.max: ~
        timedelta.min timedelta.max: (~ - $span)
        date.today datetime.today datetime.utcnow datetime.now: ~().year
        datetime.now: (~(#zone) > $time) ; (~(tz=#zone).tzinfo is None)
        date.fromisoformat datetime.fromisoformat: (str($date)) ; ($str) ; ('2024W011')
        time.fromisoformat: (str($clock)) ; ($str) ; ('12:30+01:00')
        date.fromordinal datetime.fromordinal: ($int)
        date.fromisocalendar datetime.fromisocalendar: (2024, $int, #n)
        date.fromtimestamp datetime.fromtimestamp datetime.utcfromtimestamp: ($int) ; ($float)
        datetime.fromtimestamp: ($int, #zone)
        datetime.strptime: (str($date), '%Y-%m-%d') ; ($str, $str) ; ('1 May +0100', '%d %b %z')
        datetime.combine: ($date, $clock) ; ($date, $clock, tzinfo=#zone)
    """,
    "decimal": "Decimal: ($str) ; ($int) ; ($float) ; ($dec) ; ()",
    "difflib": "get_close_matches: ($str, $strs) ; ($str, $strs, n=#n, cutoff=$float)",
    "fnmatch": "fnmatch fnmatchcase: ($str, $str) ; ($str, '[b-a]*')\nfilter: ($strs, $str)",
    "functools": """
        lru_cache: ~(maxsize=#small)(lambda @any: @any)($str)
        cache lru_cache: ~(lambda @int: [$$int])($int)
        partial: ~(max, $int)($int) ; ~(sorted, reverse=$bool)($ints)
        reduce: (lambda @int, @int2: $$int, $ints) ; (operator.add, $ints, $int)
        wraps: ~(lambda: 1)(lambda @int: $$int)($int)
    """,
    "hashlib": """
        md5 sha1 sha224 sha256 sha384 sha512 sha3_256: ~($bytes).hexdigest() ; ~().digest()
    """,
    "heapq": """
        heapify heappop: (&ints)
        heappush heapreplace heappushpop: (&ints, $int)
        nlargest nsmallest: ($int, $ints) ; (#small, $strs, key=len)
    """,
    "html": "escape unescape: ($str)\nescape: ($str, quote=$bool)",
    "io": "StringIO: ~($str).read() ; ~($str, newline=$str).getvalue() ; list(~($str))",
    "itertools": """
        accumulate: list(~($ints)) ; list(~($ints, max, initial=$opt))
        batched: list(~($ints, $int))
        chain product zip_longest compress: list(~($ints, $strs))
        chain.from_iterable: list(~([$ints, $strs])) ; list(~($strs))
        combinations permutations: list(~($ints, 2))
        count: list(islice(~($int, $int), #n))
        cycle repeat: list(islice(~($ints), #n))
        repeat: list(~($str, #int))
        dropwhile takewhile filterfalse: list(~(lambda @int: $$bool, $ints)) ; list(~(bool, $strs))
        groupby: [(@any, list(@any2)) for @any, @any2 in ~($ints)] ; [@any for @any, _ in ~($strs)]
        groupby: {@any: len(list(@any2)) for @any, @any2 in ~(sorted($strs), key=len)}
        groupby: [list(@any) for _, @any in list(~($ints))]
        islice: list(~($ints, $int)) ; list(~($ints, $int, $opt)) ; list(~($ints, #int, None, $int))
        pairwise: list(~($ints))
        starmap: list(~(max, zip($ints, $ints)))
        zip_longest: list(~($ints, $ints, fillvalue=$int))
    """,
    "json": """
        dumps: ($data) ; ($dict, indent=#small, sort_keys=$bool) ; ($dec, default=str)
        dumps: ($str, ensure_ascii=$bool) ; ($float, allow_nan=$bool)
        loads: ($str) ; ($bytes) ; (document(), parse_float=Decimal) ; (document(), parse_int=str)
    """,
    "logging": """
        basicConfig: (level=logging.INFO) ; (format='%(asctime)s %(message)s', stream=sys.stdout)
        debug info warning error exception critical: ($str) ; ('%s %d', $str, $data)
        getLogger: ~($str).info($data, exc_info=$bool)
    """,
    "math": """
        acos asin atan ceil cos degrees exp fabs floor isfinite isinf isnan: ($float) ; ($int)
        log log1p log10 log2 radians sin sqrt tan trunc: ($float) ; ($int) ; ($dec)
        atan2 copysign fmod hypot isclose log pow: ($float, $float)
        factorial isqrt: (#small) ; (min($int, 20))
        gcd lcm: ($int, $int)
        comb: ($int, #small)
        prod: ($ints, start=$int)
        fsum prod: ($sample) ; (@int / 2 for @int in $ints)
    """,
    "operator": """
        add sub mul: ($int, $float)
        and_ or_: ($set, $set) ; ($bool, $bool) ; ($int, $int)
        attrgetter: ~('name', 'id')($row) ; ~('year')($date)
        itemgetter: ~($int)($ints) ; ~('a', $str)($dict)
    """,
    "os.path": _PATH_FUNCTIONS,
    "posixpath": _PATH_FUNCTIONS,
    "pathlib": "PurePosixPath: ($str) ; ($path, $str) ; (~($str) / $str) ; ($str / ~($str))",
    "re": """
        match fullmatch search: ~(#pattern, $str) ; bool(~($str, $str)) ; ~('a', $str, re.I)
        prefixmatch: ~(#pattern, $str) ; bool(~($str, $str))
        findall split: (#pattern, $str) ; (#chars, $str, flags=re.M) ; ($str, $str)
        sub subn: (#chars, $str, $str) ; (#pattern, lambda @any: @any[0] * 2, $str, count=#small)
        finditer: [@any.span() for @any in ~(#pattern, $str)]
        compile: ~($str).findall($str) ; ~(#chars, re.I | re.S).pattern
        escape: ($str)
    """,
    "statistics": """
        fmean geometric_mean harmonic_mean mean median median_high median_low mode: ($sample)
        multimode pstdev pvariance quantiles stdev variance: ($sample)
        mean median mode multimode: (@int for @int in $ints) ; ($strs)
        quantiles: ($sample, n=#n, method='inclusive')
        correlation covariance linear_regression: ([$int, 1, 2], [$float, 5, 3])
    """,
    "string": """
        capwords: ($str) ; ($str, $str)
        Template: ~('$$ $a').substitute(a=$int)
    """,
    "sys": "exit: ($int) ; () ; ($data)",
    "textwrap": """
        wrap fill shorten: ($str, $int) ; ($str, width=12, placeholder=$str)
        dedent: ($str)
        indent: ($str, $str)
    """,
    "time": """
        time time_ns monotonic monotonic_ns perf_counter: (~() > $int) ; (~() == ~())
        sleep: ($int) ; ($float)
        gmtime localtime: ($int) ; ~($float).tm_year ; ~()[0]
        strftime: ('%Y') ; ($str, time.gmtime($int))
    """,
    "unicodedata": """
        category combining name: ($str[:1])
        name: ($str[:1], $int)
        normalize: ('NFKD', $str)
    """,
    "urllib.parse": """
        urlparse urlsplit parse_qs parse_qsl quote quote_plus unquote unquote_plus: ($url)
        urlparse urlsplit: ($url, $str)
        parse_qs parse_qsl: ($url, keep_blank_values=$bool)
        quote quote_plus: ($str, safe=$str) ; ($bytes)
        urljoin: ($url, $url)
        urlunparse: (($str, $str, $str, '', '', $str)) ; (urllib.parse.urlparse($url))
        urlunsplit: (($str, $str, $str, '', $str)) ; ([$str, '', '', '', ''])
        urlencode: ($dict) ; ($obj, doseq=$bool)
    """,
    "zoneinfo": "ZoneInfo: $time.astimezone(~('Europe/London')) ; ~($str).key",
}
