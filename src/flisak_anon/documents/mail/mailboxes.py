"""A mailbox, a group of messages at a time."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

from flisak_anon.documents.draft import Draft
from flisak_anon.documents.editors import Editor
from flisak_anon.documents.mail.mbox import Entry, spell_entry, split_mailbox
from flisak_anon.documents.mail.message import read_message
from flisak_anon.documents.settings import Settings
from flisak_anon.documents.summary import Failure
from flisak_anon.errors import BadInputError

_GROUP_MESSAGES = 32
_GROUP_BYTES = 4 * 2**20


def in_groups(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    """Yield the messages that go to the model together.

    Where a model reads in batches, its scores depend a little on what shares one. A cluster
    therefore cuts a mailbox only between these groups, and gives the same output as one process.
    """
    group: list[Entry] = []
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
    source: BinaryIO, target: BinaryIO, settings: Settings, editor: Editor, first_number: int
) -> None:
    """Write each message as `editor` changes it. `first_number` is for naming a bad one."""
    number = first_number - 1
    for group in in_groups(split_mailbox(source)):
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
        target.writelines(spell_entry(envelope, message()) for envelope, message in messages)
