"""The service's refusals. The API, the pages and the admin each show them in their own way."""


class Refusal(Exception):
    status = 400

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code  # stable; listed in docs/api.md


class Invalid(Refusal):
    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__("invalid", " ".join(f"`{at}`: {text}" for at, text in problems.items()))
        self.problems = problems  # by field, such as clauses.0.args.limit


class Forbidden(Refusal):
    status = 403


class Conflict(Refusal):
    status = 409


class OverBudget(Conflict):
    def __init__(self, message: str) -> None:
        super().__init__("over-budget", message)


class TooLarge(Refusal):
    status = 413


class KeyReused(Refusal):
    status = 422


class TooFast(Refusal):
    status = 429

    def __init__(self, message: str, retry_after: int, code: str = "rate-limited") -> None:
        super().__init__(code, message)
        self.retry_after = retry_after


class Paused(Exception):
    """A run may not start yet. This is not a failure: it will be queued again later."""
