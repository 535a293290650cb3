from clauz3 import spec
from clauz3.paths import DirectoryPath, FilePath
from clauz3.spec import contract, effect

from .effects import rename, save, stamp
from .events import Burn, Grind, Shred, Touch


@contract(description="Saves only under {folders}.")
def under(folders: list[DirectoryPath]):
    [prefix] = [each.value + "/" for each in folders]
    return effect(save).all(lambda e: e.path.startswith(prefix))


@contract(description="The flags match, unless {lax}.")
def flags_match(lax: bool = False):
    return effect(stamp).all(lambda e: lax or e.draft == e.public)


@contract
def only_above(file: FilePath):
    assert type(file) is FilePath
    base = file.value
    return effect(save).all(lambda e: base.startswith(e.path + "/"))


@contract
def drafts_only():
    return effect(stamp).all(lambda e: e.draft == True and not e.public)  # noqa: E712


@contract
def touches(n: int):
    return Touch.count() <= n


@contract
def keeps(doc: str):
    return Shred.where(lambda e: e.doc == doc).empty()


@contract
def keeps_ledger():
    return Grind.all(lambda e: e.doc != "ledger")


@contract
def passes(n: int):
    return Grind.sum(lambda e: e.passes) <= n


@contract
def each_once():
    return Touch.distinct(lambda e: e.doc)


@contract
def no_renames():
    return effect(rename).empty()


@contract
def touched_first():
    return Grind.preceded_by(Touch, lambda e: e.doc)


@contract
def unperformed():
    return Burn.empty()


@contract
def no_guarantees():
    return spec.no_guarantees()
