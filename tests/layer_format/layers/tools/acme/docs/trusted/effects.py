import deal
from tools.crm.trusted.effects import charge  # noqa: F401 (imported, so not a second effect)

import clauz3
from clauz3 import _path_safety
from clauz3._path_safety import has_no_parent_segments, is_plain_path, is_single_path_component
from clauz3.events import performs

from .events import Grind, Shred, Touch


@clauz3.requires(lambda path: is_plain_path(path))
@clauz3.trusted
def save(path: str) -> None: ...


@clauz3.requires(lambda place: has_no_parent_segments(place))
@clauz3.trusted
def visit(place: str) -> None: ...


@clauz3.trusted
@clauz3.requires(lambda url: _path_safety.url_has_no_parent_segments(url))
@deal.has("http")
def fetch(url: str) -> str: ...


@clauz3.requires(lambda name, draft, public: is_single_path_component(name))
@clauz3.trusted
def stamp(name: str, draft: bool, public: bool) -> None: ...


@clauz3.trusted
@performs(lambda old, new: [Shred(old), Touch(new)])
def rename(old: str, new: str) -> None: ...


@performs(lambda doc, passes: Grind(doc, passes))
@clauz3.trusted
def shred(doc: str, passes: int) -> None: ...
