"""The database and its tables, as set in the environment."""

import keyword
import os
import re
from urllib.parse import urlsplit

from . import columns

_NAME = r"[A-Za-z][A-Za-z0-9_]*"
_TABLE = rf"((?:{_NAME}\.)?{_NAME})\(([^()]+)\)[;,]?"


def url() -> str:
    text = os.environ.get("CLAUZ3_DB_URL", "")
    if text and not text.startswith(("postgres://", "postgresql://", "sqlite:////")):
        raise ValueError("CLAUZ3_DB_URL must be postgres://... or sqlite:////an/absolute/path")
    if urlsplit(text).password is not None or "password=" in text:
        raise ValueError(
            "every process reads CLAUZ3_DB_URL: put the password in CLAUZ3_DB_PASSWORD"
        )
    return text


def tables() -> dict[str, dict[str, str]]:
    """Each table's columns, with their types as written."""
    text = re.sub(r"\s*([(),:;])\s*", r"\1", os.environ.get("CLAUZ3_DB_TABLES", "")).strip()
    if (wrong := re.sub(_TABLE, "", text)) or (url() and not text):
        example = "customers(email:str, active:bool) orders(id:int, total:float)"
        raise ValueError(f"CLAUZ3_DB_TABLES must be like {example}, and {wrong!a} is not")
    found = {table: _columns(table, listed) for table, listed in re.findall(_TABLE, text)}
    for name in [*map(class_name, found), *(column for each in found.values() for column in each)]:
        if keyword.iskeyword(name):
            raise ValueError(f"in CLAUZ3_DB_TABLES, {name!a} is a Python keyword: declare a view")
    if len(set(map(class_name, found))) < len(re.findall(_TABLE, text)):
        raise ValueError("CLAUZ3_DB_TABLES gives two tables the same name")
    return found


def _columns(table: str, listed: str) -> dict[str, str]:
    found = {}
    for column in columns.split(listed.removesuffix(","), ","):
        name, _, written = column.partition(":")
        try:
            if not re.fullmatch(_NAME, name):
                raise ValueError("a column is written like email:str")
            columns.annotation(written)
        except ValueError as error:
            raise ValueError(f"in CLAUZ3_DB_TABLES, {column!a} of {table}: {error}") from None
        found[name] = written
    return found


def class_name(table: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in re.split("[._]", table))
