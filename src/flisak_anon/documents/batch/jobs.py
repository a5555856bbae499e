"""A file, or a piece of a mailbox, rewritten into the staging folder."""

import os
import secrets
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from flisak_anon.documents.editors import Editor, Reviewed
from flisak_anon.documents.settings import Format, Settings
from flisak_anon.documents.streams import Advance, rewrite
from flisak_anon.documents.summary import Summary
from flisak_anon.errors import BadInputError, FlisakError


@dataclass(frozen=True)
class Job:
    """`size` bytes of `source`, from `start`."""

    source: Path
    format: Format
    settings: Settings
    staging: Path
    size: int
    start: int = 0
    first_message: int = 1


@dataclass
class Outcome:
    """What came of a job: staged files that make its output when joined, or an error."""

    staged: list[Path] = field(default_factory=list)
    summary: Summary = field(default_factory=Summary)
    error: FlisakError | None = None
    reviewed: list[Reviewed] = field(default_factory=list, repr=False)


def unreadable(error: OSError) -> BadInputError:
    """Return an operating system's error without the file's name, which may be personal."""
    return BadInputError(
        f"{error.strerror or 'It cannot be read'}.", "Check its permissions and the free space."
    )


def run_job(job: Job, editor: Editor, advance: Advance | None = None) -> Outcome:
    """Do a job. Each attempt has a file of its own, so a cluster may safely try again."""
    staged = job.staging / secrets.token_hex(8)
    editor.summary = Summary()
    try:
        with job.source.open("rb") as source, staged.open("xb") as target:
            source.seek(job.start)
            rewrite(
                source,
                target,
                job.format,
                job.settings,
                editor,
                size=job.size,
                first_message=job.first_message,
                advance=advance,
            )
    except (FlisakError, OSError) as error:
        staged.unlink(missing_ok=True)
        return Outcome(error=unreadable(error) if isinstance(error, OSError) else error)
    return Outcome([staged], editor.summary)


def put_in_place(staged: Sequence[Path], target: Path) -> None:
    """Join the staged pieces, and make them `target` in one step."""
    with staged[0].open("ab") as whole:
        for path in staged[1:]:
            with path.open("rb") as piece:
                shutil.copyfileobj(piece, whole)
            path.unlink()
        whole.flush()
        # The journal is about to call it done, and must not outlive it in a power cut.
        os.fsync(whole.fileno())
    staged[0].replace(target)
