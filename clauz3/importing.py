"""Finds layer folders, and imports each from the very bytes that its digest covers."""

import importlib
import importlib.abc
import importlib.machinery
import importlib.util
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from clauz3.formulas import SOURCES


class LayerError(Exception):
    """A layer cannot be loaded. The message gives the file, the line and the cause."""


@dataclass(frozen=True)
class Folder:
    path: Path
    package: str
    manifest: Path
    files: dict[str, tuple[Path, bytes]]  # by module name


def shipped_folders() -> list[Folder]:
    spec = importlib.util.find_spec("trusted")  # located, not imported: it is a layer above us
    roots = map(Path, spec.submodule_search_locations or ()) if spec else ()
    return [
        _read(path, f"tools.{path.name}.trusted", path / "clauz3.yaml")
        for root in roots
        for path in sorted(root.iterdir())
        if (path / "effects.py").exists()
    ]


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
    for file in sorted(path.rglob("*.py")):
        parts = file.relative_to(path).with_suffix("").parts
        if not any(part.startswith(".") for part in parts):
            name = ".".join((package, *parts)).removesuffix(".__init__")
            files[name] = (file, file.read_bytes())
    return Folder(path, package, manifest, files)


def packages_of(modules: Iterable[str]) -> set[str]:
    return {name.rsplit(".", cut)[0] for name in modules for cut in range(1, name.count(".") + 1)}


class _Importer(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, folders: Sequence[Folder]) -> None:
        self.files = {name: file for folder in folders for name, file in folder.files.items()}
        self.packages = packages_of(self.files) | {folder.package for folder in folders}

    def find_spec(
        self, name: str, *_: object, **__: object
    ) -> importlib.machinery.ModuleSpec | None:
        if name not in self.files and name not in self.packages:
            return None
        return importlib.machinery.ModuleSpec(name, self, is_package=name in self.packages)

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ in self.files:
            path, source = self.files[module.__name__]
            module.__file__, SOURCES[str(path)] = str(path), source
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))


def import_all(folders: Sequence[Folder]) -> dict[str, ModuleType]:
    """Import every file afresh, dropping earlier ones: unrelated layers reuse module names."""
    importer = _Importer(folders)
    tops = {name.partition(".")[0] for name in importer.packages}
    for name in [name for name in sys.modules if name.partition(".")[0] in tops]:
        del sys.modules[name]
    sys.meta_path.insert(0, importer)
    try:
        return {name: _import(name, importer) for name in importer.files}
    finally:
        sys.meta_path.remove(importer)


def _import(name: str, importer: _Importer) -> ModuleType:
    try:
        return importlib.import_module(name)
    except SyntaxError as error:
        raise LayerError(f"{error.filename}, line {error.lineno}: {error.msg}") from error
    except (Exception, SystemExit) as error:
        ours = {str(path) for path, _ in importer.files.values()}
        where, frame = str(importer.files[name][0]), error.__traceback__
        while frame is not None:
            if frame.tb_frame.f_code.co_filename in ours:
                where = f"{frame.tb_frame.f_code.co_filename}, line {frame.tb_lineno}"
            frame = frame.tb_next
        raise LayerError(f"{where}: {type(error).__name__}: {error}") from error
