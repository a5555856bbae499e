"""An audit with --metadata-only, which trusts the hashes that the hub lists for large files."""

from collections.abc import Iterator, Mapping

from flisak_anon.bundle import layout
from flisak_anon.bundle.hashing import FileEntry, file_sha256
from flisak_anon.bundle.loaded_files import holds_weights
from flisak_anon.bundle.manifest import Manifest
from flisak_anon.bundle.model_files import some_of
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.recipe.schema import Pin
from flisak_anon.hub.downloads import ModelReference
from flisak_anon.release.auditing.served import ServedRevision
from flisak_anon.stored import LARGEST_FILE_BYTES
from flisak_anon.verify.report import Check

_SCOPE = (
    "Metadata only: hashes were compared with the hub's tree, and that is all. No weights were "
    "downloaded, so what is served for them, their tensors, loading and the card are unchecked."
)


def check_metadata(
    served: ServedRevision,
    manifest: Manifest | None,
    recipe: Recipe | None,
    base: ModelReference | None,
    excused: set[str],
) -> Iterator[Check]:
    """Compare the manifest, the recipe's pins and the base's files with the tree."""
    if manifest:
        unlisted = served.revision.files.keys() - {*manifest.files, *layout.OUTSIDE_MANIFEST}
        extra = [f"{name} is not in the manifest" for name in sorted(unlisted - excused)]
        faults = _differences(served, manifest.files) + extra
        yield _verdict(
            "files", "manifest", faults, f"The tree lists its {len(manifest.files)} files."
        )
    if recipe and recipe.current_pins:
        evidence = f"The tree lists the files pinned for {recipe.version}."
        yield _verdict("files", "pins", _differences(served, recipe.current_pins), evidence)
    if base and (recipe is None or recipe.inherited):
        yield _inherited(served, recipe, base)
    yield Check("audit", "scope", "skipped", _SCOPE)


def _differences(served: ServedRevision, claims: Mapping[str, FileEntry | Pin]) -> list[str]:
    tree = served.revision.files
    sized = [name for name in claims if name in tree and tree[name].size == claims[name].size]
    # The tree knows a small file by its git id alone, so that one is fetched to be hashed.
    served.fetch(
        name
        for name in sized
        if not (tree[name].sha256 or holds_weights(name) or tree[name].size > LARGEST_FILE_BYTES)
    )

    def sha256(name: str) -> str | None:
        return file_sha256(served.folder / name) if name in served.fetched else tree[name].sha256

    return [
        f"{name} {'is not listed with that hash and size' if name in tree else 'is missing'}"
        for name, claim in claims.items()
        if name not in sized or sha256(name) != claim.sha256
    ]


def _inherited(served: ServedRevision, recipe: Recipe | None, base: ModelReference) -> Check:
    ours = served.revision.files
    theirs = {} if base.folder else base.on().revision(base.revision).files
    names = recipe.inherited if recipe else (layout.CONFIG, *layout.TOKENIZER_FILES)
    names = tuple(name for name in names if recipe or name in ours)

    def is_the_bases(name: str) -> bool:
        if base.folder:
            return (base.folder / name).is_file() and ours[name].matches(base.folder / name)
        return ours[name] == theirs.get(name)

    faults = [f"{n} is not the base's" for n in names if n not in ours or not is_the_bases(n)]
    return _verdict("inherited", "hashes", faults, f"{some_of(names, 8)}: as in {base}.")


def _verdict(subject: str, name: str, faults: list[str], evidence: str) -> Check:
    if faults:
        return Check(subject, name, "failed", f"{some_of(faults, 10)}.")
    return Check(subject, name, "passed", evidence)
