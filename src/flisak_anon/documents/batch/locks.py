"""One run at a time for each mapping and each output folder.

Two runs that both read a mapping before either saved it would give one placeholder to two people.
Two runs into one folder would clear each other's staging folder and give out the same names.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from flisak_anon.progress import say


def lock_file_of(path: Path) -> Path:
    """Return the empty file that stands for `path` in locking. `path` itself gets replaced."""
    path = path.resolve()
    return path.with_name(f".{path.name}.lock")


@contextmanager
def locked(path: Path, what: str) -> Iterator[None]:
    """Hold the lock of `path`, and wait for it if another run has it. `what` names it to the user.

    The system releases the lock of a process that dies, so a leftover lock file blocks nobody.
    """
    lock = FileLock(lock_file_of(path))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say(f"Waiting for another run that is using {what}.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
