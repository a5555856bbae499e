"""The checks that need the hub's history: the tag, the receipt, and files from before a release."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from flisak_anon.bundle import layout
from flisak_anon.bundle.hashing import file_sha256
from flisak_anon.bundle.loaded_files import affects_loading
from flisak_anon.bundle.manifest import Manifest
from flisak_anon.errors import BadInputError
from flisak_anon.hub.hubs import LOCAL_OWNER
from flisak_anon.release.auditing.served import ServedRevision
from flisak_anon.release.history import version_of_tag
from flisak_anon.release.records import Receipt
from flisak_anon.resources import build_folder, shipped
from flisak_anon.verify.report import Check

_COMMITS_SEARCHED = 50


def check_version(served: ServedRevision, manifest: Manifest) -> Iterator[Check]:
    """Check that a version's tag names a release of that version, made for this repository."""
    recipe = manifest.recipe
    release = f"{recipe.name} {recipe.version}"
    if version_of_tag(served.asked) not in (None, recipe.version):
        detail = f"{served.asked} names a release of {release}: the tag has been moved."
        yield Check("hub", "version", "failed", detail)
    else:
        yield Check("hub", "version", "passed", f"This is {release}.")
    if recipe.repository.lower() != served.repository.name.lower():
        detail = f"It was made for {recipe.repository}, so this is a copy or has been renamed."
        yield Check("hub", "repository", "skipped", detail)


def check_receipts(
    served: ServedRevision, manifest: Manifest | None, given: Path | None
) -> Iterator[Check]:
    """Check that the tag has not moved since the receipt, and that the manifest is the same."""
    receipts = [_given(served, given)] if given else list(_found(served, manifest))
    if not receipts and manifest:
        yield Check(
            "hub", "tag", "skipped", "Only a receipt shows that it has not moved: --receipt."
        )
    for receipt in receipts:
        tagged = served.repository.find(receipt.tag)
        now = tagged and tagged.commit
        if now == receipt.commit:
            yield Check("hub", "tag", "passed", f"{receipt.tag} names {now}, as in the receipt.")
        else:
            fate = f"has moved to {now}" if now else "is gone"
            detail = f"{receipt.tag} {fate}; the receipt has {receipt.commit}. Pin that commit."
            yield Check("hub", "tag", "failed", detail)
        found = file_sha256(served.folder / layout.MANIFEST) if manifest else None
        if found == receipt.manifest_sha256:
            yield Check("hub", "receipt", "passed", f"{layout.MANIFEST} has its sha256, {found}.")
        else:
            detail = f"This revision does not have the {layout.MANIFEST} of {receipt.version}."
            yield Check("hub", "receipt", "failed", detail)


def files_from_before(served: ServedRevision, manifest: Manifest) -> set[str]:
    """Return the files that are not in the manifest, but were there before the release.

    Publishing leaves such files alone. One that a loader would read or run is never returned.
    """
    tree, repository = served.revision.files, served.repository
    unlisted = tree.keys() - manifest.files.keys() - layout.OUTSIDE_MANIFEST
    harmless = {name for name in unlisted if not affects_loading(name) and not name.endswith(".py")}
    if harmless:
        for commit in islice(repository.history(served.revision.commit), 1, _COMMITS_SEARCHED):
            earlier = repository.revision(commit).files
            if earlier.get(layout.MANIFEST) != tree[layout.MANIFEST]:
                return {name for name in harmless if earlier.get(name) == tree[name]}
    return set()


def _given(served: ServedRevision, path: Path) -> Receipt:
    receipt = Receipt.read(path)
    if receipt.repository.lower() != served.repository.name.lower():
        raise BadInputError(
            f"{path} is a receipt from {receipt.repository}, not from {served.repository.name}.",
            "Give this repository's receipt.",
        )
    return receipt


def _found(served: ServedRevision, manifest: Manifest | None) -> Iterator[Receipt]:
    """Yield the receipts that this folder, or the package, has for the audited version."""
    hub, name = served.repository.hub, served.repository.name
    folders = (shipped("artifacts"), build_folder().parent, build_folder())
    paths = sorted({path for folder in folders for path in folder.glob("*/*/receipt*.json")})
    version = version_of_tag(served.asked) or (manifest and manifest.recipe.version)
    for receipt in dict.fromkeys(map(Receipt.read, paths)):
        # `flisak-anon hub` serves the local hub at an address that its receipts do not know.
        is_ours = receipt.is_for(hub, name) or (
            name.startswith(LOCAL_OWNER) and receipt.repository == name
        )
        if is_ours and receipt.version == version:
            yield receipt
