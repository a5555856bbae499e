"""Which release may follow what a repository holds."""

from dataclasses import dataclass

from flisak_anon.bundle.manifest import Manifest
from flisak_anon.bundle.recipe import Recipe, load_recipe
from flisak_anon.bundle.recipe.loading import shipped_recipes
from flisak_anon.errors import CheckFailedError
from flisak_anon.release.pins import pinned_version
from flisak_anon.release.places import local_hub_folder
from flisak_anon.release.repository import Repository, Revision, version_order


@dataclass(frozen=True, slots=True)
class Standing:
    """A repository as it was read. `recipe` and `version` name the release on `main`, if any."""

    head: Revision | None = None
    manifest: Manifest | None = None
    recipe: str | None = None
    version: str | None = None
    tagged_versions: tuple[str, ...] = ()


def read_standing(repository: Repository, recipe: Recipe) -> Standing:
    """Read `main` and the tags. A release with no manifest is known by a recipe's pins."""
    head = repository.head()
    if head is None:
        return Standing()
    tagged = tuple(repository.tagged_versions())
    if manifest := repository.manifest(head):
        return Standing(head, manifest, manifest.recipe.name, manifest.recipe.version, tagged)
    if any(file.sha256 for file in head.files.values()):
        for candidate in (recipe, *map(load_recipe, shipped_recipes())):
            if version := pinned_version(repository, head, candidate):
                return Standing(head, None, candidate.name, version, tagged)
    return Standing(head, tagged_versions=tagged)


def require_succession(repository: Repository, standing: Standing, recipe: Recipe) -> None:
    """Refuse another recipe's repository, and an older version over a newer."""
    if standing.recipe not in (None, recipe.name):
        raise CheckFailedError(
            f"{repository} holds a release of the recipe {standing.recipe}, not {recipe.name}.",
            "Give each recipe a repository of its own, with `release --repo` (REPO=).",
        )
    # A version that has its tag is only looked at again; `main` is left as it is.
    if recipe.version in standing.tagged_versions:
        return
    versions = [*standing.tagged_versions, standing.version or recipe.version]
    newest = max(versions, key=version_order)
    if version_order(newest) > version_order(recipe.version):
        raise CheckFailedError(
            f"{repository} already holds {newest}, which is newer than {recipe.version}.",
            remedy_for_taken_version(repository),
        )


def remedy_for_taken_version(repository: Repository) -> str:
    """Say how to go on when a version cannot be used."""
    remedy = "Release it as a new version, with `release --version` (VERSION=)."
    if repository.hub.is_local:
        return f"{remedy} To start the local hub afresh, delete {local_hub_folder()}."
    return remedy
