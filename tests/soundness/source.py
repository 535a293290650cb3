"""Makes a whole program of a body for `main`, with just the imports and classes that it uses."""

import functools
import re
from pathlib import Path
from textwrap import indent

from clauz3._loading import load
from clauz3._programs import STANDARD_MODULES
from tests.soundness.grammar.classes import DEFINITIONS

_FROM = {
    "clauz3": "ToolError",
    "collections": "Counter defaultdict namedtuple",
    "dataclasses": "dataclass field",
    "datetime": "UTC date datetime timedelta timezone",
    "decimal": "Decimal",
    "enum": "Enum IntEnum StrEnum auto",
    "itertools": "chain islice",
    "operator": "attrgetter itemgetter",
    "pathlib": "PurePosixPath",
    "typing": "NamedTuple TypedDict",
    "zoneinfo": "ZoneInfo",
}
_NAME = re.compile(r"(?<![.\w'])[A-Za-z_]\w*")


@functools.cache
def lab():
    return load([Path(__file__).parent / "tools"], shipped=False)


@functools.cache
def _imports():
    own = " ".join([*(tool.name for tool in lab().tools.values()), "Bill Item State"])
    found = {each.partition(".")[0]: f"import {each}" for each in STANDARD_MODULES}
    for module, names in (_FROM | {"tools.lab.trusted.effects": own}).items():
        found |= {name: f"from {module} import {name}" for name in names.split()}
    return found | {"dates": "import datetime as dates"}


def program(body, guarantee=None):
    """A line of the body has the same number with a guarantee as without."""
    definitions = [DEFINITIONS[name] for name in sorted(DEFINITIONS.keys() & _NAME.findall(body))]
    names = _imports().keys() & _NAME.findall("\n".join([*definitions, body]))
    return "\n".join(
        [
            "import clauz3",
            "from tools.lab.trusted import contracts as lab",
            *sorted(_imports()[name] for name in names),
            *definitions,
            f"@clauz3.guarantee(lab.{guarantee})" if guarantee else "",
            "def main():",
            indent(body, "    "),
            "",
        ]
    )
