"""Small files that are easy to leak from, to lose text from or to refuse, one for each kind."""

import base64
import csv
import html
import io
import json
import mailbox
import quopri
import re
from contextlib import closing
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

from flisak_anon.documents import Settings, mask_bytes, mask_paths
from tests.documents.support import decoded_mail, json_texts, masked, parsed
from tests.masking.known_names import knowing

FIXTURES = Path(__file__).parents[1] / "fixtures"
CASES = list(map(json.loads, (FIXTURES / "document_cases.jsonl").read_bytes().splitlines()))
# Only the names that stand in running text. Those in tables must be found by their labels.
IN_PROSE = knowing(
    "Renata Sikorska", "Józef Górecki", "Błażej Stachura", "Grażyna Kołodziejska", "Błażej Sęk",
    "Kazimierz Żuk", "Edyta Mazur", "Paweł Żółkiewski", "Jan Kowalski",
)  # fmt: skip


def csv_text(text):
    rows = csv.reader(io.StringIO(text), delimiter=";" if ";" in text else ",")
    return "\n".join(map(";".join, rows))


def xml_text(text):
    return "\n".join(f"{node.tag} {node.text}" for node in ElementTree.fromstring(text).iter())


DECODERS = {
    "json": lambda text: "\n".join(json_texts(json.loads(text))),
    "csv": csv_text,
    "html": lambda text: unquote(html.unescape(text)).replace("\xa0", " "),
    "xml": xml_text,
    "eml": decoded_mail,
}
# The same case as people, Windows and spreadsheets save it.
WAYS_OF_SAVING = {
    "clean": lambda text: text.encode(),
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "cp1250": lambda text: text.encode("cp1250"),
}


@pytest.mark.parametrize("way", WAYS_OF_SAVING)
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case, way):
    output = masked(WAYS_OF_SAVING[way](case["text"]), case["format"], IN_PROSE)
    if case["format"] != "eml" or way == "UTF-16":
        output = output.decode({"UTF-16": "utf-16", "cp1250": "cp1250"}.get(way, "utf-8-sig"))
    after = DECODERS[case["format"]](output)
    assert not [word for secret in case["hide"] for word in secret.split() if word in after]
    assert not [harmless for harmless in case["keep"] if harmless not in after]


SENTENCE = "Umowę podpisał <PERSON_n>, tel. <PHONE_n>, PESEL <PESEL_n>, e-mail <EMAIL_n>."
TABLE = (
    "Imię;Nazwisko;Telefon;PESEL;Kwota\r\n<PERSON_n>;<PERSON_n>;<PHONE_n>;<PESEL_n>;12,50\r\n"
    "<PERSON_n>;<PERSON_n>;<PHONE_n>;<PESEL_n>;7,00\r\n"
)


def body_of(raw):
    return parsed(raw).get_content()


def attachment_of(raw):
    part = parsed(raw).get_payload(1)
    return part.get_payload(decode=True).decode(part.get_content_charset())


def quoted_body(text, decode):
    return decode(text.partition("Content-Transfer-Encoding:")[2].partition("\n\n")[2]).decode()


def last_of_mailbox(raw):
    return body_of(raw[raw.rindex(b"From MAILER-DAEMON") :])


# For each file: how another program reads the output, and what it must then see.
FILES = {
    "att_cp1250csv.eml": (attachment_of, TABLE),
    "att_utf16csv.eml": (attachment_of, TABLE),
    "att_eml_as_txt.eml": (lambda raw: quoted_body(attachment_of(raw), base64.b64decode), SENTENCE),
    "bounce_inline.eml": (lambda raw: quoted_body(body_of(raw), base64.b64decode), SENTENCE),
    "bounce_inline_qp.eml": (lambda raw: quoted_body(body_of(raw), quopri.decodestring), SENTENCE),
    "mbox_as.eml": (last_of_mailbox, SENTENCE),
    "from2.mbox": (body_of, "See below.\n\n>From Warsaw office\nDate: 12 May\nAmount: 500 PLN\n"),
    "fromurl.mbox": (body_of, "See below.\n\n>From our site\nhttps://example.com/x\n\nThanks\n"),
    "ksef.eml": (
        lambda raw: xml_text(attachment_of(raw)),
        "Faktura None\nPodmiot None\nNIP <NIP_n>\nREGON <REGON_n>",
    ),
    "b64_iso.json": (
        lambda raw: base64.urlsafe_b64decode(json.loads(raw)["data"]).decode("iso-8859-2"),
        "<PERSON_n>, PESEL <PESEL_n>, tel. <PHONE_n>",
    ),
    "excel_unicode_enc.txt": (lambda raw: raw.decode("utf-16"), TABLE.replace(";", "\t")),
    "notepad_be.txt": (lambda raw: raw.decode("utf-16-be"), f"\ufeffDzień dobry,\n\n{SENTENCE}\n"),
    "outlook_save.htm": (lambda raw: html.unescape(raw.decode("cp1250")), SENTENCE),
    "rownames.csv": (
        bytes.decode,
        '"nazwisko","telefon","nip"\n"1","<PERSON_n>",<PHONE_n>,<NIP_n>',
    ),
    "sheets.json": (bytes.decode, '"telefon","nip"],["<PERSON_n>","<PHONE_n>","<NIP_n>"]]}'),
}


@pytest.mark.parametrize("name", FILES)
def test_file(name):
    content = (FIXTURES / "files" / name).read_bytes()
    output = mask_bytes(content, IN_PROSE, Settings(), name=name).content
    read, expected = FILES[name]
    assert expected in re.sub(r"_\d+>", "_n>", read(output))
    assert b"owalski" not in output


def test_the_files_as_one_folder(tmp_path):
    summary = mask_paths([FIXTURES / "files" / name for name in FILES], tmp_path, IN_PROSE)
    assert (summary.files, summary.failures, summary.attachments_removed) == (len(FILES), [], 0)
    for name, messages in {"from2.mbox": 1, "fromurl.mbox": 1, "mbox_as.eml": 2}.items():
        with closing(mailbox.mbox(tmp_path / name)) as box:
            assert len(box) == messages


@pytest.mark.parametrize(
    "name", ["mixed-iso-8859-2-qp", "plain-iso-8859-2-qp", "related-utf-8-base64"]
)
def test_a_sample_message_loses_its_people_with_no_help_from_the_model(name, data_folder):
    original = (data_folder / "eml" / f"{name}.eml").read_bytes()
    output = masked(original, "eml", knowing())
    text = decoded_mail(output)
    people = r"alicj|nadaj[ąa]c|odbieraj|\bbob\b|karolin|daniel|\bewa\b|franek|gra[żz]yn|example\."
    assert re.search(people, str(parsed(original)["To"]), re.IGNORECASE)
    assert not re.search(people, text, re.IGNORECASE)
    assert "tę chmurność w głąb flaszy!" in text
    assert len(parsed(output)["To"].addresses) == 2
