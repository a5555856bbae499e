"""Files: they are the ones that are claimed, all there and real, and their settings are sound."""

from flisak_anon.bundle import layout
from flisak_anon.bundle.hashing import FileEntry, describe_file
from flisak_anon.bundle.model_files import label_fault, read_labels, some_of
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.weights.reading import is_lfs_pointer
from flisak_anon.errors import CheckFailedError
from flisak_anon.model_card.inputs import is_card_file
from flisak_anon.model_card.licences import render_licence_files
from flisak_anon.verify.context import Context
from flisak_anon.verify.outcomes import CannotCheckError, fail_on
from flisak_anon.verify.safe_loading import loading_hazards


def start_hashing(context: Context) -> None:
    """Start hashing, in the background, the files that the checks will ask about."""
    claimed = {*(context.manifest.files if context.manifest else ())}
    claimed |= {*(context.recipe.current_pins if context.recipe else ())}
    for name in sorted(claimed & context.local_files - {*context.unsafe_files}):
        context.in_background(describe_file, context.path(name))


def check_paths(context: Context) -> str:
    """No name is a link out of the folder, a pipe or a device."""
    fail_on(
        [f"{name} is not a plain file inside the folder" for name in context.unsafe_files],
        "Replace each link with the file itself.",
    )
    return f"{len(context.local_files)} plain files."


def check_manifest(context: Context) -> str:
    """The files are exactly the manifest's, by sha256 and size."""
    listed = context.need_manifest().files
    missing = sorted(listed.keys() - context.all_files)
    extra = sorted(context.all_files - listed.keys() - layout.OUTSIDE_MANIFEST)
    available = sorted(listed.keys() & context.local_files - {*context.unsafe_files})
    faults = [f"missing: {some_of(missing, 10)}"] if missing else []
    faults += [f"not in the manifest: {some_of(extra, 10)}"] if extra else []
    faults += [
        _changed(
            name, context.file_entry(name), listed[name].sha256, listed[name].size, "the manifest"
        )
        for name in available
        if context.file_entry(name) != listed[name]
    ]
    fail_on(faults, "Restore the files and remove the strays, or assemble the bundle again.")
    if unhashed := sorted(listed.keys() - {*available}):
        raise CannotCheckError(f"{some_of(unhashed)} could not be hashed; the rest match.")
    return f"All {len(listed)} files have their sha256 and size, and there is no other."


def check_pins(context: Context) -> str | None:
    """A version that the recipe pins has the bytes that it was published with."""
    recipe = context.recipe
    if recipe is None or not recipe.current_pins:
        return None
    fail_on(
        [
            _changed(name, entry, pin.sha256, pin.size, f"version {recipe.version}")
            for name, pin in recipe.current_pins.items()
            if ((entry := context.file_entry(name)).sha256, entry.size) != (pin.sha256, pin.size)
        ],
        "A version never changes its bytes: give other weights another version.",
    )
    return f"{some_of([*recipe.current_pins])}: as pinned for {recipe.version}."


def check_contents(context: Context) -> str:
    """The model has every file that its kind calls for, whatever its manifest says."""
    recipe = context.recipe
    if recipe is None:
        faults = [] if layout.CONFIG in context.all_files else [f"{layout.CONFIG} is missing"]
        if not context.weight_files and not context.onnx_files:
            faults.append("there is no weight file")
        fail_on(faults, "Check that this is a model's folder or repository.")
        return f"{layout.CONFIG} and {some_of(context.weight_files or context.onnx_files)}."

    required, optional = _files_of_kind(recipe)
    missing = sorted(required - context.all_files)
    faults = [f"a {recipe.kind} bundle needs {some_of(missing, 10)}"] if missing else []
    foreign = sorted(
        name for name in context.all_files - required - optional if not is_card_file(name)
    )
    if context.other_tool_version:
        foreign = [name for name in foreign if not name.startswith("charts/")]
    if foreign and context.manifest is not None:
        faults.append(f"a {recipe.kind} bundle has no place for {some_of(foreign, 10)}")
    elif shadowing := [name for name in foreign if name in layout.ONNX_FILES]:
        faults.append(f"a loader would take {some_of(shadowing)} for the weights that were checked")
    fail_on(faults)
    return f"All {len(required)} files of the kind {recipe.kind}."


def check_lfs_pointers(context: Context) -> str:
    """No file is the stub that Git LFS leaves in place of its content."""
    readable = sorted(context.local_files - {*context.unsafe_files})
    fail_on(
        [f"{name} is a Git LFS pointer" for name in readable if is_lfs_pointer(context.path(name))],
        "Fetch the content with `git lfs pull`, or upload the file itself.",
    )
    return "No file is a pointer."


def check_licences(context: Context) -> str | None:
    """The licence files are the ones that the recipe's credits render."""
    if context.manifest is None:
        return None
    rendered = render_licence_files(context.manifest.recipe)
    differing = [name for name, text in rendered.items() if not context.has_content(name, text)]
    if differing and (version := context.other_tool_version):
        raise CannotCheckError(f"They come from the templates of flisak-anon {version}.")
    fail_on([f"{name} is not what the recipe renders" for name in differing])
    return f"{' and '.join(rendered)} are what the recipe renders."


def check_safe_to_load(context: Context) -> str:
    """Loading needs no code from the model, and reads nothing outside its folder."""
    fail_on(loading_hazards(context), "It was not loaded. Remove that setting or file.")
    return "The configuration names no code and no other files."


def check_labels(context: Context) -> str:
    """The labels have real names, and are the recipe's if it gives any."""
    context.path(layout.CONFIG)
    labels = read_labels(context.folder)
    fault = label_fault(labels, context.recipe.labels if context.recipe else ())
    numbers = {label: number for number, label in enumerate(labels)}
    inverse = context.json(layout.CONFIG).get("label2id") or numbers
    if fault is None and inverse != numbers:
        fault = "label2id is not the inverse of id2label"
    if fault is not None:
        raise CheckFailedError(
            f"In {layout.CONFIG}, {fault}.", "Set id2label and label2id before saving the model."
        )
    return f"{len(labels)} named labels."


def _files_of_kind(recipe: Recipe) -> tuple[set[str], set[str]]:
    kind = recipe.model_kind
    required = {*kind.required_files, *recipe.inherited, *layout.LICENCE_FILES}
    return required, {*kind.optional_files, *layout.OUTSIDE_MANIFEST}


def _changed(name: str, found: FileEntry, sha256: str, size: int, claimant: str) -> str:
    if found.size != size:
        return f"{name} has {found.size:,} bytes, where {claimant} has {size:,}"
    return f"{name} has sha256 {found.sha256}, where {claimant} has {sha256}"


CHECKS = {
    "paths": check_paths,
    "manifest": check_manifest,
    "pins": check_pins,
    "contents": check_contents,
    "LFS pointers": check_lfs_pointers,
    "licences": check_licences,
    "safe to load": check_safe_to_load,
    "labels": check_labels,
}
