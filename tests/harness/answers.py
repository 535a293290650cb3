"""Answers as servers spell them, for the http layer and for connected layers."""

import gzip

PAGE = '<meta charset="Shift_JIS"><p>請求書</p>'
PLAIN = {"Content-Type": "text/plain"}
GZIP = PLAIN | {"Content-Encoding": "gzip"}

# Headers, body, and the text that they stand for
READABLE = {
    "declared in the page": ({"Content-Type": "text/html"}, PAGE.encode("shift_jis"), PAGE),
    "declared in a header": ({"Content-Type": "text/csv; charset=cp1250"}, b"\xa3", "Ł"),
    "an unknown label": ({"Content-Type": "text/csv; charset=utf8mb4"}, "é".encode(), "é"),
    "a byte order mark": (PLAIN, "é".encode("utf-8-sig"), "é"),
    "a mark and a header": ({"Content-Type": "text/csv; charset=utf-8"}, b"\xef\xbb\xbfa", "a"),
    "plain text like UTF-7": (PLAIN, b"Hi Mom -+Jjo--! +ZeVnLIqe-", "Hi Mom -+Jjo--! +ZeVnLIqe-"),
    "gzip": (GZIP, gzip.compress("é".encode()), "é"),
    "Identity": (PLAIN | {"Content-Encoding": "Identity"}, b"a", "a"),
}
# Headers, body, and the cause that the error names
UNREADABLE = {
    "undeclared": (PLAIN, b"Zo\xeb \x80", "not UTF-8"),
    "wrongly declared": ({"Content-Type": "text/csv; charset=utf-8"}, b"Zo\xeb!", "not UTF-8"),
    "not a charset": ({"Content-Type": "text/csv; charset=hex"}, b"41", "not one for text"),
    "expands too far": (GZIP, gzip.compress(bytes(9 * 2**20)), "larger than"),
    "cut short": (GZIP, gzip.compress(b"a")[:-4], "no whole answer"),
    "unknown coding": ({"Content-Encoding": "compress"}, b"a", "compressed in an unknown way"),
}
