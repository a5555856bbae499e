"""Assembling a bundle: the model's files, the licence files and the manifest, all or nothing."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from flisak_anon.atomic import atomic_folder
from flisak_anon.bundle import layout
from flisak_anon.bundle.base_model import fetch_base, pinned_base, require_base_folder
from flisak_anon.bundle.compat import read_compatibility
from flisak_anon.bundle.downloads import fetch_model
from flisak_anon.bundle.hashing import FileEntry, describe_files
from flisak_anon.bundle.kinds import ModelKind
from flisak_anon.bundle.loaded_files import checkpoint_files
from flisak_anon.bundle.manifest import BaseRecord, Manifest, read_manifest
from flisak_anon.bundle.model_files import some_of
from flisak_anon.bundle.recipe import Recipe, with_changes
from flisak_anon.bundle.versions import library_versions
from flisak_anon.bundle.weights.safetensors_file import has_torch_format
from flisak_anon.errors import BadInputError
from flisak_anon.hub.downloads import ModelReference
from flisak_anon.hub.errors import HubError
from flisak_anon.model_card.licences import render_licence_files
from flisak_anon.progress import say
from flisak_anon.release.assembling.copying import AssemblyInputs, AssemblyResult
from flisak_anon.release.assembling.drop_in import assemble_drop_in
from flisak_anon.release.assembling.graph import assemble_graph
from flisak_anon.release.assembling.new_head import assemble_new_head


def assemble(
    recipe: Recipe,
    checkpoint: Path | str,
    out: Path,
    *,
    base: Path | None = None,
    next_version_if_pinned: bool = False,
    published: bool = False,
) -> Manifest:
    """Write a bundle to `out`, which may be absent, empty or an earlier bundle.

    `base` is a local folder to use instead of the pinned base. If the recipe pins its version to
    other weights, that is an error, unless `next_version_if_pinned` is set. `published` says that
    the checkpoint is on a hub already, so its weight files are copied wherever that is possible.
    """
    reference = ModelReference.parse(checkpoint)
    out, kind = out.resolve(), recipe.model_kind
    _refuse_to_lose_files(out, base)
    licence_files = render_licence_files(recipe)
    base_folder, source = _find_base(recipe, base)
    weights = fetch_model(reference, files=checkpoint_files)

    say(f"Assembling {recipe.name} from {reference}")
    with atomic_folder(out) as folder:
        made = _assembler(kind)(
            AssemblyInputs(recipe, weights.absolute(), base_folder, folder, published)
        )
        unhashed = set(layout.list_files(folder)) - made.hashed.keys()
        files = made.hashed | describe_files(folder, unhashed)
        released = _with_free_version(recipe, files, may_change=next_version_if_pinned)
        for name, content in licence_files.items():
            (folder / name).write_bytes(content)
        manifest = Manifest(
            files=dict(sorted((files | describe_files(folder, licence_files)).items())),
            tensor_digest=made.tensor_digest,
            base=BaseRecord(
                **(recipe.base.model_dump() if recipe.base else {}),
                source=source,
                files=made.base_files,
                inherited=recipe.inherited,
                tensors=made.base_tensors,
            ),
            kept_without_format=_without_format(folder),
            versions=library_versions(),
            compatibility=read_compatibility() if kind.uses_transformers else None,
            recipe=released,
        )
        manifest.write(folder / layout.MANIFEST)
    return manifest


def _assembler(kind: ModelKind) -> Callable[[AssemblyInputs], AssemblyResult]:
    if kind.graph is not None:
        return assemble_graph
    return assemble_drop_in if kind.base == "replaced" else assemble_new_head


def _without_format(folder: Path) -> tuple[str, ...]:
    path = folder / layout.SAFETENSORS
    return (layout.SAFETENSORS,) if path.is_file() and not has_torch_format(path) else ()


def _refuse_to_lose_files(out: Path, base: Path | None) -> None:
    remedy = "Choose another --out, or remove it yourself."
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return
    if base is not None and base.resolve() == out:
        raise BadInputError(f"{out} is the base itself.", "Choose another --out.")
    try:
        listed = read_manifest(out).files.keys() | layout.OUTSIDE_MANIFEST
    except BadInputError:
        raise BadInputError(f"{out} exists and is not a bundle, so it is kept.", remedy) from None
    unlisted = [name for name in layout.list_files(out) if name not in listed]
    if unlisted := unlisted + ([".git"] if (out / ".git").exists() else []):
        raise BadInputError(
            f"The bundle {out} also holds {some_of(unlisted)}, which replacing it would delete.",
            "Move that away, or choose another --out.",
        )


def _find_base(
    recipe: Recipe, local_base: Path | None
) -> tuple[Path | None, Literal["hub", "folder", "unused"]]:
    if recipe.model_kind.base == "credited" or (local_base is None and not recipe.inherited):
        return None, "unused"
    if local_base is not None:
        return require_base_folder(local_base).absolute(), "folder"
    pinned = pinned_base(recipe.required_base)
    say(f"Fetching the base, {pinned}")
    try:
        folder = fetch_base(pinned, recipe.inherited)
    except HubError as error:
        remedy = f"{error.remedy} If you have a copy of the base, give it with --base DIR."
        raise HubError(error.cause, remedy, error.status) from error
    return folder.absolute(), "hub"


def _with_free_version(recipe: Recipe, files: dict[str, FileEntry], *, may_change: bool) -> Recipe:
    while other := [
        name
        for name, pin in recipe.current_pins.items()
        if name in files and (files[name].sha256, files[name].size) != (pin.sha256, pin.size)
    ]:
        taken = f"Version {recipe.version} is pinned to another {some_of(other)}"
        if not may_change:
            raise BadInputError(
                f"{taken}, and a version never changes its bytes.",
                "Give these weights a new version with --version.",
            )
        major_and_minor, _, patch = recipe.version.rpartition(".")
        recipe = with_changes(recipe, version=f"{major_and_minor}.{int(patch) + 1}")
        say(f"{taken}, so this bundle is {recipe.version}; --version chooses another")
    return recipe
