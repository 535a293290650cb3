"""A run's values as people read them, for the pages and the terminal."""

import json
import re
from collections.abc import Iterator
from typing import Any

_WIDTH = 80  # a longer result is spread over several lines
_ESCAPE = re.compile(r"\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|\\u[0-9a-f]{4}|\\.")


def value(data: Any) -> str:
    """An argument or an answer on one line, from its form in `clauz3._types.wire`.

    Text is always in quotes, so it cannot pass for a date or a number. Nothing is decoded, so this
    needs no layer, and works after the layer has changed.
    """
    try:
        return _value(data)
    except RecursionError:
        return "(nested too deeply to show)"


def result(data: Any) -> str:
    """What main returned, which is plain JSON. Text is shown as it is."""
    if isinstance(data, str):
        return data or '""'
    line = json.dumps(data, ensure_ascii=False)
    return line if len(line) <= _WIDTH else json.dumps(data, ensure_ascii=False, indent=2)


def unescaped(shown: str) -> str:
    """JSON text with its letters and line breaks back. It may then hold hidden characters.

    Quotes and backslashes stay escaped, so that it is still plain where each string ends.
    """
    return _ESCAPE.sub(lambda e: json.loads(f'"{e[0]}"') if _is_letter(e[0]) else e[0], shown)


def texts_in(data: Any) -> Iterator[str]:
    """Each string and number within JSON data, without the keys."""
    waiting = [data]
    while waiting:
        if isinstance(each := waiting.pop(), dict | list):
            waiting += reversed(each.values() if isinstance(each, dict) else each)
        elif type(each) in (str, int, float):
            yield str(each)


def _is_letter(escape: str) -> bool:
    return len(escape) > 2 or escape[1] in "ntrbf"


def _value(data: Any) -> str:
    if isinstance(data, list):
        return f"[{_listed(data)}]"
    if isinstance(data, str):
        return _quoted(data)
    if not isinstance(data, dict):
        return json.dumps(data)
    match list(data.items()):
        case [("$date" | "$datetime" | "$decimal" | "$int", str(text))]:
            return text
        case [("$cut", {"start": str(start), "bytes": int(size)})]:
            return f"{start}... ({size:,} bytes in all)"
        case [("$text", list(pieces))]:
            return " + ".join(map(_value, pieces))
        case [("$file" | "$directory", path)]:
            return _value(path)
        case [("$tuple", list(items))]:
            return f"({_listed(items)})"
        case [("$set", list(items))]:
            return f"{{{_listed(items)}}}"
        case [("$dict", list(pairs))]:
            return _mapping(pairs)
        case [("$row", [[str(class_id), *_], dict(fields)])]:
            shown = ", ".join(f"{_name(key)}={_value(each)}" for key, each in fields.items())
            return f"{_name(class_id)}({shown})"
        case [("$enum", [[str(class_id), *_], member])]:
            return f"{_name(class_id)}({_value(member)})"
        case [("$schema", [str(class_id), *_])]:
            return _name(class_id)
        case [("$column", [[str(class_id), *_], str(field)])]:
            return f"{_name(class_id)}.{_name(field)}"
    return _mapping(list(data.items()))


def _listed(items: list[Any]) -> str:
    return ", ".join(map(_value, items))


def _mapping(pairs: list[Any]) -> str:
    return "{" + ", ".join(f"{_value(key)}: {_value(item)}" for key, item in pairs) + "}"


def _quoted(text: str) -> str:
    """Letters stay as they are. What draws nothing is escaped."""
    quoted = json.dumps(text, ensure_ascii=False)
    if quoted.isprintable():
        return quoted
    return "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in quoted)


def _name(text: str) -> str:
    """Of a field, or of a class without its module. A program may have chosen it."""
    return _quoted(text.rpartition(":")[2])[1:-1]
