"""The errors that a user can act on. Anything else is a bug, and keeps its traceback."""


class FlisakError(Exception):
    """The base of this package's errors. `cause` says what is wrong, and `remedy` what to do.

    Neither may quote the text being masked, or a token.
    """

    exit_status = 1

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause}\n{self.remedy}" if self.remedy else self.cause


class CheckFailedError(FlisakError):
    """A check or a gate failed."""

    exit_status = 1


class BadInputError(FlisakError):
    """A file, an argument or a setting cannot be used as given."""

    exit_status = 2


class RemoteError(FlisakError):
    """A server could not be reached, or refused."""

    exit_status = 3
