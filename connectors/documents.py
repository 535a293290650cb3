"""Reads JSON and YAML as JSON's kinds of value."""

import json
import re
from typing import Any

import yaml
from yaml.composer import Composer

from connectors.errors import Unusable

# YAML 1.2, which OpenAPI asks for. PyYAML's 1.1 would read `no`, `12:30` and dates as not text.
_PLAIN_SCALARS = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?[0-9]+",
    "float": r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?",
    "merge": r"<<",
}


class _Loader(Composer, yaml.CSafeLoader):
    """Parses in C for speed, but builds in Python, where deep nesting raises and does not crash."""

    def __init__(self, content: bytes) -> None:
        yaml.CSafeLoader.__init__(self, content)
        Composer.__init__(self)

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        """Keys are text, even `200`. A repeated one would hide the first, so it is an error."""
        node, seen = super().compose_mapping_node(anchor), set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode) or key.value in seen:
                problem = "this key is repeated, or is not text"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
            key.tag = key.tag if key.value == "<<" else "tag:yaml.org,2002:str"
        return node


_Loader.yaml_implicit_resolvers = {
    None: [
        (f"tag:yaml.org,2002:{tag}", re.compile(f"({form})$"))
        for tag, form in _PLAIN_SCALARS.items()
    ]
}
_Loader.add_constructor("tag:yaml.org,2002:int", lambda _, node: int(node.value))


class _Dumper(yaml.SafeDumper):
    """Quotes text such as `1e3` too, which only YAML 1.2 would read as a number."""


_Dumper.yaml_implicit_resolvers = _Dumper.yaml_implicit_resolvers | _Loader.yaml_implicit_resolvers


def mapping_in(content: bytes, name: str) -> dict[str, Any]:
    """`name` is what messages call the file."""
    if content.lstrip().startswith(b"```"):
        raise Unusable(f"{name} is in a Markdown code fence. Remove its ``` lines.")
    try:
        found = _parsed(content)
    except json.JSONDecodeError as error:
        raise Unusable(f"{name}, line {error.lineno}: {error.msg}.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise Unusable(f"{name}, line {line}: {error.problem}.") from None
    except (yaml.YAMLError, ValueError) as error:
        cause = getattr(error, "reason", error)
        raise Unusable(f"{name} is not JSON or YAML in UTF-8: {cause}.") from None
    except RecursionError:
        raise Unusable(f"{name} is nested too deeply.") from None
    if not isinstance(found, dict):
        raise Unusable(f"{name} should hold names with values, in JSON or YAML.")
    return found


def _parsed(content: bytes) -> Any:
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        if error.doc.lstrip().startswith("{"):
            raise
    return yaml.load(content, _Loader)


def yaml_text(data: dict[str, Any]) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1000)
