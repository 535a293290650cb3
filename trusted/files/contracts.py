"""What a program can promise about files. A copy reads its source and writes its destination."""

from clauz3 import spec
from clauz3.spec import ConjunctionSpec, ContractSpec, contract, effect

from .effects import copy_file, delete_file, write_file
from .events import Change, Delete, Read, Touch, Write
from .paths import is_plain


def _prefixes(folders: list[str]) -> tuple[str, ...]:
    """With a slash, so that `reports` does not cover `reports-old`."""
    for folder in folders:
        if not is_plain(folder.removesuffix("/")):
            raise ValueError(f"{folder!a} is not a plain path, such as reports/2026")
    return tuple(folder.removesuffix("/") + "/" for folder in folders)


@contract(sentence="Touches only what is in {folders}.")
def only_under(folders: list[str]) -> ContractSpec:
    return ConjunctionSpec((only_reads_under(folders), only_changes_under(folders)))


@contract(sentence="Reads only what is in {folders}.")
def only_reads_under(folders: list[str]) -> ContractSpec:
    prefixes = _prefixes(folders)
    themselves = [each[:-1] for each in prefixes]  # which can be listed
    return Read.all(lambda read: read.path.startswith(prefixes) or read.path in themselves)


@contract(sentence="Writes and deletes only in {folders}.")
def only_changes_under(folders: list[str]) -> ContractSpec:
    prefixes = _prefixes(folders)
    return Change.all(lambda change: change.path.startswith(prefixes))


@contract(sentence="Writes and deletes only the files {paths}.")
def only_changes(paths: list[str]) -> ContractSpec:
    return Change.all(lambda change: change.path in paths)


@contract(sentence="Deletes only files whose names end in {suffix}.")
def only_deletes_ending(suffix: str) -> ContractSpec:
    return Delete.all(lambda delete: delete.path.endswith(suffix))


@contract(
    sentence="No file is deleted unless it, or an earlier file at the same path, was first copied "
    "into {folder}, to stay there. This does not cover overwriting."
)
def backs_up_first(folder: str) -> ContractSpec:
    [prefix] = _prefixes([folder])
    backups = effect(copy_file).where(lambda copy: copy.destination.startswith(prefix))
    return ConjunctionSpec(
        (
            Delete.preceded_by(backups, lambda delete: delete.path, lambda copy: copy.source),
            effect(delete_file, write_file).all(lambda each: not each.path.startswith(prefix)),
        )
    )


@contract(
    sentence="No file is deleted unless it was first copied into {folder}, to stay there, "
    "and no path is changed twice. This does not cover overwriting."
)
def backs_up_each_file(folder: str) -> ContractSpec:
    # A path that is deleted is then never written, so the copy is of the very file that goes.
    return ConjunctionSpec((backs_up_first(folder), Change.distinct(lambda change: change.path)))


@contract(sentence="Writes at most {count:file/files}.")
def writes_at_most(count: int) -> ContractSpec:
    return Write.count() <= count


@contract(sentence="Deletes at most {count:file/files}.")
def deletes_at_most(count: int) -> ContractSpec:
    return Delete.count() <= count


@contract(sentence="Deletes no file.")
def no_deletes() -> ContractSpec:
    return Delete.empty()


@contract(sentence="Overwrites no file: it writes only copies, to paths that are free.")
def no_overwrites() -> ContractSpec:
    return effect(write_file).empty()


@contract(sentence="Writes and deletes no file.")
def read_only() -> ContractSpec:
    return Change.empty()


@contract(sentence="Touches no file.")
def none() -> ContractSpec:
    return Touch.empty()


@contract(sentence="Promises nothing about files.")
def no_guarantees() -> ContractSpec:
    return spec.no_guarantees()
