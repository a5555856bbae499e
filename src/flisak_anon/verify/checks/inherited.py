"""Inherited files: they are the base's bytes, and the base is the one that is claimed."""

from collections.abc import Collection
from pathlib import Path

from flisak_anon.bundle import layout
from flisak_anon.bundle.hashing import FileEntry, describe_file
from flisak_anon.bundle.model_files import read_json_object, some_of
from flisak_anon.errors import BadInputError
from flisak_anon.verify.context import Context
from flisak_anon.verify.outcomes import NoBaseError, fail_on

_LARGEST_EXPLAINED_BYTES = 2**24
_REMEDY = "Assemble the bundle again, which copies them; no tool may rewrite them afterwards."


def start_hashing(context: Context) -> None:
    """Start hashing the files of a --base folder in the background."""
    if context.manifest is not None and context.base.given:
        for name in _to_compare(context).keys() & {*context.base.names()}:
            context.in_background(describe_file, context.base.path(name))


def check_bytes(context: Context) -> str | None:
    """Each inherited file equals the base's. With no recipe, so must all that loaders read."""
    recipe = context.recipe
    if recipe is not None and not recipe.inherited:
        return None
    try:
        base_names = context.base.names()
    except NoBaseError:
        _compare_with_record(context)
        raise
    names = list(recipe.inherited) if recipe else _read_by_loaders(context.all_files, base_names)
    faults = [fault for name in names if (fault := _difference(context, name, base_names))]
    if recipe is not None and recipe.model_kind.base == "replaced":
        added = sorted(context.all_files & {*layout.TOKENIZER_FILES} - {*names})
        faults += [f"{name} changes the tokenizer, and the recipe leaves it out" for name in added]
    fail_on(faults, _REMEDY)
    return f"{some_of(names, 8)}: the base's bytes."


def check_base(context: Context) -> str | None:
    """The manifest's account of the base agrees with its recipe, and with the real base."""
    if context.manifest is None:
        return None
    record, recipe = context.manifest.base, context.manifest.recipe
    claims = {
        "repository": (record.repository, recipe.required_base.repository),
        "revision": (record.revision, recipe.required_base.revision),
        "inherited files": (record.inherited, recipe.inherited),
    }
    fail_on([f"the base's {key}: not the recipe's" for key, (a, b) in claims.items() if a != b])
    if not record.files:
        return f"No file was read from {record.repository}."
    names, compared = context.base.names(), _to_compare(context)
    other = [
        name
        for name, entry in compared.items()
        if name not in names or not _base_has(context, name, entry)
    ]
    fail_on(
        [f"the bundle was made from a base with another {some_of(other)}"] if other else [],
        "Give --base the folder that it was made from, or assemble it from this one.",
    )
    which = "given" if context.base.given else f"{record.repository} at {record.revision}"
    return f"Made from the base {which}: {some_of([*compared], 8) or 'no file'} compared."


def _to_compare(context: Context) -> dict[str, FileEntry]:
    # Hashing the base's weights would take half as long again, so --quick leaves them out.
    record = context.need_manifest().base
    return {n: e for n, e in record.files.items() if not context.quick or n in record.inherited}


def _base_has(context: Context, name: str, entry: FileEntry) -> bool:
    listed = context.base.listed(name)
    if listed is not None and listed.sha256 is not None:
        return (listed.sha256, listed.size) == (entry.sha256, entry.size)
    return context.in_background(describe_file, context.base.path(name)).result() == entry


def _compare_with_record(context: Context) -> None:
    recorded = context.manifest.base.files if context.manifest else {}
    inherited = context.recipe.inherited if context.recipe else ()
    fail_on(
        [
            f"{name} is not the file that was read from the base"
            for name in inherited
            if name in recorded and context.file_entry(name) != recorded[name]
        ],
        _REMEDY,
    )


def _read_by_loaders(ours: Collection[str], theirs: Collection[str]) -> list[str]:
    # Either side may lack a tokenizer.json; the check `tokenizer, parity` shows if that matters.
    return [
        name
        for name in (layout.CONFIG, *layout.TOKENIZER_FILES)
        if (all if name == layout.TOKENIZER else any)((name in ours, name in theirs))
    ]


def _difference(context: Context, name: str, base_names: Collection[str]) -> str | None:
    if name not in base_names:
        return f"the base has no {name}"
    if name not in context.all_files:
        return f"{name} is missing"
    original = context.base.path(name)
    if context.file_entry(name) == context.in_background(describe_file, original).result():
        return None
    return f"{name} differs from the base's{_how(context.path(name), original)}"


def _how(ours: Path, theirs: Path) -> str:
    if ours.stat().st_size > _LARGEST_EXPLAINED_BYTES:
        return ""
    if ours.read_bytes().replace(b"\r\n", b"\n") == theirs.read_bytes().replace(b"\r\n", b"\n"):
        return " in its line ends alone"
    try:
        new, old = read_json_object(ours), read_json_object(theirs)
    except BadInputError:
        return ""
    keys = [key for key in new | old if key not in new or key not in old or new[key] != old[key]]
    # Keys whose value changed are the most informative, so they go first.
    keys.sort(key=lambda key: key not in new or key not in old)
    return f" in {some_of(keys, 6)}" if keys else " in its formatting alone"


CHECKS = {"bytes": check_bytes, "base": check_base}
