"""A batch's files on a Dask cluster that shares the batch's storage."""

import pickle
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flisak_anon.documents.batch.staging import FileToRewrite, MailboxPiece, StagedOutput, stage
from flisak_anon.documents.editors import Masker, ReviewedPassage
from flisak_anon.documents.registry import Format, format_of_file
from flisak_anon.documents.rewriting import Advance
from flisak_anon.errors import BadInputError, RemoteError

if TYPE_CHECKING:
    from flisak_anon.masking.anonymiser import Anonymiser

_PIECE_MESSAGES = 256
_PIECE_BYTES = 32 * 2**20
_FILES_AHEAD = 2_000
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


def stage_on_cluster(
    client: Any,
    cluster: Cluster,
    files: Iterable[FileToRewrite],
    advance: Advance,
    *,
    review: Callable[[ReviewedPassage], None] | None,
) -> Iterator[StagedOutput]:
    """Yield the output of each file, in order. Dask does a lost worker's files again."""
    loader = pickle.dumps(cluster.load)
    running: deque[list[tuple[FileToRewrite, Any]]] = deque()
    for file in files:
        pieces = _pieces(file)
        running.append(
            [(p, client.submit(_work, loader, p, bool(review), pure=False)) for p in pieces]
        )
        if len(running) > _FILES_AHEAD:
            yield _gathered(running.popleft(), advance, review)
    while running:
        yield _gathered(running.popleft(), advance, review)


def _pieces(file: FileToRewrite) -> list[FileToRewrite]:
    """Cut a mailbox into pieces for several workers. Any other file stays whole."""
    from flisak_anon.documents.mail.mailboxes import in_groups
    from flisak_anon.documents.mail.mbox import split_mailbox

    if not isinstance(file.source, Path):
        raise BadInputError("A cluster works on files.", "Name the inputs, and pass --out.")
    starts, number = [(0, 1)], 1
    try:
        with file.source.open("rb") as source:
            if format_of_file(source, file.source.name, file.settings.format).name != Format.MBOX:
                return [file]
            for group in in_groups(split_mailbox(source)):
                offset, (start, first) = group[0].offset, starts[-1]
                is_full = number - first >= _PIECE_MESSAGES or offset - start >= _PIECE_BYTES
                if is_full and offset < file.size:
                    starts.append((offset, number))
                number += len(group)
    except (BadInputError, OSError):
        return [file]  # The worker will meet the same fault, and report it.
    ends = [*(start for start, _ in starts[1:]), file.size]
    return [
        replace(file, size=end - start, piece=MailboxPiece(start, end - start, first))
        for (start, first), end in zip(starts, ends, strict=True)
    ]


def _gathered(
    pieces: list[tuple[FileToRewrite, Any]],
    advance: Advance,
    review: Callable[[ReviewedPassage], None] | None,
) -> StagedOutput:
    from distributed import KilledWorker

    whole = StagedOutput()
    for piece, future in pieces:
        try:
            output: StagedOutput = future.result()
        except KilledWorker:
            remedy = "Give the workers more memory, or mask this file without --scheduler."
            output = StagedOutput(error=BadInputError("Every worker that took it on died.", remedy))
        except (CancelledError, ConnectionError):
            raise RemoteError(
                "The cluster was lost.", "Run the command again: what is done will be skipped."
            ) from None
        whole.paths += output.paths
        whole.summary.add(output.summary)
        if review:
            for passage in output.reviewed:
                review(passage)
        whole.error = whole.error or output.error
        advance(piece.size)
    return whole


def _work(loader: bytes, file: FileToRewrite, review: bool) -> StagedOutput:
    if not file.staging.is_dir():
        raise BadInputError(
            "A worker cannot see the output folder.",
            "Put the inputs and --out on storage that has the same path on every worker.",
        )
    reviewed: list[ReviewedPassage] = []
    with _WORKER_LOCK:
        output = stage(file, Masker(_loaded(loader), review=reviewed.append if review else None))
    output.reviewed = reviewed
    return output


@lru_cache(maxsize=1)
def _loaded(loader: bytes) -> "Anonymiser":
    # These are the client's own bytes, and a Dask worker already runs whatever its client sends.
    load: Callable[[], Anonymiser] = pickle.loads(loader)
    return load()
