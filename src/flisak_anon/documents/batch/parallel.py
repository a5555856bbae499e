"""A batch's files, and the pieces of its mailboxes, shared between this machine's cores."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from flisak_anon.documents.batch.staging import FileToRewrite, MailboxPiece, StagedOutput, stage
from flisak_anon.documents.editors import Masker, ReviewedPassage
from flisak_anon.documents.mail.mailboxes import in_groups
from flisak_anon.documents.mail.mbox import split_mailbox
from flisak_anon.documents.registry import Format, format_of_file
from flisak_anon.documents.rewriting import Advance
from flisak_anon.errors import BadInputError
from flisak_anon.masking.anonymiser import Anonymiser, share_work, workers_for

Review = Callable[[ReviewedPassage], None]

_PIECE_MESSAGES = 64  # Few, so that no core idles for long while another finishes the last piece.
_PIECE_BYTES = 32 * 2**20


def stage_on_cores(
    anonymiser: Anonymiser,
    files: Sequence[FileToRewrite],
    advance: Advance,
    *,
    review: Review | None,
) -> Generator[StagedOutput, None, None]:
    """Yield the output of each file, in order."""
    pieces = [cut_into_pieces(file, _PIECE_MESSAGES) for file in files]
    jobs = [piece for own in pieces for piece in own]
    work = partial(stage_piece, review=bool(review))
    workers = workers_for(anonymiser, sum(file.size for file in files))
    with closing(share_work(anonymiser, work, jobs, workers)) as outputs:
        for own in pieces:
            yield gather(((piece, next(outputs)) for piece in own), advance, review)


def cut_into_pieces(file: FileToRewrite, messages: int) -> list[FileToRewrite]:
    """Cut a mailbox into pieces of about so many messages. Any other file stays whole."""
    assert isinstance(file.source, Path)
    starts, number = [(0, 1)], 1
    try:
        with file.source.open("rb") as source:
            if format_of_file(source, file.source.name, file.settings.format).name != Format.MBOX:
                return [file]
            for group in in_groups(split_mailbox(source)):
                offset, (start, first) = group[0].offset, starts[-1]
                is_full = number - first >= messages or offset - start >= _PIECE_BYTES
                if is_full and offset < file.size:
                    starts.append((offset, number))
                number += len(group)
    except (BadInputError, OSError):
        return [file]  # Masking will meet the same fault, and report it.
    ends = [*(start for start, _ in starts[1:]), file.size]
    return [
        replace(file, size=end - start, piece=MailboxPiece(start, end - start, first))
        for (start, first), end in zip(starts, ends, strict=True)
    ]


def stage_piece(anonymiser: Anonymiser, piece: FileToRewrite, *, review: bool) -> StagedOutput:
    """Mask a file or a piece of one. With `review`, the output carries the original passages."""
    reviewed: list[ReviewedPassage] = []
    output = stage(piece, Masker(anonymiser, review=reviewed.append if review else None))
    output.reviewed = reviewed
    return output


def gather(
    pieces: Iterable[tuple[FileToRewrite, StagedOutput]], advance: Advance, review: Review | None
) -> StagedOutput:
    """Make the output of one file from those of its pieces."""
    whole = StagedOutput()
    for piece, output in pieces:
        whole.paths += output.paths
        whole.summary.add(output.summary)
        if review:
            for passage in output.reviewed:
                review(passage)
        whole.error = whole.error or output.error
        advance(piece.size)
    return whole
