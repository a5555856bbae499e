"""What the maintainer asked for."""

from dataclasses import dataclass
from pathlib import Path

from flisak_anon.bundle.recipe import Recipe


@dataclass(frozen=True, slots=True)
class Request:
    """The options of `release`."""

    # With the version and repository that were asked for.
    recipe: Recipe
    # The repository in the recipe's file, where pinned weights are, wherever this release goes.
    home: str
    checkpoint: str | None = None
    base: Path | None = None
    local: bool = False
    dry_run: bool = False
    yes: bool = False
    accepted_misses: tuple[str, ...] = ()
