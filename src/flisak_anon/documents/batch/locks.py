"""One run at a time for each mapping and each output folder.

Two runs that both read a mapping before either saved it would give one placeholder to two people.
Two runs into one folder would clear each other's staging folder and give out the same names.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from flisak_anon.progress import say


@contextmanager
def locked(path: Path, what: str) -> Iterator[None]:
    """Hold a lock beside `path`, waiting for it if another run has it. `what` names it to the user.

    The system releases the lock of a process that dies, so a leftover lock file blocks nobody.
    """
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
