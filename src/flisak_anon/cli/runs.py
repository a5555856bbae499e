"""What `train` and `compress` share: their options, and the line that they end with."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from flisak_anon.bundle.recipe import Recipe

Base = Annotated[Path | None, typer.Option(help="A folder that stands in for the pinned base.")]
Out = Annotated[Path | None, typer.Option(help="The run's folder. Default: one in your cache.")]
Restart = Annotated[bool, typer.Option("--restart", help="Delete the run there, and start again.")]


def print_next_step(given: str, recipe: "Recipe", checkpoint: Path, base: Path | None) -> None:
    """Print the command that releases a checkpoint. `given` is the recipe as the user named it."""
    version = recipe.version
    while version in recipe.pins:  # a pinned version is taken by other weights
        major, minor, _ = version.split(".")
        version = f"{major}.{int(minor) + 1}.0"
    settings = {"RECIPE": given, "CHECKPOINT": checkpoint, "VERSION": version}
    if base and recipe.model_kind.base != "credited":
        settings["BASE"] = base
    if base or recipe.repository.startswith("local/"):
        settings["HUB"] = "local"
    print(shlex.join(["make", "release", *(f"{key}={value}" for key, value in settings.items())]))
