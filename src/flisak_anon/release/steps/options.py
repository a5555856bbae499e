"""The options of `release`, and the command line that spells them."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from flisak_anon.bundle.recipe import Recipe


@dataclass(frozen=True, slots=True)
class ReleaseOptions:
    """What the maintainer asked for."""

    # With the version, the repository and the visibility that were asked for.
    recipe: Recipe
    # The recipe's name or path, as it was typed.
    recipe_argument: str
    # The repository named in the recipe's file. Pinned weights are there, even with --repo.
    recipe_repository: str
    checkpoint: str | None = None
    same_weights: bool = False
    base: Path | None = None
    local: bool = False
    pull_request: bool = False
    dry_run: bool = False
    yes: bool = False
    accepted_misses: tuple[str, ...] = ()

    def as_command(self) -> str:
        """Return the command that asks for exactly this."""
        recipe = self.recipe
        values = {
            "--version": recipe.version,
            "--checkpoint": self.checkpoint,
            "--repo": recipe.repository if recipe.repository != self.recipe_repository else None,
            "--base": self.base,
            "--hub": "local" if self.local else None,
        }
        flags = {
            "--same-weights": self.same_weights,
            "--private": recipe.private,
            "--pull-request": self.pull_request,
            "--dry-run": self.dry_run,
            "--yes": self.yes,
        }
        words = ["flisak-anon", "release", self.recipe_argument]
        words += [word for name, value in values.items() if value for word in (name, str(value))]
        words += [word for gate in self.accepted_misses for word in ("--accept", gate)]
        return shlex.join([*words, *(flag for flag, given in flags.items() if given)])
