"""A batch's jobs on a Dask cluster that shares the batch's storage."""

import pickle
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from flisak_anon.documents.batch.jobs import Job, Outcome, run_job
from flisak_anon.documents.editors import Masker, Reviewed
from flisak_anon.documents.settings import Format
from flisak_anon.documents.streams import Advance
from flisak_anon.errors import BadInputError, RemoteError

if TYPE_CHECKING:
    from flisak_anon.masking.anonymiser import Anonymiser

_PIECE_MESSAGES = 256
_PIECE_BYTES = 32 * 2**20
_JOBS_AHEAD = 2_000
_SECONDS_TO_CONNECT = 15
_SECONDS_FOR_A_WORKER = 120

# One model a worker, used by one task at a time: it has threads of its own.
_WORKER_LOCK = threading.Lock()


@dataclass(frozen=True)
class Cluster:
    """A running Dask scheduler, and how its workers are to load the model.

    `load` is pickled, so give a `functools.partial` of `Anonymiser.load`.
    """

    address: str
    load: Callable[[], "Anonymiser"]


@contextmanager
def connected(cluster: Cluster) -> Iterator[Any]:
    """Yield a client of a cluster that has a worker."""
    try:
        from distributed import Client
    except ImportError:
        raise BadInputError(
            "--scheduler needs Dask, which is not installed.",
            "In a clone of flisak-anon, run: pip install '.[cluster]'",
        ) from None
    try:
        client = Client(cluster.address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except ValueError:
        raise BadInputError(
            f"{cluster.address!r} is not a scheduler's address.", "Write it as tcp://HOST:PORT."
        ) from None
    except OSError:
        raise RemoteError(
            f"No Dask scheduler answers at {cluster.address}.",
            "Check the address, and that it runs.",
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
        except TimeoutError:
            raise RemoteError(
                "The cluster has no workers.", "Start one with dask worker."
            ) from None
        yield client


def run_on_cluster(
    client: Any,
    cluster: Cluster,
    jobs: Iterable[Job],
    advance: Advance,
    *,
    review: Callable[[Reviewed], None] | None,
) -> Iterator[Outcome]:
    """Yield the outcome of each job, in order. Dask does a lost worker's jobs again."""
    loader = pickle.dumps(cluster.load)
    running: deque[list[tuple[Job, Any]]] = deque()
    for job in jobs:
        pieces = _pieces(job)
        running.append(
            [(p, client.submit(_work, loader, p, bool(review), pure=False)) for p in pieces]
        )
        if len(running) > _JOBS_AHEAD:
            yield _gathered(running.popleft(), advance, review)
    while running:
        yield _gathered(running.popleft(), advance, review)


def _pieces(job: Job) -> list[Job]:
    if job.format != Format.MBOX:
        return [job]
    from flisak_anon.documents.mail.mailboxes import in_groups
    from flisak_anon.documents.mail.mbox import split_mailbox

    starts, number = [(0, 1)], 1
    try:
        with job.source.open("rb") as source:
            for group in in_groups(split_mailbox(source)):
                offset, (start, first) = group[0].offset, starts[-1]
                is_full = number - first >= _PIECE_MESSAGES or offset - start >= _PIECE_BYTES
                if is_full and offset < job.size:
                    starts.append((offset, number))
                number += len(group)
    except (BadInputError, OSError):
        return [job]  # The worker will meet the same fault, and report it.
    ends = [*(start for start, _ in starts[1:]), job.size]
    return [
        replace(job, start=start, size=end - start, first_message=first)
        for (start, first), end in zip(starts, ends, strict=True)
    ]


def _gathered(
    pieces: list[tuple[Job, Any]], advance: Advance, review: Callable[[Reviewed], None] | None
) -> Outcome:
    from distributed import KilledWorker

    whole = Outcome()
    for piece, future in pieces:
        try:
            outcome: Outcome = future.result()
        except KilledWorker:
            remedy = "Give the workers more memory, or mask this file without --scheduler."
            outcome = Outcome(error=BadInputError("Every worker that took it on died.", remedy))
        except (CancelledError, ConnectionError):
            raise RemoteError(
                "The cluster was lost.", "Run the command again: what is done will be skipped."
            ) from None
        whole.staged += outcome.staged
        whole.summary.add(outcome.summary)
        if review:
            for passage in outcome.reviewed:
                review(passage)
        whole.error = whole.error or outcome.error
        advance(piece.size)
    return whole


def _work(loader: bytes, job: Job, review: bool) -> Outcome:
    if not job.staging.is_dir():
        raise BadInputError(
            "A worker cannot see the output folder.",
            "Put the inputs and --out on storage that has the same path on every worker.",
        )
    reviewed: list[Reviewed] = []
    with _WORKER_LOCK:
        outcome = run_job(job, Masker(_loaded(loader), review=reviewed.append if review else None))
    outcome.reviewed = reviewed
    return outcome


@lru_cache(maxsize=1)
def _loaded(loader: bytes) -> "Anonymiser":
    # These are the client's own bytes, and a Dask worker already runs whatever its client sends.
    load: Callable[[], Anonymiser] = pickle.loads(loader)
    return load()
