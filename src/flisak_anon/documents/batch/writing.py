"""Writing the planned outputs. Each appears whole or not at all, and a bad file stops no other."""

import filecmp
import io
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from flisak_anon.documents.batch.listing import size_and_time
from flisak_anon.documents.batch.staging import (
    FileToRewrite,
    StagedOutput,
    joined,
    put_in_place,
    without_name,
)
from flisak_anon.documents.rewriting import Advance
from flisak_anon.documents.settings import Format, Settings
from flisak_anon.documents.summary import Failure, Summary
from flisak_anon.errors import BadInputError, FlisakError
from flisak_anon.progress import progress

if TYPE_CHECKING:
    from flisak_anon.documents.batch.journal import Journal, JournalEntry

Stager = Callable[[Sequence[FileToRewrite], Advance], Iterator[StagedOutput]]
"""Stages each file, here or on a cluster, and yields the outputs in order."""

# Saving a mapping costs more as it grows, so it may take only this share of the time.
_SHARE_FOR_SAVING = 0.05
_WORTH_A_PROGRESS_BAR_BYTES = 2**18


@dataclass(frozen=True)
class PlannedFile:
    """A file that is still to do. With no `target` it goes to standard output."""

    source: Path | BinaryIO
    target: Path | None
    name: str
    """The masked name, which messages show."""
    in_maildir: bool = False
    entry: "JournalEntry | None" = None
    """None if the user named the output file, which may then be replaced."""


@dataclass
class PlannedOutputs:
    """A run, before anything is written."""

    staging: Path
    files: list[PlannedFile] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    done_before: int = 0
    entries: list["JournalEntry"] = field(default_factory=list)
    outdated: list[Path] = field(default_factory=list)
    """Outputs of an earlier run, to be removed, since their inputs or options have changed."""
    stale: list[Path] = field(default_factory=list)
    """Outputs made under other options that must stay, since they cannot be made again."""


@dataclass
class OutputWriter:
    """Carries a plan out. A file counts as done only once the mapping that restores it is saved."""

    settings: Settings
    stager: Stager
    restoring: bool = False
    overwrite: bool = False
    fail_fast: bool = False
    """Raise a file's error, rather than list it among the failures."""
    journal: "Journal | None" = None
    save_mapping: Callable[[], None] = lambda: None
    before_file: Callable[[str], None] = lambda name: None
    _unrecorded: list["JournalEntry"] = field(default_factory=list)
    _save_due: float = 0.0

    def write(self, plan: PlannedOutputs) -> Summary:
        """Write the plan's outputs, and return what was done."""
        summary = Summary(files_done_before=plan.done_before)
        with self._prepared(plan):
            ready = []
            for file in plan.files:
                with self._noting_failure(file, summary):
                    ready.append((file, *self._to_rewrite(file, plan.staging)))
            size = sum(work.size for _, work, _ in ready)
            description = "Restoring" if self.restoring else "Masking"
            shown = len(ready) > 1 or size >= _WORTH_A_PROGRESS_BAR_BYTES
            with progress(description, size or 1, shown=shown) as advance:
                outputs = self.stager([work for _, work, _ in ready], advance)
                for file, _, state in ready:
                    self.before_file(file.name)
                    output = next(outputs)
                    with self._noting_failure(file, summary):
                        self._commit(file, output, state, summary)
        summary.failures.sort()
        return summary

    @contextmanager
    def _prepared(self, plan: PlannedOutputs) -> Iterator[None]:
        # A file made under other options may show what the user has since asked to hide.
        for path in reversed(plan.outdated):
            if path.is_dir():
                with suppress(OSError):  # It holds something that is not this batch's.
                    path.rmdir()
            else:
                path.unlink(missing_ok=True)
        for folder in plan.folders:
            folder.mkdir(parents=True, exist_ok=True)
        if self.journal:
            self.save_mapping()  # The names of the files have been masked into it.
            self.journal.start(plan.entries)
        shutil.rmtree(plan.staging, ignore_errors=True)
        plan.staging.mkdir(mode=0o777 if plan.folders else 0o700)
        try:
            yield
        finally:
            shutil.rmtree(plan.staging, ignore_errors=True)
            if self._unrecorded:
                self._checkpoint()

    @contextmanager
    def _noting_failure(self, file: PlannedFile, summary: Summary) -> Iterator[None]:
        try:
            yield
        except FlisakError as error:
            if self.fail_fast:
                raise
            summary.failures.append(Failure(file.name, error.cause, error.remedy))
            if file.target and file.target.is_file():
                summary.stale_outputs.append(file.name)

    def _to_rewrite(
        self, file: PlannedFile, staging: Path
    ) -> tuple[FileToRewrite, tuple[int, int] | None]:
        """Return the work, and the input's size and time before any of it is read."""
        source, state = file.source, None
        if not isinstance(source, Path):
            size = source.seek(0, io.SEEK_END)
            source.seek(0)
        elif (state := size_and_time(source)) and source.is_file():
            size = state[0]
        else:
            raise BadInputError(
                "It is not a file or folder that can be read.",
                "Check its permissions. A link to a folder is followed only if you name it.",
            )
        settings = replace(self.settings, format=Format.EML) if file.in_maildir else self.settings
        masked = source if self.restoring else file.target
        masked_path = str(masked) if isinstance(masked, Path) else None
        return FileToRewrite(source, settings, staging, size, masked_path), state

    def _commit(
        self,
        file: PlannedFile,
        output: StagedOutput,
        state: tuple[int, int] | None,
        summary: Summary,
    ) -> None:
        if output.error:
            raise output.error
        if file.entry is None:
            self.save_mapping()  # First, so that no output exists which cannot be restored.
        try:
            staged = joined(output.paths)
            if file.entry and file.target and not self.overwrite:
                _refuse_to_replace(file.target, staged)
            put_in_place(staged, file.target)
        except OSError as error:
            raise without_name(error) from None
        left_out = output.summary.messages_left_out
        left_out[:] = [message._replace(name=file.name) for message in left_out]
        summary.add(output.summary)
        summary.files += 1
        if file.entry and file.target:
            self._unrecorded.append(file.entry.finished(state, file.target))
            if time.monotonic() >= self._save_due:
                self._checkpoint()

    def _checkpoint(self) -> None:
        started = time.monotonic()
        self.save_mapping()
        self._save_due = started + (time.monotonic() - started) / _SHARE_FOR_SAVING
        if self.journal:
            self.journal.add(self._unrecorded)
        self._unrecorded = []


def _refuse_to_replace(target: Path, staged: Path) -> None:
    """Refuse to replace a different file. The batch has already removed its own old outputs."""
    if target.is_file() and not filecmp.cmp(target, staged, shallow=False):
        raise BadInputError(
            "The output folder has a different file of this name, which this batch did not write.",
            "Choose another --out, or pass --overwrite.",
        )
