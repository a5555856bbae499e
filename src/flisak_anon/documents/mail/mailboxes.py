"""Masking and restoring a mailbox, a group of messages at a time. `mbox` splits the file."""

from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from typing import BinaryIO

from flisak_anon.documents.draft import Draft, Write
from flisak_anon.documents.editors import Editor
from flisak_anon.documents.mail.mbox import MboxEntry, format_entry, split_mailbox
from flisak_anon.documents.mail.message import read_message
from flisak_anon.documents.settings import Settings
from flisak_anon.documents.summary import Failure
from flisak_anon.errors import BadInputError

_GROUP_MESSAGES = 32
_GROUP_BYTES = 4 * 2**20


def read_mailbox(draft: Draft, source: BinaryIO) -> Write:
    """Read a mailbox that is inside another document, and so shares its numbering."""
    messages = [(one.envelope, read_message(draft, one.message)) for one in split_mailbox(source)]
    return lambda target: target.writelines(
        format_entry(envelope, message()) for envelope, message in messages
    )


def in_groups(entries: Iterable[MboxEntry]) -> Iterator[list[MboxEntry]]:
    """Yield the messages that go to the model together.

    A model's scores depend a little on which texts share its batch. A cluster
    therefore cuts a mailbox only between these groups, and gives the same output as one process.
    """
    group: list[MboxEntry] = []
    size = 0
    for entry in entries:
        group.append(entry)
        size += len(entry.message)
        if len(group) == _GROUP_MESSAGES or size >= _GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group


def rewrite_mailbox(
    source: BinaryIO,
    target: BinaryIO,
    settings: Settings,
    editor: Editor,
    advance: Callable[[float], None],
    *,
    size: int | None = None,
    first_number: int = 1,
) -> None:
    """Write each message that begins in the next `size` bytes, as `editor` changes it.

    `first_number` is that of the first message, for naming a bad one.
    """
    number = first_number - 1
    entries = takewhile(lambda entry: size is None or entry.offset < size, split_mailbox(source))
    for group in in_groups(entries):
        drafts, messages = [], []
        for entry in group:
            number += 1
            draft = Draft(settings, restoring=editor.restoring, title=f"Message {number}")
            try:
                messages.append((entry.envelope, read_message(draft, entry.message)))
                drafts.append(draft)
            except BadInputError as error:
                cause = f"Message {number}: {error.cause}"
                if not settings.skip_bad_messages:
                    remedy = f"{error.remedy} To leave such messages out, pass --skip-bad-messages."
                    raise BadInputError(cause, remedy) from None
                editor.summary.messages_left_out.append(Failure("", cause, error.remedy))
        editor.edit_messages(drafts)
        editor.summary.messages += len(drafts)
        target.writelines(format_entry(envelope, message()) for envelope, message in messages)
        advance(sum(len(entry.envelope) + len(entry.message) for entry in group))
