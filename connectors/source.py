"""Where a layer's calls go and with which secrets: the contents of its connection.yaml."""

import json
import os
import re
import shlex
from dataclasses import asdict, dataclass, field
from typing import Any
from urllib.parse import quote, urlsplit

from clauz3._declarations import signatures
from clauz3._declarations.servers import NotReady
from connectors.errors import Unusable

_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_VARIABLE = re.compile(rf"\$\{{({_NAME})\}}")
_CREDENTIAL = re.compile(r"auth|cookie|token|secret|password|apikey|(?<![a-z])key", re.I)
_SHORTEST_SECRET = 6  # hiding a shorter value, such as "true", would garble ordinary answers


@dataclass(frozen=True)
class Source:
    mcp: str = ""  # a command or a URL
    openapi: str = ""  # a file or a URL, which only `--update` reads again
    base_url: str = ""
    headers: dict[str, str] = field(default_factory=dict)  # with ${VARIABLE} in place of a secret
    secrets: list[str] = field(default_factory=list)  # the variables that a command is given
    only: list[str] = field(default_factory=list)
    sign: bool = False  # whether each call carries the service's signature

    def __post_init__(self) -> None:
        """Raises Unusable. No message quotes a value, which could hold a secret."""
        for name, value in vars(self).items():
            expected = {"headers": dict, "secrets": list, "only": list, "sign": bool}.get(name, str)
            items = value.values() if isinstance(value, dict) else () if name == "sign" else value
            if type(value) is not expected or not all(isinstance(each, str) for each in items):
                raise Unusable(f"`{name}` has a value of the wrong type.")
        if bool(self.mcp.strip()) == bool(self.openapi):
            raise Unusable("Give either --mcp or --openapi.")
        if self.base_url and (self.mcp or not is_url(self.base_url) or "?" in self.base_url):
            raise Unusable("--base-url goes with --openapi, and is like https://example.com/v1.")
        if self.sign and self.mcp:
            raise Unusable("--sign goes with --openapi. Calls to an MCP server are not signed.")
        if self.sign and (ours := {*map(str.lower, self.headers)} & {*signatures.HEADERS}):
            raise Unusable(f"--sign sets the header {min(ours)}, so --header cannot.")
        for url in filter(is_url, (self.mcp, self.openapi, self.base_url)):
            _check_url(url)
        for name, text in self.headers.items():
            _check_header(name, text)
        if not all(re.fullmatch(_NAME, each) for each in self.secrets):
            raise Unusable("--secret takes the name of an environment variable, not its value.")
        if self.command and self.headers:
            raise Unusable("A command has no headers. Give it a variable with --secret.")
        if not self.command and (unused := set(self.secrets) - set(self._in_headers)):
            example = f"--header 'Authorization: Bearer ${{{min(unused)}}}'"
            raise Unusable(f"A server at a URL gets a secret in a header: {example}.")

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Source":
        if unknown := data.keys() - cls.__annotations__.keys():
            raise Unusable(f"`{min(unknown)}` is not one of {', '.join(cls.__annotations__)}.")
        return cls(**data)

    def as_data(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value}

    @property
    def command(self) -> list[str]:
        """Empty unless the server is one that we start."""
        try:
            return [] if is_url(self.mcp) else shlex.split(self.mcp)
        except ValueError as error:
            raise Unusable(f"The command cannot be split into words: {error}.") from None

    @property
    def origin(self) -> str:
        return origin_of(self.base_url or self.mcp)

    @property
    def own_headers(self) -> list[str]:
        """The names of those that we set, which a program therefore cannot."""
        return [*self.headers, *(signatures.HEADERS if self.sign else ())]

    @property
    def variables(self) -> list[str]:
        return sorted({*self.secrets, *self._in_headers})

    @property
    def _in_headers(self) -> list[str]:
        return [name for text in self.headers.values() for name in _VARIABLE.findall(text)]

    def environment(self) -> dict[str, str]:
        if missing := [name for name in self.variables if not os.environ.get(name)]:
            raise NotReady(f"The environment variable {missing[0]} is not set.")
        return {name: os.environ[name] for name in self.variables}

    def filled_headers(self) -> dict[str, str]:
        values = {name: value.strip() for name, value in self.environment().items()}
        for name, value in values.items():
            if not re.fullmatch("[ -~]+", value):
                raise NotReady(f"{name} has a character that a header cannot hold.")
        return {
            name: _VARIABLE.sub(lambda found: values[found[1]], text)
            for name, text in self.headers.items()
        }

    def hide(self, data: Any) -> Any:
        """JSON data or text, with the name of each secret's variable in place of its value."""
        values = {name: os.environ.get(name, "").strip() for name in self.variables}
        spellings = {
            spelling: f"[{name}]"
            for name, whole in values.items()
            # The last word alone too, as a server may repeat the token of "Bearer TOKEN".
            for value in (whole, whole.rpartition(" ")[2])
            if len(value) >= _SHORTEST_SECRET
            for spelling in _spellings(value)
        }
        pattern = re.compile("|".join(map(re.escape, sorted(spellings, key=len, reverse=True))))

        def hidden(value: Any) -> Any:
            if isinstance(value, dict):
                return {hidden(key): hidden(item) for key, item in value.items()}
            if isinstance(value, list):
                return [hidden(item) for item in value]
            if isinstance(value, str):
                return pattern.sub(lambda found: spellings[found[0]], value)
            return spellings.get(str(value), value)

        return hidden(data) if spellings else data


def _spellings(secret: str) -> list[str]:
    """As it is, and as it may stand in JSON text or a URL."""
    escaped = json.dumps(secret)[1:-1]
    return [secret, escaped, escaped.replace("/", "\\/"), quote(os.fsencode(secret), safe="")]


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.lower()}"


def _check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        is_plain = parts.hostname and parts.port != 0 and re.fullmatch(r"[^\s#{}\\]+", url)
    except ValueError:
        is_plain = False
    if not is_plain or not url.isprintable():
        raise Unusable("A URL needs a host and a valid port, and no space, brace or `#`.")
    if "@" in parts.netloc or _CREDENTIAL.search(parts.query):
        raise Unusable("A secret in a URL would be written to a file. Send it with --header.")


def _check_header(name: str, text: str) -> None:
    if not re.fullmatch(r"[\w-]+", name, re.ASCII) or not re.fullmatch("[ -~]+", text):
        raise Unusable("Write a header as 'Name: text ${VARIABLE}', in ASCII and single quotes.")
    if "$" in _VARIABLE.sub("", text):
        raise Unusable(f"In the header {name}, write a variable as ${{VARIABLE}}.")
    if _CREDENTIAL.search(name) and not _VARIABLE.search(text):
        raise Unusable(
            f"The header {name} would put a secret in a file. Name its variable instead, in "
            f"single quotes: '{name}: ${{VARIABLE}}'."
        )
