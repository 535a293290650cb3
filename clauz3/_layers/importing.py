"""Imports each layer from the same bytes that its digest covers, and not again from disk."""

import importlib
import importlib.abc
import importlib.machinery
import sys
import threading
from collections.abc import Iterable, Sequence
from types import ModuleType

from clauz3._declarations.formulas import SOURCES
from clauz3._layers.discovery import Folder, LayerError

_one_at_a_time = threading.Lock()  # web threads import the gateway's routes when those change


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


def forget_all(folders: Sequence[Folder]) -> None:
    """Remove earlier loads from `sys.modules`, since different layers may share module names."""
    _forget({folder.package.partition(".")[0] for folder in folders})


def import_all(folders: Sequence[Folder]) -> dict[str, ModuleType]:
    """Import every file of these folders afresh. Other layers' modules are left as they are."""
    importer = _Importer(folders)
    with _one_at_a_time:
        _forget({folder.package for folder in folders})
        sys.meta_path.insert(0, importer)
        try:
            return {name: _import(name, importer) for name in importer.files}
        finally:
            sys.meta_path.remove(importer)


def _forget(packages: set[str]) -> None:
    prefixes = tuple(f"{package}." for package in packages)
    for name in [name for name in list(sys.modules) if f"{name}.".startswith(prefixes)]:
        del sys.modules[name]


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
        missing = isinstance(error, ModuleNotFoundError) and str(error.name).startswith("tools.")
        hint = ". Under tools/, only loaded layers can be imported: load it too." * missing
        raise LayerError(f"{where}: {type(error).__name__}: {error}{hint}") from error
