"""`withdrawn.json`: the versions that a repository's owner has taken back, and why.

It lies on `main` beside whichever release is served, and belongs to none of them.
"""

from typing import Literal

from pydantic import Field

from flisak_anon.bundle.recipe.data import CommitId
from flisak_anon.bundle.recipe.schema import Version
from flisak_anon.stored import Strict

LONGEST_REASON = 1000


class Withdrawal(Strict):
    """One version that must not be used. Its tag and its `commit` stay, for those who pinned it."""

    version: Version
    commit: CommitId
    reason: str = Field(min_length=1, max_length=LONGEST_REASON)


class Withdrawals(Strict):
    """The whole file, in the order of withdrawing."""

    format_version: Literal[1] = 1
    withdrawn: tuple[Withdrawal, ...]
