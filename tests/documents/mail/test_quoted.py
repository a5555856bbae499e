import base64
import quopri
import re

import pytest

from flisak_anon.documents import Settings, mask_bytes
from tests.documents.support import ANONYMISER, decoded_mail, masked

TEXT = "Zażółć gęślą jaźń, bo tak chce zarząd tej spółki. Pisze Józef Górecki, tel. 601 234 567.\n"
MASKED = TEXT.replace("Józef Górecki", "<PERSON_1>").replace("601 234 567", "<PHONE_1>")
ENCODERS = {"base64": base64.encodebytes, "quoted-printable": quopri.encodestring}


def part(text, encoding, charset="utf-8", media_type="text/plain"):
    head = f"Content-Type: {media_type};\n charset={charset}\nContent-Transfer-Encoding: {encoding}"
    return f"{head}\nX-Other: 1\n\n{ENCODERS[encoding](text.encode(charset)).decode()}"


WAYS_OF_QUOTING = {
    "alone": str,
    "in a bounce": "Nie doręczono.\n\n--- Below this line is a copy.\n\n{}".format,
    "between boundaries": "--b1\n{}\n--b1\n\nKoniec, zażółć = 1.\n--b1--\n".format,
    "with quote marks": lambda text: re.sub(r"(?m)^(?=.|\n)", "> ", text),
    "indented": lambda text: re.sub(r"(?m)^(?=.)", "    ", text),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "one after another": "{0}\nSubject: x\n{0}".format,
    "twice": lambda text: f"--b1\n{text}\n--b1\n{text}\n--b1--\n",
}


@pytest.mark.parametrize("way", WAYS_OF_QUOTING)
@pytest.mark.parametrize("encoding", ENCODERS)
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-2"])
def test_an_encoded_body_is_masked_where_it_stands(way, encoding, charset):
    quoted = WAYS_OF_QUOTING[way]
    output = masked(quoted(part(TEXT, encoding, charset)), "text")
    assert output == quoted(part(MASKED, encoding, charset))


@pytest.mark.parametrize("format_", ["text", "eml"])
@pytest.mark.parametrize("line_end", [" \n", "\t\r\n", "\r"])
def test_a_name_is_joined_across_any_soft_line_break(format_, line_end):
    source = "Content-Transfer-Encoding: quoted-printable\n\nJan Kowa=\nlski\n"
    output = masked(source.replace("\n", line_end), format_)
    assert "<PERSON_1>" in output
    assert "lski" not in output


def test_a_line_of_dashes_that_is_no_boundary_does_not_end_the_body():
    def forwarded(text):
        return "--b1\n" + part(f"---Oryginał---\n--Jan\n\n{text}", "quoted-printable") + "--b1--\n"

    assert masked(forwarded(TEXT), "text") == forwarded(MASKED)


def test_a_quoted_part_is_read_in_its_own_format():
    output = masked(part("nazwisko;x\nMróz;1\n", "base64", media_type="text/csv"), "text")
    assert output == part("nazwisko;x\n<PERSON_1>;1\n", "base64", media_type="text/csv")


@pytest.mark.parametrize("cut", range(24, 28))
def test_a_body_that_the_bounce_cut_short_is_still_masked(cut):
    head, _, body = part("Pisze Józef Górecki, " + "żółć " * 40, "base64").partition("\n\n")
    output = masked(f"{head}\n\n{body[: 77 + cut]}...\n[cut]\n", "text")
    spelt, _, rest = output.partition("\n\n")[2].partition("...")
    assert base64.b64decode(spelt).decode().startswith("Pisze <PERSON_1>, żółć")
    assert rest == "\n[cut]\n"


def test_base64_without_its_headers_is_masked_only_if_it_is_text():
    output = masked("Log:\n" + base64.encodebytes(TEXT.encode() * 2).decode(), "text")
    assert base64.b64decode(output.removeprefix("Log:\n")).decode() == MASKED * 2
    hashes = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08\n" * 3
    assert masked(hashes, "text") == hashes


def test_a_quoted_picture_is_removed_and_counted():
    source = part("Józef Górecki" * 9, "base64", media_type="image/png") + "\nKoniec.\n"
    result = mask_bytes(source.encode(), ANONYMISER, Settings())
    assert result.content.endswith(b"was removed.]\n\nKoniec.\n")
    assert result.summary.attachments_removed == 1
    assert masked(source, "text", keep_attachments=True) == source


def test_text_that_only_speaks_of_such_headers_is_kept():
    source = "Dodaj nagłówek:\nContent-Transfer-Encoding: base64\n\nPotem wyślij to jeszcze raz.\n"
    assert masked(source, "text") == source


@pytest.mark.parametrize("media_type", ["text/rfc822-headers", "message/rfc822"])
def test_a_report_may_quote_a_multipart_without_its_parts(media_type):
    source = (
        "Content-Type: multipart/report; boundary=b\n\n--b\n\nPrzeczytano.\n--b\n"
        f"Content-Type: {media_type}\n\nSubject: Jan Kowalski\n"
        "Content-Type: multipart/mixed; boundary=c\n\n--b--\n"
    )
    text = decoded_mail(masked(source, "eml"))
    assert "Przeczytano." in text
    assert "Subject: <PERSON_1>" in text
