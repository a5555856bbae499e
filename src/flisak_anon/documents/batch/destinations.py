"""The paths that a run writes to: checking them before any work, and locking them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from flisak_anon.errors import BadInputError
from flisak_anon.progress import say

# What each report begins with. An earlier run's report may be replaced, and an input may not.
_REPORT_SIGNATURES = {
    "--review": b"<title>Masking review",
    "--spans": b'{"format_version":1,"file":',
}


@dataclass(frozen=True)
class Destinations:
    """The paths that the user has named. With no `out`, the result goes to standard output."""

    out: Path | None
    mapping: Path | None = None
    review: Path | None = None
    spans: Path | None = None
    overwrite: bool = False
    """Whether a batch may replace files that it did not write."""

    def is_folder_for(self, sources: Sequence[Path]) -> bool:
        """Say whether `out` is a folder to mirror `sources` under, rather than the one output."""
        several = len(sources) > 1 or any(path.is_dir() for path in sources)
        return several or (self.out is not None and self.out.is_dir())

    def side_files(self) -> list[Path]:
        """Return the files that are written beside the outputs, and so are no inputs."""
        return [path for path in (self.mapping, self.review, self.spans) if path]

    def check(self, sources: Sequence[Path]) -> None:
        """Refuse, before any work, a run that must fail, or would destroy or disclose a file."""
        for number, path in enumerate(sources, 1):
            if not path.exists():
                raise BadInputError(
                    f"Input {number} of {len(sources)} does not exist.", "Check the path."
                )
        named = {
            "--out": self.out,
            "--mapping": self.mapping,
            "--review": self.review,
            "--spans": self.spans,
        }
        written = {flag: path.resolve() for flag, path in named.items() if path}
        if len(set(written.values())) < len(written):
            raise BadInputError(
                "Two of --out, --mapping, --review and --spans are the same.",
                "Give each a different path.",
            )
        inputs = [path.resolve() for path in sources]
        for flag, path in written.items():
            _check_not_an_input(flag, path, inputs)
        if self.is_folder_for(sources):
            _check_output_folder(sources, written)


@contextmanager
def locked(path: Path, what: str) -> Iterator[None]:
    """Hold a lock beside `path`, waiting for it if another run has it. `what` names it to the user.

    Two runs that both read a mapping before either saved it would give one placeholder to two
    people. Two runs into one folder would clear each other's staging folder. The system releases
    the lock of a process that dies, so a leftover lock file blocks nobody.
    """
    from filelock import FileLock, Timeout  # Masking a single file needs no lock.

    path = path.resolve()
    lock = FileLock(path.with_name(f".{path.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say(f"Waiting for another run that is using {what}.")
        lock.acquire()
    try:
        yield
    finally:
        # filelock tries again when the file that it has just locked turns out to be deleted.
        with suppress(OSError):
            Path(lock.lock_file).unlink()
        lock.release()


def _check_not_an_input(flag: str, path: Path, inputs: Sequence[Path]) -> None:
    if path in inputs:
        raise BadInputError(
            f"{flag} names an input, and inputs are never changed.", f"Choose another {flag}."
        )
    if flag != "--out" and path.is_dir():
        raise BadInputError(f"{flag} names a folder.", "Give it the name of a file.")
    if flag in _REPORT_SIGNATURES and path.is_file() and any(map(path.is_relative_to, inputs)):
        with path.open("rb") as report:
            start = report.read(1024)
        if start and _REPORT_SIGNATURES[flag] not in start:
            raise BadInputError(f"{flag} names a file among the inputs.", "Choose another name.")


def _check_output_folder(sources: Sequence[Path], written: dict[str, Path]) -> None:
    if (out := written.get("--out")) is None:
        raise BadInputError(
            "A folder or several files cannot go to standard output.", "Pass --out FOLDER."
        )
    if not sources:
        raise BadInputError("Standard input has no name to put in a folder.", "Pass --out FILE.")
    if out.exists() and not out.is_dir():
        raise BadInputError("--out is a file, but several outputs need a folder.", "Name a folder.")
    for flag in ("--mapping", "--review"):
        if flag in written and written[flag].is_relative_to(out):
            raise BadInputError(
                f"The {flag} file holds originals, and would lie in the output folder.",
                "Put it outside --out, so that it is not shared with the rest.",
            )
