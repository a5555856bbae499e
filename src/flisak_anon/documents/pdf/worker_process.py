"""The program that `worker` starts: it answers requests until its input is closed."""

import io
import os
import pickle
import signal
import sys
import traceback
from typing import Any

import pypdfium2 as pdfium

from flisak_anon.documents import limits
from flisak_anon.documents.pdf.analysis import analyse
from flisak_anon.documents.pdf.pages import PdfFile, damaged
from flisak_anon.documents.pdf.painting import paint
from flisak_anon.documents.pdf.worker import out_of_memory, send
from flisak_anon.errors import BadInputError

_BLOCK_BYTES = 2**16


class _RemoteFile(io.RawIOBase):
    """The PDF, whose bytes the other process has."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        send(sys.stdout.buffer, ("read", self._position, len(buffer)))
        block = pickle.load(sys.stdin.buffer)
        memoryview(buffer).cast("B")[: len(block)] = block
        self._position += len(block)
        return len(block)


class _Session:
    """The open document, and the requests that can be made of it."""

    _document: PdfFile | None = None

    def answer(self, name: str, *arguments: Any) -> object:
        if name in ("open", "close"):
            if self._document:
                self._document.close()
            self._document = None
            return self._open(*arguments) if name == "open" else None
        assert self._document
        index, details = arguments
        page = self._document.page(index)
        try:
            return analyse(page, for_ocr=details) if name == "analyse" else paint(page, details)
        finally:
            page.handle.close()

    def _open(self, size: int) -> tuple[int, int]:
        self._document = PdfFile(io.BufferedReader(_RemoteFile(size), _BLOCK_BYTES))
        return self._document.pages, self._document.attachments


def _reply(session: _Session, request: list[Any]) -> tuple[str, object]:
    try:
        return "done", session.answer(*request)
    except BadInputError as error:
        return "error", error
    except pdfium.PdfiumError:
        return "error", damaged()
    except MemoryError:
        return "error", out_of_memory()
    except Exception:  # noqa: BLE001 (a bug, whose traceback the other process shows)
        return "error", RuntimeError(traceback.format_exc())


def _limit_memory() -> None:
    if sys.platform == "linux":  # macOS accepts no such limit.
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        most = limits.PDF_MEMORY_BYTES
        resource.setrlimit(resource.RLIMIT_DATA, (min(most, hard) if hard > 0 else most, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would hold the document.


def main() -> None:
    """Serve the process that started this one."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for that process to act on.
    _limit_memory()
    session = _Session()
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        seconds, *request = pickle.load(sys.stdin.buffer)
        if os.name == "posix":
            # Processor time, so a busy machine does not count. The signal ends the process.
            signal.setitimer(signal.ITIMER_PROF, seconds)
        send(sys.stdout.buffer, _reply(session, request))


if __name__ == "__main__":
    main()
