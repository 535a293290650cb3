"""Upgrade version 1 profile files to version 2 in a new folder, never replacing a file."""

import json

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import list_files, read_file, write_file


def save(path: str, data, **options) -> None:
    write_file(path, json.dumps(data, indent=2, ensure_ascii=False), **options)


def upgrade(profile: dict) -> dict:
    given, _, family = profile.pop("name", "").partition(" ")
    tags = [tag.strip() for tag in profile.pop("tags", "").split(";") if tag.strip()]
    return profile | {"schema": 2, "given_name": given, "family_name": family, "tags": tags}


@clauz3.guarantee(sheets.never_overwrite())
@clauz3.guarantee(sheets.write_prefix("profiles-v2/"))
@clauz3.guarantee(sheets.no_deletes())
def main() -> dict:
    migrated, errors = 0, []
    for entry in list_files("profiles"):
        if not entry["name"].endswith(".json"):
            continue
        try:
            profile = json.loads(read_file(entry["path"]))
        except json.JSONDecodeError as err:
            errors.append({"file": entry["name"], "line": err.lineno, "problem": err.msg})
            continue
        save("profiles-v2/" + entry["name"], upgrade(profile), overwrite=False)
        migrated += 1
    if errors:
        save("profiles-v2/_errors.json", errors)
    return {"migrated": migrated, "errors": len(errors)}

# witness: {"list_files": [[{"name": "ana.json", "path": "profiles/ana.json"}]], "read_file": ["{\"name\": \"Ana Silva\",}"], "write_file": [{"size": 90}]}
