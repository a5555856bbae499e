"""Masking and restoring files, folders and pipes. The commands and the Python API both end here."""

import secrets
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from flisak_anon import __version__
from flisak_anon.documents.batch.destinations import Destinations, locked
from flisak_anon.documents.batch.listing import is_in_maildir, size_and_time
from flisak_anon.documents.batch.naming import edited_name
from flisak_anon.documents.batch.staging import (
    FileToRewrite,
    StagedOutput,
    is_pipe,
    spooled,
    stage,
)
from flisak_anon.documents.batch.writing import OutputWriter, PlannedFile, PlannedOutputs, Stager
from flisak_anon.documents.editors import Editor, Masker, Restorer
from flisak_anon.documents.rewriting import Advance
from flisak_anon.documents.settings import Settings
from flisak_anon.documents.summary import Summary
from flisak_anon.errors import BadInputError
from flisak_anon.masking.placeholders.mapping import Mapping
from flisak_anon.masking.workers import CHARACTERS_FOR_A_PROCESS

if TYPE_CHECKING:
    from flisak_anon.documents.batch.cluster import Cluster
    from flisak_anon.documents.batch.parallel import Review
    from flisak_anon.masking.anonymiser import Anonymiser

AnyPath = str | PathLike[str]
_DEFAULTS = Settings()


def mask_paths(
    paths: AnyPath | Sequence[AnyPath],
    out: AnyPath,
    anonymiser: "Anonymiser",
    settings: Settings = _DEFAULTS,
    *,
    mapping_file: AnyPath | None = None,
    review_file: AnyPath | None = None,
    cluster: "Cluster | None" = None,
    spans_file: AnyPath | None = None,
    overwrite: bool = False,
) -> Summary:
    """Mirror files and folders, masked, under the folder `out`; or mask one file to the file `out`.

    A bad file gives no output and is listed in the summary's `failures`. So is one whose output
    would replace a file that the batch did not write, unless `overwrite`. With `mapping_file`, one
    numbering runs through all the files, carrying on from that file if it exists.
    """
    mapping, review, spans = (
        Path(path) if path else None for path in (mapping_file, review_file, spans_file)
    )
    destinations = Destinations(Path(out), mapping, review, spans, overwrite)
    return mask_to(_paths(paths), destinations, lambda: anonymiser, settings, cluster=cluster)


def restore_paths(
    paths: AnyPath | Sequence[AnyPath],
    out: AnyPath,
    mapping_file: AnyPath,
    settings: Settings = _DEFAULTS,
    *,
    overwrite: bool = False,
) -> Summary:
    """Restore files and folders, with their names, as `mask_paths` masks them."""
    destinations = Destinations(Path(out), Path(mapping_file), overwrite=overwrite)
    return restore_to(_paths(paths), destinations, settings)


def mask_to(
    sources: Sequence[Path],
    to: Destinations,
    load: Callable[[], "Anonymiser"],
    settings: Settings,
    *,
    cluster: "Cluster | None" = None,
    fail_fast: bool = False,
) -> Summary:
    """Mask `sources`, or standard input if there are none.

    `load` is called only when there is something to mask, so bad input is refused before a model
    loads. With `fail_fast`, a file's error is raised and not listed in the summary.
    """
    to.check(sources)
    if cluster and to.mapping:
        raise BadInputError(
            "A mapping needs one numbering for the whole batch, which workers cannot share.",
            "Leave out --mapping or --scheduler.",
        )
    load, summary = cache(load), Summary()
    with ExitStack() as stack:
        # Read the pipe before locking the mapping, which the run at its other end may also need.
        piped = _read_pipe(sources, stack)
        mapping, is_new = _open_mapping(to.mapping, stack)
        report = None
        if to.review or to.spans:
            from flisak_anon.documents.batch.reports import reports

            report = stack.enter_context(reports(to.review, to.spans, summary))
        review = report.add if report else None
        stager = partial(_stage_here, Masker(load, mapping, review))
        writer = OutputWriter(settings, stager, overwrite=to.overwrite, fail_fast=fail_fast)
        if report:
            writer.before_file = report.begin_file
        if mapping is not None and to.mapping:
            writer.save_mapping = partial(mapping.save, to.mapping)
        if cluster:
            from flisak_anon.documents.batch.cluster import connected, stage_on_cluster

            client = stack.enter_context(connected(cluster))
            writer.stager = partial(stage_on_cluster, client, cluster, review=review)
        elif mapping is None and not piped:
            writer.stager = partial(_stage_on_cores_if_large, load, stager, stack, review=review)
        if to.is_folder_for(sources):
            names = Masker(load, mapping)
            choices = (*_choices(load(), settings), to.mapping and to.mapping.resolve())
            plan = _plan_folder(sources, to, names, writer, stack, choices, is_new_mapping=is_new)
            summary.replaced += names.summary.replaced
        else:
            plan = _plan_file(piped or sources[0], to.out, None if fail_fast else Masker(load))
        summary.add(writer.write(plan))
        # A stale file's name was masked under the old options, so it is masked again to be shown.
        stale = (path.relative_to(plan.folders[0]) for path in plan.stale if path.is_file())
        summary.stale_outputs += [
            "/".join(edited_name(part, Masker(load)) for part in path.parts) for path in stale
        ]
    return summary


def restore_to(
    sources: Sequence[Path], to: Destinations, settings: Settings, *, fail_fast: bool = False
) -> Summary:
    """Restore `sources`, or standard input if there are none, from `to.mapping`."""
    assert to.mapping is not None
    to.check(sources)
    with ExitStack() as stack:
        # Read the pipe before the mapping, which the run at its other end may still be writing.
        piped = _read_pipe(sources, stack)
        editor = Restorer(Mapping.load(to.mapping), inflect=settings.inflect)
        stager = partial(_stage_here, editor)
        writer = OutputWriter(
            settings, stager, restoring=True, overwrite=to.overwrite, fail_fast=fail_fast
        )
        if to.is_folder_for(sources):
            plan = _plan_folder(sources, to, editor, writer, stack, ())
        else:
            plan = _plan_file(piped or sources[0], to.out, None if fail_fast else editor)
        return writer.write(plan)


def _paths(paths: AnyPath | Sequence[AnyPath]) -> list[Path]:
    sources = [Path(paths)] if isinstance(paths, str | PathLike) else list(map(Path, paths))
    if not sources:
        raise BadInputError("There is no input.", "Name a file or a folder.")
    return sources


def _read_pipe(sources: Sequence[Path], stack: ExitStack) -> BinaryIO | None:
    if len(sources) > 1 or (sources and not is_pipe(sources[0])):
        return None
    return stack.enter_context(spooled(sources[0] if sources else None))


def _open_mapping(path: Path | None, stack: ExitStack) -> tuple[Mapping | None, bool]:
    """Lock and read the mapping. Return it, and whether it is new."""
    if path is None:
        return None, False
    stack.enter_context(locked(path, "the mapping"))
    return (Mapping.load(path), False) if path.exists() else (Mapping(), True)


def _plan_file(
    source: Path | BinaryIO, target: Path | None, names: Editor | None
) -> PlannedOutputs:
    """Plan one output that the user has named. `names` edits its name for a list of failures."""
    if target is None and sys.stdout is None:
        raise BadInputError("Standard output is closed.", "Pass --out FILE.")
    name, in_maildir, folders = "", False, []
    if isinstance(source, Path):
        name = edited_name(source.name, names) if names else ""
        source = source.absolute()
        in_maildir = is_in_maildir(source)
    if target and not is_pipe(target):
        target = target.resolve()
        folders = [target.parent]
    # Staging is beside the output, since only a rename within one file system is atomic.
    beside = folders[0] if folders else Path(tempfile.gettempdir())
    staging = beside / f".{secrets.token_hex(6)}.partial"
    return PlannedOutputs(staging, [PlannedFile(source, target, name, in_maildir)], folders)


def _plan_folder(
    sources: Sequence[Path],
    to: Destinations,
    names: Editor,
    writer: OutputWriter,
    stack: ExitStack,
    choices: tuple[object, ...],
    *,
    is_new_mapping: bool = False,
) -> PlannedOutputs:
    """Lock the output folder, give `writer` its journal, and plan the batch."""
    from flisak_anon.documents.batch.journal import Journal, digest
    from flisak_anon.documents.batch.planning import plan_folder

    assert to.out is not None
    writer.journal = journal = Journal(to.out)
    stack.enter_context(journal.opened())
    if is_new_mapping:  # A new mapping cannot restore the old outputs, so they are made again.
        journal.forget_choices()
    redo = bool(to.review or to.spans)  # A report needs every original.
    return plan_folder(
        sources,
        to.out,
        names,
        journal,
        choices=digest(*choices),
        redo=redo,
        ignored=to.side_files(),
    )


def _stage_here(
    editor: Editor, files: Sequence[FileToRewrite], advance: Advance
) -> Iterator[StagedOutput]:
    return (stage(file, editor, advance) for file in files)


def _stage_on_cores_if_large(
    load: Callable[[], "Anonymiser"],
    stage_here: Stager,
    stack: ExitStack,
    files: Sequence[FileToRewrite],
    advance: Advance,
    *,
    review: "Review | None",
) -> Iterator[StagedOutput]:
    size = sum(file.size for file in files)
    if size < CHARACTERS_FOR_A_PROCESS:  # A small input that is bad need not wait for a model.
        return stage_here(files, advance)
    from flisak_anon.documents.batch.parallel import stage_on_cores
    from flisak_anon.masking.anonymiser import workers_for

    if not workers_for(load(), size):
        return stage_here(files, advance)
    return stack.enter_context(closing(stage_on_cores(load(), files, advance, review=review)))


def _choices(anonymiser: "Anonymiser", settings: Settings) -> tuple[object, ...]:
    """Return all that an output depends on, besides its input and the mapping."""
    folder = anonymiser.model_folder
    files = sorted(path for path in folder.rglob("*") if path.is_file()) if folder else []
    model = [(path.name, size_and_time(path)) for path in files]
    options = {
        name: sorted(value) if isinstance(value, set | frozenset) else value
        for name, value in vars(anonymiser.options).items()
    }
    return __version__, model, options, settings
