"""Knowing a release that has no manifest, by the hashes that its recipe pins."""

from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.recipe.model import Pin
from flisak_anon.release.repository import Repository, Revision


def pinned_version(repository: Repository, revision: Revision, recipe: Recipe) -> str | None:
    """Return the version of `recipe` whose pinned files a revision holds, if any."""
    held = (version for version, pins in recipe.pins.items() if _holds(repository, revision, pins))
    return next(held, None)


def find_pinned(repository: Repository, head: Revision, pins: dict[str, Pin]) -> Revision | None:
    """Return the newest revision that holds the pinned files."""
    if _holds(repository, head, pins):
        return head
    older = (repository.revision(c) for c in repository.history(head.commit) if c != head.commit)
    return next((revision for revision in older if _holds(repository, revision, pins)), None)


def _holds(repository: Repository, revision: Revision, pins: dict[str, Pin]) -> bool:
    def has(name: str, pin: Pin) -> bool:
        file = revision.files.get(name)
        if file is None or file.size != pin.size:
            return False
        # The tree has a sha256 for large files only.
        sha256 = file.sha256 or repository.served_entry(revision, name, lambda _: None).sha256
        return sha256 == pin.sha256

    return bool(pins) and all(has(name, pin) for name, pin in pins.items())
