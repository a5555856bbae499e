"""Finding the release that a new version is compared with."""

from dataclasses import dataclass

from flisak_anon.bundle.recipe import Recipe
from flisak_anon.release.pins import find_pinned
from flisak_anon.release.publishing.succession import read_standing
from flisak_anon.release.repository import Repository, Revision, version_order


@dataclass(frozen=True, slots=True)
class PreviousRelease:
    """An earlier version of the same recipe, and where it is."""

    version: str
    repository: Repository
    revision: Revision


def find_previous(repository: Repository, recipe: Recipe) -> PreviousRelease | None:
    """Return the newest older version: tagged, on `main`, or pinned and somewhere in history."""
    standing = read_standing(repository, recipe)
    if standing.head is None or standing.recipe not in (None, recipe.name):
        return None
    known = {*standing.tagged_versions, *recipe.pins, standing.version or recipe.version}
    older = (version for version in known if version_order(version) < version_order(recipe.version))
    for version in sorted(older, key=version_order, reverse=True):
        revision: Revision | None
        if version in standing.tagged_versions:
            revision = repository.revision(repository.resolve(f"v{version}"))
        elif version == standing.version:
            revision = standing.head
        else:
            revision = find_pinned(repository, standing.head, recipe.pins[version])
        if revision is not None:
            return PreviousRelease(version, repository, revision)
    return None
