"""Masking and restoring files and folders."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from flisak_anon import __version__
from flisak_anon.documents.batch.cluster import Cluster, connected, run_on_cluster
from flisak_anon.documents.batch.jobs import Job, Outcome, run_job
from flisak_anon.documents.batch.journal import Journal, digest
from flisak_anon.documents.batch.plan import plan_file, plan_folder, stamp
from flisak_anon.documents.batch.run import Checkpoints, Runner, run_plan
from flisak_anon.documents.destinations import check_destinations, is_folder_run
from flisak_anon.documents.editors import Editor, Masker, Restorer
from flisak_anon.documents.review import review_page
from flisak_anon.documents.settings import Settings
from flisak_anon.documents.streams import Advance
from flisak_anon.documents.summary import Summary
from flisak_anon.errors import BadInputError
from flisak_anon.masking.placeholders.mapping import Mapping

if TYPE_CHECKING:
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
    cluster: Cluster | None = None,
) -> Summary:
    """Mirror files and folders, masked, under the folder `out`; or mask one file to the file `out`.

    A bad file gives no output and is listed in the summary's `failures`. With `mapping_file`, one
    numbering runs through all the files, carrying on from that file if it exists.
    """
    sources, out = _paths(paths), Path(out)
    saved, review = (Path(path) if path else None for path in (mapping_file, review_file))
    check_destinations(sources, out, saved, review)
    if cluster and saved:
        raise BadInputError(
            "A mapping needs one numbering for the whole batch, which workers cannot share.",
            "Leave out --mapping or --scheduler.",
        )
    is_new_mapping = saved is not None and not saved.exists()
    mapping = None if saved is None else Mapping() if is_new_mapping else Mapping.load(saved)

    with ExitStack() as stack:
        page = stack.enter_context(review_page()) if review else None
        runner: Runner = partial(_run_here, Masker(anonymiser, mapping, page.add if page else None))
        if cluster:
            client = stack.enter_context(connected(cluster))
            runner = partial(run_on_cluster, client, cluster, review=page.add if page else None)
        names, journal = Masker(anonymiser, mapping), None
        if is_folder_run(sources, out):
            journal = Journal(out)
            if is_new_mapping:  # What an earlier mapping numbered, this one could not restore.
                journal.forget_choices()
            plan = plan_folder(
                sources,
                out,
                names,
                journal,
                choices=_choices(anonymiser, settings, saved),
                redo=page is not None,  # The page needs every original.
                ignored=[path for path in (saved, review) if path],
            )
        else:
            plan = plan_file(sources[0], out, Masker(anonymiser))
        save = partial(mapping.save, saved) if mapping is not None and saved else None
        before_file = (lambda task: page.begin_file(task.name)) if page else None
        summary = run_plan(
            plan, settings, runner, Checkpoints(journal, save), "Masking", before_file
        )
        summary.replaced += names.summary.replaced
        if page and review:
            page.write(review, summary)
    return summary


def restore_paths(
    paths: AnyPath | Sequence[AnyPath],
    out: AnyPath,
    mapping_file: AnyPath,
    settings: Settings = _DEFAULTS,
) -> Summary:
    """Restore files and folders, with their names, as `mask_paths` masks them."""
    sources, out = _paths(paths), Path(out)
    check_destinations(sources, out, Path(mapping_file))
    editor = Restorer(Mapping.load(Path(mapping_file)))
    if is_folder_run(sources, out):
        plan = plan_folder(sources, out, editor, None, ignored=[Path(mapping_file)])
    else:
        plan = plan_file(sources[0], out, editor)
    return run_plan(
        plan, settings, partial(_run_here, editor), Checkpoints(None, None), "Restoring"
    )


def _paths(paths: AnyPath | Sequence[AnyPath]) -> list[Path]:
    sources = [Path(paths)] if isinstance(paths, str | PathLike) else list(map(Path, paths))
    if not sources:
        raise BadInputError("There is no input.", "Name a file or a folder.")
    for number, path in enumerate(sources, 1):
        if not path.exists():
            raise BadInputError(
                f"Input {number} of {len(sources)} does not exist.", "Check the path."
            )
    return sources


def _run_here(editor: Editor, jobs: Sequence[Job], advance: Advance) -> Iterator[Outcome]:
    return (run_job(job, editor, advance) for job in jobs)


def _choices(anonymiser: "Anonymiser", settings: Settings, mapping_file: Path | None) -> str:
    folder = anonymiser.model_folder
    files = sorted(path for path in folder.rglob("*") if path.is_file()) if folder else []
    model = [(path.name, stamp(path)) for path in files]
    options = {
        name: sorted(value) if isinstance(value, set | frozenset) else value
        for name, value in vars(anonymiser.options).items()
    }
    return digest(__version__, model, options, settings, mapping_file and mapping_file.resolve())
