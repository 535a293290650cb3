"""What to write in place of a module or a builtin that programs cannot use."""

_TOOLS = "Use a tool: `clauz3 tools` lists them."
_REPLACEMENTS = {
    "requests httpx aiohttp urllib3 http urllib.request socket": "Use a tool, such as `http_get`.",
    "smtplib email imaplib": "Use a tool, such as `send_email`.",
    "sqlite3 psycopg psycopg2 sqlalchemy": "Use a tool, such as `query`.",
    "subprocess os.system": _TOOLS,
    "open shutil glob tempfile io.open os.listdir os.walk os.remove os.makedirs os.path.exists "
    "os.path.isfile os.path.isdir os.path.getsize json.load json.dump": (
        "Use tools for files, such as `read_file`, and work on their text."
    ),
    "pathlib.Path": "Use `pathlib.PurePosixPath` for a path's text, and tools for files.",
    "os.environ os.getenv sys.argv argparse input dotenv": "Give `main` parameters, as inputs.",
    "pandas polars openpyxl": "Use `csv` with `io.StringIO`, and lists of dicts.",
    "numpy scipy": "Use `statistics` and `math`.",
    "pytz dateutil.tz": "Use `zoneinfo`.",
    "dateutil arrow pendulum": "Use `datetime`, with `fromisoformat` or `strptime`.",
    "yaml tomllib pickle": "Use `json`.",
    "bs4 lxml xml html.parser": "Use `re` and `html.unescape`.",
    "jinja2 string.Formatter": "Use f-strings or `string.Template`.",
    "pydantic attr attrs": "Use `dataclasses`.",
    "random secrets uuid": "Derive it from the data with `hashlib`, or take it as an input.",
    "asyncio threading multiprocessing concurrent": "Call the tools one after another.",
    "fractions": "Use `decimal`.",
    "pprint": "Use `json.dumps` with an `indent`.",
    "traceback warnings": "Use `logging`.",
    "tenacity backoff": "Retry in a loop, with `except clauz3.ToolError` and `time.sleep`.",
    "decimal.getcontext decimal.localcontext": "Pass `rounding=` to `quantize`.",
    "getattr setattr hasattr vars operator.methodcaller": "Name the attribute, or use a dict.",
    "eval exec compile": "Parse data with `json.loads`, `int` or `Decimal`.",
    "exit quit": "Use `sys.exit`, or return from `main`.",
    "hash id": "Use `hashlib`.",
    "super": "Use a class with no base.",
}
_BY_NAME = {name: hint for names, hint in _REPLACEMENTS.items() for name in names.split()}


def for_name(dotted: str) -> str | None:
    prefixes = (dotted.rsplit(".", cut)[0] for cut in range(dotted.count(".") + 1))
    return next((_BY_NAME[each] for each in prefixes if each in _BY_NAME), None)


def for_builtin(name: str) -> str:
    return for_name(name) or "Use the builtins that the guide lists, and tools for all else."
