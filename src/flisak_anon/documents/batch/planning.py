"""Planning a batch: where each file goes, which are done already, and what earlier runs left."""

import os
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from flisak_anon.documents.batch.journal import Journal, JournalEntry, digest
from flisak_anon.documents.batch.listing import InputPath, list_items, size_and_time
from flisak_anon.documents.batch.naming import name_outputs
from flisak_anon.documents.batch.writing import PlannedFile, PlannedOutputs
from flisak_anon.documents.editors import Editor
from flisak_anon.errors import BadInputError

_STAGING_FOLDER = ".flisak-anon.partial"


def plan_folder(
    paths: Sequence[Path],
    out: Path,
    names: Editor,
    journal: Journal,
    *,
    choices: str,
    redo: bool,
    ignored: Sequence[Path],
) -> PlannedOutputs:
    """Plan the mirror of `paths` under `out`. `names` edits the names of files and folders.

    `choices` is the digest of the model and the options. If an earlier run had the same, its file
    names are kept, and its finished files are skipped unless `redo`.
    """
    out = out.resolve()
    items = list_items(paths, {out, *(path.resolve() for path in ignored)})
    sources = {item.key: digest(*item.key) for item in items}
    others = dict(journal.entries)
    earlier = {key: others.pop(source) for key, source in sources.items() if source in others}
    given = {
        key: PurePosixPath(entry.output)
        for key, entry in earlier.items()
        if entry.choices == choices and entry.output
    }
    # An input may be gone since; its output is then the only copy, and keeps its name.
    kept = [entry for entry in others.values() if entry.output and (out / entry.output).exists()]
    outputs = name_outputs(items, names, given, [PurePosixPath(entry.output) for entry in kept])

    plan = PlannedOutputs(out / _STAGING_FOLDER, folders=[out])
    plan.stale = [out / entry.output for entry in kept if entry.choices != choices]
    inputs = {item.source.resolve() for item in items}
    for item in items:
        name, before = str(outputs[item.key]), earlier.get(item.key)
        if (out / name).resolve() in inputs:
            raise BadInputError("An output would replace an input.", "Choose another --out.")
        entry = JournalEntry(
            source=sources[item.key],
            output="" if names.restoring else name,
            choices=choices,
            origin=digest(os.fspath(item.source)),
        )
        if before and item.key in given and not redo and _is_done(item, entry, before, out):
            plan.done_before += 1
            continue
        if item.is_folder:
            plan.folders.append(out / name)
        else:
            plan.files.append(PlannedFile(item.source, out / name, name, item.in_maildir, entry))
        _plan_earlier_output(plan, entry, before, out, out / name)
    return plan


def _is_same_input(entry: JournalEntry, before: JournalEntry) -> bool:
    return before.origin in (None, entry.origin)


def _is_done(item: InputPath, entry: JournalEntry, before: JournalEntry, out: Path) -> bool:
    is_unchanged = before.done is not None and before.done == size_and_time(item.source)
    return is_unchanged and _is_same_input(entry, before) and (out / before.output).is_file()


def _plan_earlier_output(
    plan: PlannedOutputs, entry: JournalEntry, before: JournalEntry | None, out: Path, target: Path
) -> None:
    """Have an earlier output removed if it is this input's and nobody has changed it since."""
    old = out / before.output if before and before.output else target
    if before is None or not old.exists():
        plan.entries.append(entry)
    elif old.is_dir() or (_is_same_input(entry, before) and before.wrote(old)):
        plan.entries.append(entry)
        if old != target or old.is_file():
            plan.outdated.append(old)
    elif before.choices != entry.choices and old != target:
        plan.stale.append(old)
