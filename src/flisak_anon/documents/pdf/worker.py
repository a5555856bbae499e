"""PDFium, in a process of its own.

PDFium may not be called from two threads, and a PDF of a few kilobytes can make it fill the memory,
work for hours or crash. In a child process it can be held to limits, and a crash only means that
one file is refused. A process serves one document at a time, and is kept for the next.

The two sides exchange pickles over the worker's standard input and output. The worker asks for
each block of the file as PDFium needs it, so the file is never copied or written to disk.
"""

import atexit
import io
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, BinaryIO

from flisak_anon.documents import limits
from flisak_anon.documents.pdf.protocol import PRINT_TO_PDF, PageContent, PageEdits, PageImage
from flisak_anon.errors import BadInputError

_idle: list["PdfWorker"] = []


class PdfWorker:
    """The masking process's handle on one child process."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker_process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
        )
        self._source: BinaryIO = io.BytesIO()
        self._is_busy = False
        self.pages = self.attachments = 0

    @property
    def is_ready(self) -> bool:
        """Whether the process lives, and waits for a request."""
        return not self._is_busy and self._process.poll() is None

    def open(self, source: BinaryIO) -> None:
        """Open a document, and count its pages and attachments."""
        self._source = source
        self.pages, self.attachments = self._call("open", source.seek(0, io.SEEK_END))

    def analyse(self, page: int, *, for_ocr: bool) -> PageContent:
        """Return what a page shows."""
        content: PageContent = self._call("analyse", page, for_ocr)
        return content

    def paint(self, page: int, edits: PageEdits) -> PageImage:
        """Return the picture of a masked page."""
        picture: PageImage = self._call("paint", page, edits)
        return picture

    def close(self) -> None:
        """Close the document."""
        self._source = io.BytesIO()
        if self.is_ready:
            self._call("close")

    def stop(self) -> None:
        """End the process."""
        with suppress(BrokenPipeError), self._process:
            self._process.kill()

    def _call(self, *request: object) -> Any:
        pipe_in, pipe_out = self._process.stdin, self._process.stdout
        assert pipe_in
        assert pipe_out
        self._is_busy = True
        try:
            send(pipe_in, (limits.PDF_PAGE_SECONDS, *request))
            while (reply := pickle.load(pipe_out))[0] == "read":
                self._source.seek(reply[1])
                send(pipe_in, self._source.read(reply[2]))
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            raise self._exit_error() from None
        self._is_busy = False
        if reply[0] == "error":
            raise reply[1]
        return reply[1]

    def _exit_error(self) -> Exception:
        status = self._process.wait()
        if status == 1:
            return RuntimeError(f"The PDF renderer did not start. Try: {self._process.args!r}")
        if os.name == "posix" and status == -signal.SIGPROF:
            return limits.past_limit("A page", limits.PDF_PAGE_SECONDS, "seconds of drawing")
        return out_of_memory()


def out_of_memory() -> BadInputError:
    """Return the refusal of a page on which PDFium ran out of memory, or crashed."""
    return BadInputError(
        "A page of the PDF is damaged, or needs more than the limit of "
        f"{limits.PDF_MEMORY_BYTES // limits.MIB:,} MiB to be drawn.",
        PRINT_TO_PDF,
    )


def send(pipe: IO[bytes], message: object) -> None:
    """Send a message to the other side."""
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


@contextmanager
def opened(source: BinaryIO) -> Iterator[PdfWorker]:
    """Open a PDF in a worker that no other thread is using."""
    worker = _idle_worker() or PdfWorker()
    try:
        worker.open(source)
        yield worker
    finally:
        worker.close()
        if worker.is_ready:
            _idle.append(worker)
        else:
            worker.stop()


@atexit.register
def stop_idle_workers() -> None:
    """End the processes that wait for a document."""
    while worker := _idle_worker():
        worker.stop()


def _idle_worker() -> PdfWorker | None:
    with suppress(IndexError):  # Taking from a list is atomic, and looking first would not be.
        while not (worker := _idle.pop()).is_ready:
            worker.stop()
        return worker
    return None


if os.name == "posix":  # A forked child must not talk to its parent's workers.
    os.register_at_fork(after_in_child=_idle.clear)
