import io
import mailbox
from contextlib import closing

import pytest

from flisak_anon import Mapping
from flisak_anon.documents import Settings, mask_bytes, restore_bytes
from flisak_anon.documents.editors import Masker
from flisak_anon.documents.rewriting import rewrite
from flisak_anon.errors import BadInputError
from tests.documents.support import ANONYMISER, mailbox_of, masked

BAD = b"From x Mon Apr  1 07:55:00 2019\nContent-Transfer-Encoding: rot13\n\nx\n\n"


def messages_in(content, tmp_path):
    (tmp_path / "box").write_bytes(content)
    with closing(mailbox.mbox(tmp_path / "box")) as box:
        return list(box)


def test_a_mailbox_stays_a_threaded_mailbox(tmp_path):
    output = masked(mailbox_of(40), "mbox")
    messages = messages_in(output, tmp_path)
    assert [message["Subject"] for message in messages] == [f"Sprawa {n}" for n in range(1, 41)]
    assert messages[39]["In-Reply-To"] == messages[38]["Message-ID"]
    assert messages[0].get_from() == "MAILER-DAEMON Mon Apr  1 07:55:00 2019"
    assert messages[39].get_payload() == "Pisze <PERSON_2>, tel. <PHONE_1>.\n"
    assert b"owalski" not in output


def test_ways_of_saving_give_the_clean_result():
    clean = masked(mailbox_of(2), "mbox")
    assert masked(b"\xef\xbb\xbf\n" + mailbox_of(2), "mbox") == clean
    assert masked(mailbox_of(2).replace(b"\n", b"\r\n"), "mbox") == clean.replace(b"\n", b"\r\n")
    assert masked(b"", "mbox") == b""


def test_a_from_line_in_a_body_starts_no_message(tmp_path):
    output = masked(mailbox_of(1) + b"From what Jan Kowalski says\nit is so\n", "mbox")
    (message,) = messages_in(output, tmp_path)
    assert message.get_payload().endswith(">From what <PERSON_1> says\nit is so\n")


@pytest.mark.parametrize(
    "lines",
    [
        b"From Monday 12 May 10:00\nRoom: 5\n",
        b"From Warsaw\nDate: 12 May\n",
        b"From the log: Mon Apr  1 07:55:00 2019\nStatus: lost\n",
        b"From x Mon Apr  1 07:55:00 2019\nis how they begin\n",
    ],
)
def test_a_from_line_above_something_like_a_header_loses_no_text(tmp_path, lines):
    (message,) = messages_in(masked(mailbox_of(1) + lines, "mbox"), tmp_path)
    assert message.get_payload(decode=True).endswith(b">" + lines)


def test_with_a_mapping_one_numbering_runs_through_and_restores():
    source = b"".join(
        b"From x\nSubject: %s\n\nx\n\n" % name for name in (b"Jan Kowalski", b"Anna Nowak")
    )
    assert masked(source, "mbox").count(b"<PERSON_1>") == 2
    mapping = Mapping()
    output = masked(source, "mbox", mapping=mapping)
    assert b"<PERSON_2>" in output
    assert b"Subject: Anna Nowak" in restore_bytes(output, mapping, Settings(format="mbox")).content


def test_a_bad_message_is_named_and_may_be_left_out():
    source = mailbox_of(1) + BAD + mailbox_of(1)
    with pytest.raises(BadInputError, match=r"(?s)Message 2: .*--skip-bad-messages"):
        masked(source, "mbox")
    result = mask_bytes(source, ANONYMISER, Settings(format="mbox", skip_bad_messages=True))
    assert result.content == masked(mailbox_of(1), "mbox") * 2
    assert "Messages: 2 written, 1 left out" in result.summary.lines()


def test_a_single_message_is_not_a_mailbox():
    with pytest.raises(BadInputError, match="--format eml"):
        masked(b"Subject: x\n\nx", "mbox")


@pytest.mark.parametrize(
    ("format_", "content"),
    [("mbox", mailbox_of(2_000)), ("csv", b"ab;12\n" * 60_000), ("jsonl", b"[123]\n" * 60_000)],
    ids=["mbox", "csv", "jsonl"],
)
def test_output_begins_long_before_the_input_ends(format_, content):
    source = io.BytesIO(content)

    class Stop(io.BytesIO):
        def write(self, content):
            if content:
                raise InterruptedError

        writelines = write

    with pytest.raises(InterruptedError):
        rewrite(source, Stop(), Settings(format=format_), Masker(ANONYMISER))
    assert source.tell() < len(content) / 3
