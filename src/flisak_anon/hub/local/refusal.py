"""A request that the local hub will not carry out."""

from typing import Literal

ErrorCode = Literal["RepoNotFound", "RevisionNotFound", "EntryNotFound"]


class RefusalError(Exception):
    """An HTTP status and its reason. The client picks its exception class by `code`."""

    def __init__(self, status: int, reason: str, code: ErrorCode | None = None) -> None:
        super().__init__(reason)
        self.status = status
        self.reason = reason
        self.code = code
