"""Where a release keeps its files, under the working folder."""

from pathlib import Path

from flisak_anon.bundle.recipe import Recipe
from flisak_anon.resources import build_folder


def work_folder(recipe: Recipe) -> Path:
    """Return the ignored folder for a version's bundle, and for all that a rehearsal writes."""
    return build_folder() / recipe.name / recipe.version


def record_folder(recipe: Recipe) -> Path:
    """Return the folder, meant to be committed, for what a real release leaves behind."""
    return build_folder().parent / recipe.name / recipe.version


def local_hub_folder() -> Path:
    """Return the folder that the local hub is stored in."""
    return build_folder() / "hub"
