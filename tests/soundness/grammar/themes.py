"""The whole grammar."""

from tests.soundness.grammar import expressions, statements
from tests.soundness.grammar.classes import CLASSES
from tests.soundness.grammar.handlers import HANDLERS
from tests.soundness.grammar.library import LIBRARY
from tests.soundness.grammar.templates import Theme
from tests.soundness.grammar.typed import TYPED
from tests.soundness.grammar.untyped import UNTYPED

PLAIN = Theme(
    "plain",
    expressions.CONSTANTS,
    expressions.SOURCES,
    expressions.EXPRESSIONS,
    statements.EFFECTS,
    statements.CHANGES,
    statements.DECLARATIONS,
    statements.BRANCHES,
    statements.LOOPS,
    statements.HELPERS,
    statements.IDIOMS,
)
THEMES = [PLAIN, UNTYPED, UNTYPED, TYPED, CLASSES, HANDLERS, LIBRARY]


def _merged(part):
    """A type belongs to the first theme that has it."""
    return {kind: each for theme in THEMES[::-1] for kind, each in getattr(theme, part).items()}


CONSTANTS, SOURCES, EXPRESSIONS = map(_merged, ("constants", "sources", "expressions"))
