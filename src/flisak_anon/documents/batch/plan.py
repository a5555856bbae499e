"""Which file goes where, and which are done already."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from flisak_anon.documents.batch.journal import Journal, JournalEntry, digest
from flisak_anon.documents.batch.listing import Item, is_in_maildir, list_items
from flisak_anon.documents.batch.naming import edited_name, name_outputs
from flisak_anon.documents.editors import Editor
from flisak_anon.errors import BadInputError


@dataclass(frozen=True)
class Task:
    """A file that is still to do. `name` is masked, for messages."""

    item: Item
    target: Path
    name: str
    entry: JournalEntry | None = None


@dataclass
class Plan:
    """A batch, before anything is written."""

    staging: Path
    tasks: list[Task] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    done_before: int = 0
    entries: list[JournalEntry] = field(default_factory=list)
    outdated: list[Path] = field(default_factory=list)
    """Outputs of an earlier run, whose inputs or options have changed since."""


def plan_file(source: Path, target: Path, editor: Editor) -> Plan:
    """Plan one file whose output the user has named."""
    source, target = source.resolve(), target.resolve()
    item = Item(source, (source.name,), in_maildir=is_in_maildir(source))
    staging = target.with_name(f".{digest(target.name)[:12]}.partial")
    return Plan(staging, [Task(item, target, edited_name(source.name, editor))], [target.parent])


def plan_folder(
    paths: Sequence[Path],
    out: Path,
    editor: Editor,
    journal: Journal | None,
    *,
    choices: str = "",
    redo: bool = False,
    ignored: Sequence[Path] = (),
) -> Plan:
    """Plan the mirror of `paths` under `out`. Names given under the same `choices` stay."""
    out = out.resolve()
    items = list_items(paths, {out, *(path.resolve() for path in ignored)})
    sources = {item.key: digest(*item.key) for item in items}
    others = dict(journal.entries) if journal else {}
    earlier = {key: others.pop(source) for key, source in sources.items() if source in others}
    given = {key: PurePosixPath(e.output) for key, e in earlier.items() if e.choices == choices}
    # An input may be gone since; its output is then the only copy, and keeps its name.
    reserved = [PurePosixPath(e.output) for e in others.values() if (out / e.output).exists()]
    outputs = name_outputs(items, editor, given, reserved)

    plan = Plan(out / ".flisak-anon.partial", folders=[out])
    inputs = {item.source.resolve() for item in items}
    for item in items:
        target, before = out / outputs[item.key], earlier.get(item.key)
        if target.resolve() in inputs:
            raise BadInputError("An output would replace an input.", "Choose another --out.")
        entry = JournalEntry(
            source=sources[item.key], output=str(outputs[item.key]), choices=choices
        )
        done = before.done if before and item.key in given and not redo else None
        if done and done == stamp(item.source) and target.is_file():
            plan.done_before += 1
            continue
        if before and (before.done or before.output != entry.output):
            plan.outdated.append(out / before.output)
        plan.entries.append(entry)
        if item.is_folder:
            plan.folders.append(target)
        else:
            plan.tasks.append(Task(item, target, entry.output, entry))
    return plan


def stamp(path: Path) -> tuple[int, int] | None:
    """Return what changes when a file does."""
    with suppress(OSError):
        status = path.stat()
        return status.st_size, status.st_mtime_ns
    return None
