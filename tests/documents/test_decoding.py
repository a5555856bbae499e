import base64
import json

import pytest

from flisak_anon.documents import Settings, mask_paths
from flisak_anon.errors import BadInputError
from tests.documents.support import ANONYMISER, masked, parsed, tree

TEXT = "Pisze Józef Górecki, że żółć świeci na łące.\r\n"
MASKED = TEXT.replace("Józef Górecki", "<PERSON_1>")
WIDE = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
ENCODINGS = [
    *(("", codec) for codec in ["utf-8", "cp1250", "iso-8859-2", *WIDE[:2]]),
    *(("\ufeff", codec) for codec in ["utf-8", *WIDE]),
]


@pytest.mark.parametrize("format_", ["text", "csv", "html"])
@pytest.mark.parametrize(("mark", "codec"), ENCODINGS)
def test_the_encoding_is_recognised_and_kept_with_its_byte_order(mark, codec, format_):
    expected = MASKED
    if format_ == "html":
        expected = MASKED.replace("<", "&lt;").replace(">", "&gt;")
    assert masked((mark + TEXT).encode(codec), format_) == (mark + expected).encode(codec)


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (TEXT.encode("cp1250"), "windows-1250"),
        (TEXT.encode("utf-16-be"), "utf-16-be"),
        (("\ufeff" + TEXT).encode("utf-16-be"), "utf-16"),
        (("\ufeff" + TEXT).encode(), "UTF8"),
        (TEXT.encode("cp852"), "cp852"),
    ],
    ids=range(5),
)
def test_a_named_encoding_is_used(content, named):
    output = masked(content, "text", encoding=named)
    assert output.decode(named).removeprefix("\ufeff") == MASKED
    assert output[:2] == content[:2]


@pytest.mark.parametrize(
    ("content", "named", "message"),
    [
        (b"Pisze Jan Kowalski", "utf-16", "no byte-order mark"),
        (b"Pisze Jan Kowalski", "utf-16-le", "no byte-order mark"),
        (TEXT.encode("utf-16"), "cp1250", "says that it is utf-16"),
        (TEXT.encode("utf-16"), "utf-8", "says that it is utf-16"),
        (("\ufeff" + TEXT).encode("utf-16-le"), "utf-16-be", "says that it is utf-16"),
        (TEXT.encode("utf-8-sig"), "cp1250", "says that it is utf-8"),
        (TEXT.encode(), "cp1250", "is UTF-8, not cp1250"),
        (TEXT.encode("cp1250"), "utf-8", "not valid utf-8"),
    ],
    ids=range(8),
)
def test_a_named_encoding_that_the_bytes_contradict_is_refused(content, named, message):
    with pytest.raises(BadInputError, match=message):
        masked(content, "text", encoding=named)


def test_a_mixed_folder_needs_no_option_and_a_wrong_one_leaks_nothing(tmp_path):
    (tmp_path / "in").mkdir()
    for codec in ("utf-8", "utf-16", "cp1250"):
        (tmp_path / "in" / f"{codec}.txt").write_bytes(TEXT.encode(codec))
    assert mask_paths(tmp_path / "in", tmp_path / "a", ANONYMISER).files == 3
    summary = mask_paths(tmp_path / "in", tmp_path / "b", ANONYMISER, Settings(encoding="utf-16"))
    assert len(summary.failures) == 2
    assert tree(tmp_path / "b") == {"utf-16.txt": MASKED.encode("utf-16")}


def test_a_stream_is_recognised_by_letters_that_come_late():
    rows = "a;b\n" + f"1;{'2 ' * 200}\n" * 400 + f"3;{TEXT}"
    assert masked(rows.encode("cp1250"), "csv").endswith(MASKED.encode("cp1250"))


@pytest.mark.parametrize(
    ("declared", "codec"),
    [("cp852", "cp852"), ("utf-8", "cp1250"), ("iso-8859-2", "cp1250"), ("cp1250", "utf-8")],
)
def test_a_page_is_read_as_it_declares_only_if_that_fits(declared, codec):
    page = f'<meta charset="{declared}"><p>{TEXT}'
    expected = page.replace("Józef Górecki", "&lt;PERSON_1&gt;")
    assert masked(page.encode(codec), "html").decode(codec) == expected


@pytest.mark.parametrize(
    ("declared", "codec", "written"),
    [
        ("", "cp1250", "windows-1250"),
        ("; charset=us-ascii", "iso-8859-2", "iso-8859-2"),
        ("; charset=utf-8", "cp1250", "windows-1250"),
        ("; charset=iso-8859-1", "utf-8", "utf-8"),
        ("; charset=utf-16", "utf-8", "utf-8"),
        ("; charset=unknown-8bit", "cp1250", "windows-1250"),
        ("; charset=base64", "utf-8", "utf-8"),
        ("; charset=cp852", "cp852", "cp852"),
        ("", "utf-16", "utf-16"),
    ],
)
@pytest.mark.parametrize("option", [{}, {"encoding": "utf-16"}], ids=["", "wrong option"])
def test_a_mail_part_comes_out_declaring_its_true_charset(declared, codec, written, option):
    head = f"Content-Type: text/plain{declared}\nContent-Transfer-Encoding: base64\n\n"
    part = parsed(masked(head.encode() + base64.encodebytes(TEXT.encode(codec)), "eml", **option))
    assert (part.get_content_charset(), part.get_content()) == (written, MASKED)


def test_keys_and_hashes_are_not_taken_for_text_in_an_old_encoding():
    keys = [base64.b64encode(bytes((n * 37 + k * 91) % 256 for k in range(18))) for n in range(99)]
    source = json.dumps([key.decode() for key in keys])
    assert masked(source, "json") == source
