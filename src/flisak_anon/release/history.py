"""The releases that a repository holds: which one `main` serves, which are tagged or withdrawn."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from flisak_anon.bundle import layout
from flisak_anon.bundle.loaded_files import weights_to_load
from flisak_anon.bundle.manifest import LARGEST_MANIFEST_BYTES, Manifest
from flisak_anon.bundle.recipe import Recipe, load_recipe
from flisak_anon.bundle.recipe.loading import shipped_recipes
from flisak_anon.bundle.recipe.schema import Pin
from flisak_anon.bundle.withdrawals import Withdrawal, Withdrawals
from flisak_anon.errors import BadInputError
from flisak_anon.hub.repository import Repository, RepositoryInfo, Revision
from flisak_anon.stored import Strict

# A release's tag: v0.10.2.
_VERSION_TAG = re.compile(r"v([0-9]{1,9}\.[0-9]{1,9}\.[0-9]{1,9})")
_Stored = TypeVar("_Stored", bound=Strict)


@dataclass(frozen=True, slots=True)
class Release:
    """A published version, and where it is."""

    version: str
    repository: Repository
    revision: Revision

    def __str__(self) -> str:
        return f"{self.repository.name}@{self.revision.commit}"

    def manifest(self) -> Manifest | None:
        """Fetch its manifest. A version that was published by hand has none."""
        return read_manifest_at(self.repository, self.revision)


@dataclass(frozen=True, slots=True)
class ReleaseHistory:
    """A repository as it was read. Without `info` and `head`, it does not exist."""

    repository: Repository
    info: RepositoryInfo | None = None
    head: Revision | None = None
    tagged: tuple[str, ...] = ()
    withdrawn: tuple[Withdrawal, ...] = ()
    # These describe the release that `main` serves. One that was uploaded by hand has no manifest,
    # and is recognised by the hashes that a recipe pins.
    manifest: Manifest | None = None
    recipe_name: str | None = None
    version: str | None = None

    @property
    def versions(self) -> list[str]:
        """Every version that is taken, oldest first."""
        taken = {*self.tagged, *(one.version for one in self.withdrawn), self.version}
        return sorted(filter(None, taken), key=version_order)

    @property
    def served(self) -> str:
        """What `main` serves, in words."""
        return self.version or "files that no release describes"

    def withdrawal_of(self, version: str | None) -> Withdrawal | None:
        """Return the record of a version's withdrawal, if there is one."""
        return next((one for one in self.withdrawn if one.version == version), None)

    def next_version(self, recipe: Recipe) -> str:
        """Return the first patch version after all that are taken or pinned."""
        newest = max([*self.versions, *recipe.pins, recipe.version], key=version_order)
        major, minor, patch = version_order(newest)
        return f"{major}.{minor}.{patch + 1}"

    def find(self, version: str, recipe: Recipe) -> Release | None:
        """Return a version that is tagged, on `main`, or pinned and somewhere in the history."""
        revision: Revision | None = None
        if version in self.tagged:
            revision = self.repository.revision(f"v{version}")
        elif version == self.version:
            revision = self.head
        elif self.head and version in recipe.pins:
            revision = find_pinned(self.repository, self.head, recipe.pins[version])
        return Release(version, self.repository, revision) if revision else None

    def releases_before(self, version: str, recipe: Recipe) -> Iterator[Release]:
        """Yield the recipe's older releases that are not withdrawn, newest first."""
        if self.recipe_name not in (None, recipe.name):
            return
        for older in sorted({*self.versions, *recipe.pins}, key=version_order, reverse=True):
            if version_order(older) >= version_order(version) or self.withdrawal_of(older):
                continue
            if found := self.find(older, recipe):
                yield found


def read_history(repository: Repository, recipe: Recipe | None = None) -> ReleaseHistory:
    """Read `main` and the tags. Pins are looked up in `recipe` and in the shipped ones."""
    info = repository.find()
    if info is None:
        return ReleaseHistory(repository)
    head = repository.revision(info.commit)
    tagged = tuple(filter(None, map(version_of_tag, repository.tags())))
    manifest = read_manifest_at(repository, head)
    history = ReleaseHistory(
        repository, info, head, tagged, read_withdrawals(repository, head, manifest), manifest
    )
    if manifest is not None:
        return replace(history, recipe_name=manifest.recipe.name, version=manifest.recipe.version)
    if any(file.sha256 for file in head.files.values()):
        for candidate in filter(None, (recipe, *map(load_recipe, shipped_recipes()))):
            for version, pins in candidate.pins.items():
                if _holds(repository, head, pins):
                    return replace(history, recipe_name=candidate.name, version=version)
    return history


def read_withdrawals(
    repository: Repository, head: Revision, manifest: Manifest | None
) -> tuple[Withdrawal, ...]:
    """Return what `main` records as withdrawn. The manifest there has the older ones too."""
    file = _read_stored(repository, head, layout.WITHDRAWN, Withdrawals)
    recorded = (*(manifest.withdrawn if manifest else ()), *(file.withdrawn if file else ()))
    return tuple({one.version: one for one in recorded}.values())


def read_manifest_at(repository: Repository, revision: Revision) -> Manifest | None:
    """Return a revision's manifest, if it has one."""
    return _read_stored(repository, revision, layout.MANIFEST, Manifest)


def find_pinned(repository: Repository, head: Revision, pins: dict[str, Pin]) -> Revision | None:
    """Return the newest revision that holds the pinned files."""
    if _holds(repository, head, pins):
        return head
    older = (repository.revision(c) for c in repository.history(head.commit) if c != head.commit)
    return next((revision for revision in older if _holds(repository, revision, pins)), None)


def have_same_weights(one: Revision, other: Revision) -> bool:
    """Tell whether a loader gets the same weight files from two revisions."""
    ours, theirs = (
        {name: revision.files[name] for name in weights_to_load(revision.files)}
        for revision in (one, other)
    )
    return bool(ours) and ours == theirs


def version_order(version: str) -> tuple[int, ...]:
    """Return the key by which 0.10.0 comes after 0.9.0."""
    return tuple(map(int, version.split(".")))


def version_of_tag(tag: str) -> str | None:
    """Return the X.Y.Z of `vX.Y.Z`, and None for any other revision."""
    match = _VERSION_TAG.fullmatch(tag)
    return match[1] if match else None


def _read_stored(
    repository: Repository, revision: Revision, name: str, model: type[_Stored]
) -> _Stored | None:
    if name not in revision.files:
        return None
    source = f"{name} in {repository.name}@{revision.commit}"
    try:
        content = json.loads(repository.read(revision, name, LARGEST_MANIFEST_BYTES))
    except (ValueError, RecursionError):
        raise BadInputError(
            f"{source} is not JSON.", "Check that it is the right repository."
        ) from None
    return model.parse(content, source)


def _holds(repository: Repository, revision: Revision, pins: dict[str, Pin]) -> bool:
    def has(name: str, pin: Pin) -> bool:
        file = revision.files.get(name)
        if file is None or file.size != pin.size:
            return False
        # The tree has a sha256 for large files only.
        return (file.sha256 or repository.served_sha256(revision, name)) == pin.sha256

    return bool(pins) and all(has(name, pin) for name, pin in pins.items())
