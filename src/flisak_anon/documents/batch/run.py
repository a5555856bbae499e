"""Carrying out a plan: each output whole or absent, and no bad file in the way of the rest."""

import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from flisak_anon.documents.batch.jobs import Job, Outcome, put_in_place, unreadable
from flisak_anon.documents.batch.journal import Journal, JournalEntry
from flisak_anon.documents.batch.plan import Plan, Task, stamp
from flisak_anon.documents.settings import Format, Settings, format_of
from flisak_anon.documents.streams import Advance
from flisak_anon.documents.summary import Failure, Summary
from flisak_anon.errors import BadInputError, FlisakError
from flisak_anon.progress import progress

Runner = Callable[[Sequence[Job], Advance], Iterator[Outcome]]
"""Yields the outcome of each job, in order."""

# Saving a mapping costs more as it grows, so it may take only this share of the time.
_SHARE_FOR_SAVING = 0.05


class Checkpoints:
    """Records finished files, but only once the mapping that restores them is saved."""

    def __init__(self, journal: Journal | None, save_mapping: Callable[[], None] | None) -> None:
        self._journal = journal
        self._save_mapping = save_mapping
        self._waiting: list[JournalEntry] = []
        self._due = 0.0

    def start(self, entries: Sequence[JournalEntry]) -> None:
        """Record the names that the batch has given."""
        if self._save_mapping:
            self._save_mapping()
        if self._journal:
            self._journal.start(entries)

    def finished(self, task: Task, done: tuple[int, int] | None) -> None:
        """Note a finished file."""
        if task.entry:
            self._waiting.append(task.entry.model_copy(update={"done": done}))
        if time.monotonic() >= self._due:
            self.save()

    def save(self) -> None:
        """Save the mapping, then the journal."""
        if self._save_mapping:
            started = time.monotonic()
            self._save_mapping()
            self._due = started + (time.monotonic() - started) / _SHARE_FOR_SAVING
        if self._journal and self._waiting:
            self._journal.add(self._waiting)
        self._waiting = []


def run_plan(
    plan: Plan,
    settings: Settings,
    runner: Runner,
    checkpoints: Checkpoints,
    description: str,
    before_file: Callable[[Task], None] | None = None,
) -> Summary:
    """Write the plan's outputs, and return what was done."""
    summary = Summary(files_done_before=plan.done_before)
    with _prepared(plan, checkpoints):
        ready = []
        for task in plan.tasks:
            try:
                done = stamp(task.item.source)
                ready.append((task, done, _job(task, done, settings, plan.staging)))
            except FlisakError as error:
                summary.failures.append(Failure(task.name, error.cause, error.remedy))
        jobs = [job for _, _, job in ready]
        with progress(description, sum(job.size for job in jobs) or 1) as advance:
            outcomes = runner(jobs, advance)
            for task, done, _ in ready:
                if before_file:
                    before_file(task)
                if _commit(task, next(outcomes), summary):
                    checkpoints.finished(task, done)
    summary.failures.sort()
    return summary


@contextmanager
def _prepared(plan: Plan, checkpoints: Checkpoints) -> Iterator[None]:
    # A file made under other options may show what the user has since asked to hide.
    for path in reversed(plan.outdated):
        if path.is_dir():
            with suppress(OSError):  # It holds something that is not this batch's.
                path.rmdir()
        else:
            path.unlink(missing_ok=True)
    for folder in plan.folders:
        folder.mkdir(parents=True, exist_ok=True)
    checkpoints.start(plan.entries)
    shutil.rmtree(plan.staging, ignore_errors=True)
    plan.staging.mkdir()
    try:
        yield
    finally:
        shutil.rmtree(plan.staging, ignore_errors=True)
        checkpoints.save()


def _job(task: Task, done: tuple[int, int] | None, settings: Settings, staging: Path) -> Job:
    source = task.item.source
    if done is None or not source.is_file():
        raise BadInputError(
            "It is not a file or folder that can be read.",
            "Check its permissions. A link to a folder is followed only if you name it.",
        )
    format_ = Format.EML if task.item.in_maildir else format_of(source.name, settings.format)
    return Job(source, format_, settings, staging, size=done[0])


def _commit(task: Task, outcome: Outcome, summary: Summary) -> bool:
    error = outcome.error
    if error is None:
        try:
            put_in_place(outcome.staged, task.target)
        except OSError as failure:
            error = unreadable(failure)
    if error is not None:
        summary.failures.append(Failure(task.name, error.cause, error.remedy))
        return False
    left_out = outcome.summary.messages_left_out
    left_out[:] = [message._replace(name=task.name) for message in left_out]
    summary.add(outcome.summary)
    summary.files += 1
    return True
