import base64
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flisak_anon import Mapping
from flisak_anon.documents import Settings, limits, mask_bytes, restore_bytes
from flisak_anon.errors import BadInputError
from tests.documents.support import ANONYMISER, PESEL, SECRETS, TRACES, decoded_mail, masked, parsed

IN_BASE64 = base64.b64encode(b"Pisze Jan Kowalski").decode()


def multipart(*parts, subtype="mixed"):
    body = "".join(f"--Kowalski\n{part}\n" for part in parts)
    head = f"Content-Type: multipart/{subtype}; boundary=Kowalski\n\nOd Jana Kowalskiego\n"
    return f"{head}{body}--Kowalski--\nKowalski\n"


def nested(depth):
    opening = "Content-Type: multipart/mixed; boundary=b{0}\n\n--b{0}\n"
    return "".join(map(opening.format, range(depth))) + "\nJan Kowalski"


def _leaf(secret, subtype, charset, encoding, file_name):
    spelt = {
        "plain": "Sprawa {}, dziękuję.",
        "html": '<p title="{0}">Sprawa <b>{0}</b></p>',
        "csv": "a;b\n1;{}\n",
    }[subtype].format(secret)
    part = EmailMessage()
    part.set_content(spelt, subtype, charset, encoding, filename=file_name and f"{file_name}.txt")
    return part


def _container(children, subtype, secret):
    part = EmailMessage()
    if subtype == "rfc822":
        del children[0]["Subject"]
        children[0]["Subject"] = secret
        part.set_content(children[0])
    else:
        part["Content-Type"] = f"multipart/{subtype}"
        part.set_payload(children)
        part.preamble = PESEL
    part["X-Note"] = secret
    return part


secrets = st.sampled_from(SECRETS)
trees = st.recursive(
    st.builds(
        _leaf,
        secrets,
        st.sampled_from(["plain", "html", "csv"]),
        st.sampled_from(["utf-8", "iso-8859-2", "windows-1250"]),
        st.sampled_from(["base64", "quoted-printable", "8bit"]),
        st.none() | secrets,
    ),
    lambda parts: st.builds(
        _container,
        st.lists(parts, min_size=1, max_size=3),
        st.sampled_from(["mixed", "alternative", "related", "rfc822"]),
        secrets,
    ),
    max_leaves=5,
)


@given(trees, st.sampled_from(["\n", "\r\n"]))
def test_nothing_planted_in_a_mime_tree_survives(tree, newline):
    output = masked(tree.as_bytes(policy=tree.policy.clone(linesep=newline)), "eml")
    assert not [trace for trace in TRACES if trace in decoded_mail(output)]
    shapes = ([part.get_content_type() for part in mail.walk()] for mail in (tree, parsed(output)))
    assert next(shapes) == next(shapes)
    assert output.count(b"\r\n") == (output.count(b"\n") if newline == "\r\n" else 0)


@pytest.mark.parametrize(
    "source",
    [
        multipart("\nJan Kowalski"),
        multipart("\nSubject: Jan Kowalski\n\nx", subtype="digest"),
        f"Subject: x\nX-Bad header: 1\nContent-Transfer-Encoding: BASE64 (x)\n\n{IN_BASE64}",
        f"\ufeff\nSubject : x\nContent-Transfer-Encoding: base64 \n\n{IN_BASE64}",
        "From kowalski@example.com Mon Apr  1 07:55:00 2019\nSubject: Jan Kowalski\n\nx",
        "Subject: x\nPisze Jan Kowalski\n",
        "Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
        + base64.b64encode(b"Subject: Jan Kowalski\n\nx").decode(),
        "Content-Type: text/rfc822-headers\n\nSubject: =?utf-8?q?Jan_Kowalski?=\n",
        "Content-Type: text/plain; charset=utf-16\nContent-Transfer-Encoding: base64\n\n"
        + base64.b64encode("Jan Kowalski".encode("utf-16")).decode(),
        "Content-Type: text/plain; format=flowed; delsp=yes\n\nJan Kowa \nlski",
        "Content-Type: message/delivery-status\n\nX-Display-Name: Jan Kowalski\n",
        "Content-Type: text/enriched\n\n<bold>Jan</bold> Kowalski",
        "Content-Type: application/octet-stream; name=a.CSV\n\nnazwisko;a\nKowalski;1\n",
        'Content-Type: application/x-ndjson\n\n{"nazwisko": "Kowalski"}\n',
        "Subject: x\n\nOd: =?utf-8?b?SmFuIEtvd2Fsc2tp?= https://x.pl/?u=kowalski%40example.com",
    ],
    ids=range(15),
)
def test_unusual_messages_are_read(source):
    text = decoded_mail(masked(source, "eml"))
    assert "<PERSON_1>" in text
    assert "owalski" not in text


def test_vcards_and_invitations():
    card = (
        "BEGIN:VCARD\r\nN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:Mr=C3=B3z;E=\r\nwa\r\n"
        "TEL;TYPE=cell:101 234\r\n 567\r\nPHOTO;ENCODING=b:AAAA\r\n"
        'ATTENDEE;CN="Adam Grzmot":mailto:a@exam\r\n ple.com\r\n'
        "NOTE:Pisze\\nJan Kowalski\\, nie ja\r\nDTSTART:20190401T075500Z\r\nEND:VCARD\r\n"
    )
    assert parsed(masked(f"Content-Type: text/vcard\r\n\r\n{card}", "eml")).get_content() == (
        "BEGIN:VCARD\r\nN:<PERSON_1>;<PERSON_2>\r\nTEL;TYPE=cell:<PHONE_1>\r\nPHOTO:\r\n"
        'ATTENDEE;CN="<PERSON_3>":mailto:email_1@masked.invalid\r\n'
        "NOTE:Pisze\\n<PERSON_4>\\, nie ja\r\nDTSTART:20190401T075500Z\r\nEND:VCARD\r\n"
    )


ATTACHMENTS = multipart(
    "\nx\n-----BEGIN PGP SIGNATURE-----\n\nAAAA\n-----END PGP SIGNATURE-----",
    "Content-Type: application/pdf; name=Jan_Kowalski.pdf\nContent-Transfer-Encoding: base64\n\n"
    + IN_BASE64,
    "Content-Type: text/plain; name=a.txt\n\n%PDF-1.4 Kowalski",
    'Content-Type: application/json; name=a.json\n\n{"Kowalski',
    subtype="signed",
).encode()


def test_an_attachment_that_cannot_be_read_gives_way_to_a_note():
    result = mask_bytes(ATTACHMENTS, ANONYMISER, Settings(format="eml"))
    text = decoded_mail(result.content)
    assert text.count("was removed") == result.summary.attachments_removed == 4
    assert "[PERSON_1].pdf, application/pdf" in text
    assert "Kowalski" not in text
    assert parsed(result.content).get_content_type() == "multipart/mixed"


def test_it_is_kept_on_request_under_a_masked_name():
    result = mask_bytes(ATTACHMENTS, ANONYMISER, Settings(format="eml", keep_attachments=True))
    pdf = parsed(result.content).get_payload(1)
    assert (pdf.get_filename(), pdf.get_content()) == ("[PERSON_1].pdf", b"Pisze Jan Kowalski")
    assert (result.summary.attachments_kept, result.summary.attachments_removed) == (4, 0)


def test_a_kept_image_is_still_found_by_its_page():
    source = multipart(
        'Content-Type: text/html\n\n<img src="cid:a@kowalski.pl">',
        "Content-Type: image/png\nContent-ID: <a@kowalski.pl>\n\nx",
    )
    page, image = parsed(masked(source, "eml", keep_attachments=True)).get_payload()
    assert page.get_content() == f'<img src="cid:{image["Content-ID"][1:-1]}">'
    assert "kowalski" not in image["Content-ID"]


def test_the_encoding_option_serves_a_part_that_declares_none():
    source = "Subject: ż\n\nPisze Grażyna Kołodziejska, żona".encode("cp1250")
    assert (
        parsed(masked(source, "eml", encoding="cp1250")).get_content() == "Pisze <PERSON_1>, żona"
    )


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("Pisze Jan Kowalski", "not a mail"),
        ("", "not a mail"),
        ("Content-Transfer-Encoding: base64\n\nSmFuIEtvd2Fsc2tpA", "base64 is damaged"),
        ("Content-Transfer-Encoding: rot13\n\nx", "unknown transfer encoding"),
        ("Content-Type: multipart/mixed; boundary=a\n\n--b\n\nx", "boundaries"),
        (
            multipart(f"a b: c\nContent-Transfer-Encoding: base64\n\n{IN_BASE64}"),
            "malformed header",
        ),
        ("Content-Type: text/plain; charset=ascii\n\na\0b", "NUL bytes"),
        (nested(5_000), "50 levels"),
        ("Content-Type: message/rfc822; name=a.eml\n\n" * 60 + "To: x\n\n", "50 levels"),
        (multipart(*["\nx"] * 1_001), "1,000 parts"),
        ("To: x\n" * 5_001, "5,000 headers"),
        ("To: x\n" + " y\n" * 100_001, "lines of headers"),
        ("To: " + "(" * 300_000, "262,144 characters"),
        ('Content-Type: text/plain; a="' + ";" * 9_000, "8,192 characters"),
    ],
    ids=range(14),
)
def test_refusals(source, message):
    with pytest.raises(BadInputError, match=message):
        masked(source, "eml")


def test_the_limits_themselves_pass(monkeypatch):
    assert "<PERSON_1>" in masked(nested(limits.MIME_NESTING), "eml")
    monkeypatch.setattr(limits, "MESSAGE_BYTES", 10)
    assert masked("To: x\n\nabc", "eml").endswith("abc")
    with pytest.raises(BadInputError, match="larger than"):
        masked("To: x\n\nabcd", "eml")


def test_restoring_a_message():
    source = (
        'From: "Górecki, Józef" <j@example.com>\nSubject: Anna Nowak\nMessage-ID: <1@example.com>\n'
        + multipart(
            "\nZ Janem Kowalskim", 'Content-Type: text/plain; name="CV_Anna Nowak.txt"\n\nx'
        )
    )
    mapping = Mapping()
    output = masked(source.encode(), "eml", mapping=mapping)
    restored = parsed(
        restore_bytes(b"X-Mine: 1\n" + output, mapping, Settings(format="eml")).content
    )
    assert restored["From"] == '"Górecki, Józef" <j@example.com>'
    assert (restored["Subject"], restored["X-Mine"]) == ("Anna Nowak", "1")
    assert restored["Message-ID"] == parsed(output)["Message-ID"]
    assert restored.get_payload(0).get_content() == "Z Janem Kowalskim"
    assert restored.get_payload(1).get_filename() == "CV_Anna Nowak.txt"
