"""The arguments of each method and property. `library` explains the notation."""

_CLOCK = """
    hour minute second microsecond tzinfo: ~
    utcoffset dst tzname isoformat: ()
    isoformat: (timespec='minutes')
    replace: (hour=$int) ; (tzinfo=#zone)
"""

MEMBERS = {
    "str": """
        lower upper casefold title capitalize swapcase strip lstrip rstrip split rsplit: ()
        isdigit isdecimal isnumeric isalpha isalnum isspace isascii isprintable islower: ()
        isupper istitle isidentifier splitlines expandtabs encode: ()
        startswith endswith strip lstrip rstrip removeprefix removesuffix split rsplit: ($str)
        find rfind index rindex count partition rpartition: ($str)
        startswith endswith find rfind index rindex count split rsplit: ($str, $int)
        find rfind count startswith: ($str, $int, $int)
        replace: ($str, $str) ; ($str, $str, $int)
        ljust rjust center zfill expandtabs: (#small)
        ljust rjust center: (#small, $str)
        splitlines: ($bool)
        join: ($strs)
        translate: (str.maketrans('a', 'b', $str)) ; ({97: $str})
        encode: (#codec) ; (#codec, errors='ignore')
    """,
    "str/template": "format: ($data, a=$int) ; (*$strs, **$dict)\nformat_map: ($dict) ; ($obj)",
    "bytes": """
        decode hex strip lstrip rstrip: ()
        decode: (#codec, 'replace')
        strip lstrip rstrip: ($bytes)
        replace: ($bytes, $bytes)
    """,
    "int": "bit_length: ()",
    "float": "is_integer: ()",
    "list tuple": "index count: ($int)",
    "list": """
        append remove pop: ($int)
        extend: ($ints)
        insert: ($int, $int)
        pop sort reverse clear copy: ()
        sort: (key=abs, reverse=$bool)
    """,
    "set frozenset": """
        copy: ()
        union intersection difference symmetric_difference issubset issuperset isdisjoint: ($strs)
        union: (*[$strs for _ in $ints])
    """,
    "set": "clear pop: ()\nadd remove discard: ($str)\nupdate: ($strs)",
    "dict defaultdict Counter": """
        clear copy popitem: ()
        keys values items: list(~())
        get setdefault pop: ($str) ; ($str, $int)
        update: ($dict) ; (a=$int)
    """,
    "Counter": "most_common: () ; ($int)\ntotal: ()",
    "deque": """
        append appendleft rotate: ($int)
        extend: ($ints)
        clear pop popleft rotate: ()
    """,
    "is_named_tuple": "_asdict: ()\n_replace: (amount=$int)",
    "Decimal": """
        normalize to_integral_value to_integral copy_abs copy_negate sqrt: ()
        is_finite is_nan is_infinite is_zero is_signed: ()
        quantize copy_sign min max: ($dec)
        quantize: (#dec, rounding=#rounding)
        to_integral_value: (rounding=#rounding)
        scaleb: (#int)
    """,
    "date datetime": """
        year month day: ~
        weekday isoweekday toordinal isocalendar isoformat timetuple: ()
        timetuple: ~()._asdict() ; ~().tm_yday
        isocalendar: ~().week ; ~()._asdict()
        replace: (year=$int) ; (day=#n)
    """,
    "date datetime time": "strftime: ($str) ; ('%Y %b %d %p') ; ('%c%z%Z')",
    "datetime time": _CLOCK,
    "datetime": "date time timetz timestamp astimezone: ()\nastimezone: (#zone)\nisoformat: ($str)",
    "timedelta": "days seconds microseconds: ~\ntotal_seconds: ()",
    "ZoneInfo": "key: ~",
    "PurePosixPath": """
        name stem suffix parent suffixes parts: ~
        as_posix is_absolute: ()
        with_name with_stem joinpath relative_to match is_relative_to: ($str) ; ('a')
        with_suffix: ($str) ; ('.a')
    """,
    "Pattern": """
        match fullmatch search findall split: ($str) ; ($str, #small)
        finditer: [@any[0] for @any in ~($str)]
        sub subn: ($str, $str)
        pattern: ~
    """,
    "Match": """
        group groups groupdict start end span: ()
        group start end span: (1) ; ($int)
        groups groupdict: ($int)
        lastgroup: ~
    """,
    "Template": "substitute safe_substitute: ($dict) ; (a=$data)",
    "ParseResult SplitResult": "hostname username password port: ~\ngeturl: ()",
    "Hash": "update: ($bytes)\nhexdigest digest: ()",
    "StringIO": """
        getvalue read readline readlines tell truncate: ()
        close: (~(), &buffer.getvalue() if $bool else 0)
        read readline seek truncate: (#int)
        seek: (~(sys.maxsize), &buffer.write($str))
        write: ($str)
        writelines: ($strs)
    """,
    "TextIOBase": "write: ($str)\nflush: ()",
    "Logger": """
        debug info warning error exception critical: ($str, $data)
        setLevel: (logging.DEBUG) ; ('INFO')
    """,
    "PlainWriter": "writerow: ($strs) ; ([$data, $float])\nwriterows: ([$ints, $strs])",
    "Writer": "writeheader: ()\nwriterow: ($dict)\nwriterows: ([$dict, $obj])",
    "Reader": "line_num: ~",
    "DictReader": "fieldnames line_num: ~",
}
