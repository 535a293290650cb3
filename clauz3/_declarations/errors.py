"""The one failure of a tool that a program may handle."""


class ToolError(Exception):
    """A tool failed, and its outcome is known. Only an `except` naming this class catches it.

    `status` is the service's own code for the failure, such as an HTTP status.
    """

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.status = status
