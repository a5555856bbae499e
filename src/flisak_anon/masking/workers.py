"""Shares a large batch between the calling thread and worker processes.

Threads would not do, because most of masking is Python code, which runs in one thread at a time.
`multiprocessing` would either fork a program that may have threads, or run its main script again.
So a worker is a fresh interpreter that runs this module, loads the model for itself, and
exchanges pickles over its standard input and output. It lives as long as one batch.
"""

import logging
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Thread
from typing import IO, Any, TypeVar

State = TypeVar("State")
Job = TypeVar("Job")
Result = TypeVar("Result")

# A worker takes as long to start as this much text takes to mask, so less would not repay it.
CHARACTERS_FOR_A_PROCESS = 100_000
# Each process holds its own copy of the model, and a container may see far more cores than it has
# memory for.
_MOST_CORES_BY_DEFAULT = 8
_WORKER_FAILED = object()

_log = logging.getLogger(__name__)


def usable_cores() -> int:
    """Return how many cores to use when the user names no number."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_CORES_BY_DEFAULT)


def workers_worth_starting(characters: int, most_processes: int) -> int:
    """Return how many processes should help the caller with so much text."""
    # In a frozen program or under uWSGI, `sys.executable` would start the host program again.
    if not Path(sys.executable or "").name.lower().startswith("python"):
        return 0
    return max(min(most_processes, characters // CHARACTERS_FOR_A_PROCESS) - 1, 0)


def map_in_workers(
    function: Callable[[State, Job], Result],
    jobs: Sequence[Job],
    state: State,
    load: Callable[[], State],
    workers: int,
) -> Generator[Result, None, None]:
    """Yield `function(state, job)` for each job, in order. A worker gets its state from `load`.

    The caller takes jobs too, so it never waits for a worker to start. It also repeats a job that
    failed in a worker, so errors are raised here, just as they would be without workers.
    """
    results: deque[tuple[Job, Future[Any]]] = deque((job, Future()) for job in jobs)
    waiting = results.copy()
    with ExitStack() as stack:
        for _ in range(min(workers, len(jobs) - 1)):
            process = stack.enter_context(_start_worker())
            feeder = Thread(target=_feed, args=(process, (function, load), waiting), daemon=True)
            feeder.start()
            stack.callback(feeder.join)
            stack.callback(process.kill)
        while results:
            job, future = results.popleft()
            while not future.done() and (taken := _take(waiting)):
                try:
                    taken[1].set_result(function(state, taken[0]))
                except Exception as error:  # noqa: BLE001 - it is raised when its turn comes
                    taken[1].set_exception(error)
            if (result := future.result()) is _WORKER_FAILED:
                result = function(state, job)
                _log.warning("A worker process ended early, so the rest has one core fewer.")
            yield result


def _start_worker() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # A traceback may quote the text.
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
    )


def _take(waiting: deque[tuple[Job, Future[Any]]]) -> tuple[Job, Future[Any]] | None:
    with suppress(IndexError):  # Taking from a deque is atomic, and looking first would not be.
        return waiting.popleft()
    return None


def _feed(
    process: "subprocess.Popen[bytes]", setup: object, waiting: deque[tuple[Job, Future[Any]]]
) -> None:
    """Hand jobs to one worker, until none is left or the worker has ended."""
    assert process.stdin
    assert process.stdout
    taken = None
    with suppress(Exception), process.stdin:
        _send(process.stdin, setup)
        pickle.load(process.stdout)  # It has loaded its state.
        while taken := _take(waiting):
            _send(process.stdin, taken[0])
            taken[1].set_result(pickle.load(process.stdout))
    if taken:
        taken[1].set_result(_WORKER_FAILED)


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def _work() -> None:
    """Do jobs for the process that started this one, until it closes the pipe."""
    jobs, results = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr  # A stray `print` must not get in among the pickles.
    function, load = pickle.load(jobs)
    state = load()
    _send(results, None)
    with suppress(EOFError):
        while True:
            _send(results, function(state, pickle.load(jobs)))


if __name__ == "__main__":
    _work()
