"""The ways in which connecting and calling go wrong. Each message is one line for a person."""


class Unusable(Exception):
    """An option, a file or a document cannot be used."""


class Inexpressible(Exception):
    """One operation cannot become a tool. The others still can."""


class Unsendable(Exception):
    """A call's arguments break the pinned schema, or would not arrive as they are."""


class NotSent(ConnectionError):
    """The server could not be reached, so the call did nothing."""


class OutcomeUnknown(ConnectionError):
    """The call may have arrived, and no answer says what came of it."""
