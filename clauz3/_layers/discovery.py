"""Finds layer folders, and chooses those to load. Nothing here runs a layer's code."""

import ast
import importlib.util
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

ENTRY_POINTS = "clauz3.layers"


class LayerError(Exception):
    """A layer cannot be loaded. The message gives the file, the line and the cause."""


@dataclass(frozen=True)
class Folder:
    path: Path
    package: str
    manifest: dict[str, Any]
    files: dict[str, tuple[Path, bytes]]  # by module name

    @cached_property
    def trees(self) -> dict[str, ast.Module]:
        """Parsed once, since a connected layer may have a thousand functions."""
        trees = {}
        for module, (_, source) in self.files.items():
            with suppress(SyntaxError, ValueError):  # the import will report it
                trees[module] = ast.parse(source)
        return trees

    @cached_property
    def effect_names(self) -> set[str]:
        """Its hand-written tools, read from the text, since nothing is imported yet."""
        return {
            node.name
            for tree in self.trees.values()
            for node in tree.body
            if isinstance(node, ast.FunctionDef)
            and re.search(r"\b(trusted|has)\b", " ".join(map(ast.unparse, node.decorator_list)))
        }


def choose(
    own: Sequence[Folder], shipped: Sequence[Folder], configured_only: bool
) -> tuple[list[Folder], dict[str, str]]:
    """The folders to load, and for each package that is left out, the reason."""
    on: dict[str, Folder] = {}
    off: dict[str, str] = {}
    for folder in own:
        if configured_only and (why := _unconfigured(folder)):
            off[folder.package] = why
        elif (
            first := on.setdefault(folder.package, folder)
        ).path.resolve() != folder.path.resolve():
            raise LayerError(f"{folder.path}: {folder.package} is already loaded from {first.path}")
    kept = []
    for folder in shipped:
        if folder.package in on:
            continue
        if why := (configured_only and _unconfigured(folder)) or _gives_way(folder, [*on.values()]):
            off[folder.package] = why
        else:
            kept.append(folder)
    return [*kept, *on.values()], off


def _unconfigured(folder: Folder) -> str | None:
    variables = folder.manifest.get("enabled_by", ())
    if variables and not any(map(os.environ.get, variables)):
        return f"It is off until {' or '.join(variables)} is set."
    return None


def _gives_way(shipped: Folder, own: Sequence[Folder]) -> str | None:
    """Why a shipped layer is off, if one of the operator's layers has a tool of the same name."""
    for folder in own:
        if same := shipped.effect_names & folder.effect_names:
            return f"It gives way to {folder.package}, which also has a {min(same)}."
    return None


def shipped_folders() -> list[Folder]:
    return [
        _read(path, f"tools.{path.name}.trusted", path / "clauz3.yaml")
        for root in _folders_of("trusted")
        for path in sorted(root.iterdir())
        if (path / "effects.py").exists()
    ]


def operators_roots() -> list[Path]:
    """The folders in CLAUZ3_LAYERS, and those of installed packages with our entry point."""
    from importlib.metadata import entry_points  # slow to load

    roots = [Path(each) for each in os.environ.get("CLAUZ3_LAYERS", "").split(os.pathsep) if each]
    for entry in sorted(entry_points(group=ENTRY_POINTS), key=lambda each: each.name):
        if not (found := _folders_of(entry.value)):
            where = f"The {ENTRY_POINTS} entry point {entry.name!r}"
            raise LayerError(f"{where} names {entry.value!r}, which is not an installed package")
        roots += found
    return roots


def _folders_of(package: str) -> list[Path]:
    try:
        spec = importlib.util.find_spec(package)  # located, and not imported
    except (ImportError, ValueError):
        return []
    return [Path(each) for each in spec.submodule_search_locations or ()] if spec else []


def folders_under(root: Path, import_root: Path | None) -> list[Folder]:
    """`root` is a `trusted` folder, or any folder that holds some under `tools/`."""
    if not root.is_dir():
        raise LayerError(f"{root}: no such folder")
    root = root.absolute()
    patterns = [
        f"{start}{middle}trusted"
        for start in ("", "tools/", ".clauz3/tools/")
        for middle in ("", "*/", "*/*/")
    ]
    paths = {root} if root.name == "trusted" else {p for each in patterns for p in root.glob(each)}
    folders = [
        _read(path, _package(path, import_root), path.parent / "clauz3.yaml")
        for path in sorted(paths)
        if path.is_dir() and not paths.intersection(path.parents)
    ]
    if not any(folder.files for folder in folders):
        raise LayerError(f"{root}: found no layer, which is a folder tools/<domain>/trusted/")
    return folders


def _package(path: Path, import_root: Path | None) -> str:
    parts = path.resolve().parts if ".." in path.parts else path.parts
    for depth in (3, 4):
        if parts[-depth:][0] == "tools":
            return ".".join(parts[-depth:])
    if import_root is not None and path.resolve().is_relative_to(import_root.resolve()):
        return ".".join(path.resolve().relative_to(import_root.resolve()).parts)
    return f"tools.{parts[-2]}.trusted"


def _read(path: Path, package: str, manifest: Path) -> Folder:
    files = {}
    try:
        for file in sorted(path.rglob("*.py")):
            parts = file.relative_to(path).with_suffix("").parts
            if not any(part.startswith(".") for part in parts):
                name = ".".join((package, *parts)).removesuffix(".__init__")
                files[name] = (file, file.read_bytes())
        return Folder(path, package, _manifest(manifest), files)
    except OSError as error:
        raise LayerError(f"{error.filename}: {error.strerror}") from error


def _manifest(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    import yaml  # here, because few layers have a manifest and the command should start fast

    try:
        manifest = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        line = f", line {mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
        raise LayerError(f"{path}{line}: {getattr(error, 'problem', None) or error}") from error
    if not isinstance(manifest, dict):
        raise LayerError(f"{path}: expected keys such as `title` and `summary`")
    for key in "enabled_by", "secrets":
        names = manifest.get(key, [])
        if not isinstance(names, list) or not all(isinstance(each, str) for each in names):
            raise LayerError(f"{path}: `{key}` must be a list of environment variables")
    return manifest
