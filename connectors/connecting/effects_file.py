"""Writes a layer's effects.py. A server's words enter it only as names and escaped docstrings."""

import re
import textwrap
from collections.abc import Collection

from connectors import schemas
from connectors.connecting import shapes
from connectors.connecting.definitions import Definition

_HEAD = '''\
"""Written by `clauz3 layer connect`, and again by --update. Make your edits in marks.yaml."""

{builtins}import clauz3 as _clauz3
import connectors as _connectors

_server = _connectors.Connection(__file__)


@_clauz3.settings
def _settings() -> _clauz3.Settings:
    return _server.settings
'''
_BUILTIN_TYPES = {"bool", "dict", "float", "int", "list", "object", "str"}
_WIDTH = 100
_MOST_ARGUMENT_CHARS = 3000  # for all of a tool's arguments


def effects_file(definitions: dict[str, Definition]) -> str:
    hidden = _BUILTIN_TYPES & definitions.keys()  # by a tool that is called `list`, say
    head = _HEAD.format(builtins="import builtins as _builtins\n\n" * bool(hidden))
    return "\n\n".join([head, *(_function(*each, hidden) for each in definitions.items())])


def _function(name: str, definition: Definition, hidden: Collection[str]) -> str:
    def typed(text: str) -> str:
        return re.sub(r"\w+", lambda word: "_builtins." * (word[0] in hidden) + word[0], text)

    root = definition["schema"]
    fields, parameters = schemas.fields([root], root), []
    for own, each in definition["parameters"].items():
        kind = shapes.annotation(fields[each["key"]], root, optional=not each["required"])
        parameters.append(f"{own}: {typed(kind)}{'' if each['required'] else ' = None'}")
    arguments = [f'"{name}"', *(f"{own}={own}" for own in definition["parameters"])]
    doc = _docstring(definition).replace("\\", "\\\\").replace('"""', r"\"\"\"")
    return (
        f"@_server.tool\n{_call('', f'def {name}', parameters, f' -> {typed(_ANSWER)}:')}\n"
        f'    """{textwrap.indent(doc, "    ").lstrip()}\n    """\n'
        f"{_call('    ', 'return _server.call', arguments, '')}\n"
    )


_ANSWER = "object"  # real servers stray from their schemas, so proofs assume nothing


def _call(indent: str, start: str, items: list[str], end: str) -> str:
    line = f"{indent}{start}({', '.join(items)}){end}"
    listed = "".join(f"{indent}    {item},\n" for item in items)
    return line if len(line) <= _WIDTH else f"{indent}{start}(\n{listed}{indent}){end}"


def _docstring(definition: Definition) -> str:
    first, _, rest = definition["description"].strip().partition("\n\n")
    route = f"{definition['method']} {definition['path']}" if "path" in definition else ""
    answer = (
        definition["answer"] and f"Expected answer, which is not checked: {definition['answer']}"
    )
    paragraphs = [
        _wrapped(shapes.one_line(first, 400) or definition["title"]),
        _wrapped(shapes.one_line(rest, 500)),
        _wrapped(shapes.one_line(route, 300)),
        shapes.cut("\n".join(_arguments(definition)), _MOST_ARGUMENT_CHARS),
        _wrapped(shapes.one_line(answer, 800)),
    ]
    return "\n\n".join(filter(None, paragraphs))


def _arguments(definition: Definition) -> list[str]:
    """A line for each one about which there is more to say than its annotation does."""
    root, lines = definition["schema"], []
    fields = schemas.fields([root], root)
    for name, each in definition["parameters"].items():
        described_by = fields[each["key"]]
        shape = shapes.one_line(shapes.sketch(described_by, root, 900), 900)
        shape = shape if re.search(r'[{"\d]', shape) else ""  # fields or choices
        said = (branch.get("description") for branch in schemas.branches(described_by, root))
        words = shapes.one_line(next(filter(None, said), ""), 120)
        if shape or words:
            lines.append(_wrapped(f"{name}: {' - '.join(filter(None, (shape, words)))}", "    "))
    return lines


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text, _WIDTH - 8, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
