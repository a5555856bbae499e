"""A batch's files on a Dask cluster that shares the batch's storage."""

import pickle
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from flisak_anon.documents.batch.parallel import Review, cut_into_pieces, gather, stage_piece
from flisak_anon.documents.batch.staging import FileToRewrite, StagedOutput
from flisak_anon.documents.rewriting import Advance
from flisak_anon.errors import BadInputError, RemoteError
from flisak_anon.masking.anonymiser import Anonymiser, in_one_process

_PIECE_MESSAGES = 256
_FILES_AHEAD = 2_000
_SECONDS_TO_CONNECT = 15
_SECONDS_FOR_A_WORKER = 120

# A worker loads one model, which runs threads of its own, so the worker's tasks take turns.
_WORKER_LOCK = threading.Lock()


@dataclass(frozen=True)
class Cluster:
    """A running Dask scheduler, and how its workers are to load the model.

    `load` is pickled, so give a `functools.partial` of `Anonymiser.load`.
    """

    address: str
    load: Callable[[], Anonymiser]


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
            "Check the address, and that the scheduler is running.",
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
        except TimeoutError:
            raise RemoteError(
                "The cluster has no workers.", "Start one with dask worker."
            ) from None
        yield client


def stage_on_cluster(
    client: Any,
    cluster: Cluster,
    files: Iterable[FileToRewrite],
    advance: Advance,
    *,
    review: Review | None,
) -> Iterator[StagedOutput]:
    """Yield the output of each file, in order. Dask does a lost worker's files again."""
    loader = pickle.dumps(cluster.load)
    running: deque[list[tuple[FileToRewrite, Any]]] = deque()
    for file in files:
        if not isinstance(file.source, Path):
            raise BadInputError("A cluster works on files.", "Name the inputs, and pass --out.")
        pieces = cut_into_pieces(file, _PIECE_MESSAGES)
        running.append(
            [(p, client.submit(_work, loader, p, bool(review), pure=False)) for p in pieces]
        )
        if len(running) > _FILES_AHEAD:
            yield _gathered(running.popleft(), advance, review)
    while running:
        yield _gathered(running.popleft(), advance, review)


def _gathered(
    pieces: list[tuple[FileToRewrite, Any]], advance: Advance, review: Review | None
) -> StagedOutput:
    return gather(((piece, _result(future)) for piece, future in pieces), advance, review)


def _result(future: Any) -> StagedOutput:
    from distributed import KilledWorker

    try:
        output: StagedOutput = future.result()
    except KilledWorker:
        remedy = "Give the workers more memory, or mask this file without --scheduler."
        return StagedOutput(error=BadInputError("Every worker that tried this file died.", remedy))
    except (CancelledError, ConnectionError):
        raise RemoteError(
            "The cluster was lost.", "Run the command again: what is done will be skipped."
        ) from None
    return output


def _work(loader: bytes, file: FileToRewrite, review: bool) -> StagedOutput:
    if not file.staging.is_dir():
        raise BadInputError(
            "A worker cannot see the output folder.",
            "Put the inputs and --out on storage that has the same path on every worker.",
        )
    with _WORKER_LOCK:
        return stage_piece(_loaded(loader), file, review=review)


@lru_cache(maxsize=1)
def _loaded(loader: bytes) -> Anonymiser:
    # These are the client's own bytes, and a Dask worker already runs whatever its client sends.
    load: Callable[[], Anonymiser] = pickle.loads(loader)
    return in_one_process(load())  # Dask has already given each core its worker.
