"""For each language, write the strings that still need translating."""

import json
import os.path

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import list_files, read_file, write_file


@clauz3.guarantee(sheets.only_read_under("i18n/"))
@clauz3.guarantee(sheets.only_write_under("i18n/todo/"))
@clauz3.guarantee(sheets.writes_each_once())
def main() -> dict:
    source = json.loads(read_file("i18n/en.json"))
    languages = set()
    for entry in list_files("i18n"):
        stem, extension = os.path.splitext(entry["name"])
        if extension == ".json" and stem.replace("-", "").isalpha():
            languages.add(stem)
    languages.discard("en")

    coverage = {}
    for language in sorted(languages):
        try:
            strings = json.loads(read_file(f"i18n/{language}.json"))
        except (clauz3.ToolError, json.JSONDecodeError):
            coverage[language] = "unreadable"
            continue
        missing = {key: text for key, text in source.items() if not strings.get(key)}
        coverage[language] = f"{1 - len(missing) / max(len(source), 1):.0%}"
        if missing:
            write_file(f"i18n/todo/{language}.json", json.dumps(missing, ensure_ascii=False, indent=2))
    return coverage
