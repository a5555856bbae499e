import pytest

from tests.documents.support import decoded_mail, masked, parsed
from tests.masking.known_names import knowing

PERSON_1 = ("<PERSON_1>", "email_1@masked.invalid")


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("Ewa Grzmot <e@example.com>", [PERSON_1]),
        ('"Grzmot, Ewa" <e@example.com>', [PERSON_1]),
        ("Grzmot, Ewa <e@example.com>", [PERSON_1]),
        ("e@example.com (Ewa Grzmot)", [PERSON_1]),
        ("\"'ewa grzmot'\" <e@localhost>", [PERSON_1]),
        ("=?utf-8?q?Ewa_Gr?=\n =?UTF-8?B?em1vdA==?= <e@example.com>", [PERSON_1]),
        ('"=?iso-8859-2?Q?Ewa_Mr=F3z?=" <e@example.com>', [PERSON_1]),
        ("Żaneta Grzmot <żaneta@przykład.pl>", [PERSON_1]),
        ('"e@example.com" <e@example.com>', [("<EMAIL_1>", PERSON_1[1])]),
        ("Ewa Grzmot | Kadry <e@example.com>", [("<PERSON_1> | Kadry", PERSON_1[1])]),
        ("Dział Kadr <e@example.com>", [("Dział Kadr", PERSON_1[1])]),
        ("Biuro - Jan Kowalski <e@example.com>", [("Biuro - <PERSON_1>", PERSON_1[1])]),
        ("e@example.com; f@example.com", [("", PERSON_1[1]), ("", "email_2@masked.invalid")]),
        ("Grzmotowie: e@example.com;", [("", PERSON_1[1])]),
        ("Ewa Grzmot </O=FIRMA/CN=EGRZMOT>", [PERSON_1]),
        ("bounce-grzmot=example.com@example.net", [("", PERSON_1[1])]),
        ("Ewa Grzmot", []),
        ("undisclosed-recipients:;", []),
    ],
)
def test_addresses_stay_valid(value, expected):
    output = masked(f"To: {value}\n\nx", "eml")
    assert [(a.display_name, a.addr_spec) for a in parsed(output)["To"].addresses] == expected
    assert "grzmot" not in decoded_mail(output).lower()


def test_a_name_in_a_header_is_hidden_in_the_body_although_the_model_misses_it():
    source = "From: Ewa Grzmot <e@example.com>\nSubject: Od Ewy\n\nEwa Grzmot, e@example.com"
    output = masked(source, "eml", knowing())
    assert parsed(output).get_content() == "<PERSON_1>, <EMAIL_1>"
    assert "Ewy" not in output


def test_a_name_that_only_an_address_spells_is_hidden_in_the_body():
    output = masked("From: jan.kowalski@example.com\n\nPozdrawiam, Kowalski", "eml")
    assert parsed(output).get_content() == "Pozdrawiam, <PERSON_1>"


def test_only_known_headers_stay():
    output = masked(
        "Received: from laptop-grzmot ([10.1.2.3]) for <e@example.com>\n"
        "Return-Path: <bounce-e=example.com@example.net>\n"
        "DKIM-Signature: v=1; i=e@example.com\n"
        "List-Unsubscribe: <https://example.net/?u=e@example.com>\n"
        "X-Ewa-Grzmot: 1\n"
        "Thread-Topic: Jan Kowalski\n"
        "Date: Mon, 1 Apr 2019 07:55:00 +0200 (u Grzmota)\n"
        "Importance: Grzmot\n"
        "X-Priority: 1 (Highest)\n"
        'Content-Type: text/plain; format=flowed; author="Grzmot"\n\nx',
        "eml",
    )
    assert output == (
        "Return-Path: <email_1@masked.invalid>\n"
        "Thread-Topic: <PERSON_1>\n"
        "Date: Mon, 1 Apr 2019 07:55:00 +0200\n"
        "X-Priority: 1\n"
        'Content-Type: text/plain; format="flowed"; charset="utf-8"\n'
        "Content-Transfer-Encoding: 7bit\n\nx"
    )


def test_replies_thread_although_they_are_masked_apart():
    first = parsed(masked("Message-ID: <1.grzmot@example.com>\n\nx", "eml"))
    reply = parsed(
        masked(
            "Message-ID: <2@example.com>\nIn-Reply-To: <1.grzmot@example.com> (od Grzmota)\n"
            "References: <0@example.com>\n <1.grzmot@example.com>\n\nx",
            "eml",
        )
    )
    assert reply["In-Reply-To"] == reply["References"].split()[1] == first["Message-ID"]
    assert reply["Message-ID"] != first["Message-ID"]
    assert "grzmot" not in reply.as_string().lower()


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        (b"=?utf-8?q?J=C3?= =?utf-8?q?=B3zef_G=C3=B3recki?= pisze", "<PERSON_1> pisze"),
        ("Józef Górecki żyje".encode("iso-8859-2"), "<PERSON_1> żyje"),
        (b"Jan\n Kowalski", "<PERSON_1>"),
        (b"=?utf-8?q?a=0ABcc:_x?=", "a Bcc: x"),
        (b"Re: =?utf-8?b?SmFuIEtvd2Fsc2tpA?=", "Re: [unreadable]"),
        ("zażółć gęślą jaźń ".encode() * 9 + b"x", "zażółć gęślą jaźń " * 9 + "x"),
    ],
)
def test_subjects(subject, expected):
    source = b"Subject: " + subject + b"\nContent-Type: text/plain; charset=iso-8859-2\n\nx"
    output = masked(source, "eml")
    assert output.isascii()
    assert parsed(output)["Subject"] == expected


@pytest.mark.parametrize(
    "parameter",
    [
        'filename="CV_JózefGórecki.txt"',
        "filename*=iso-8859-2''CV_J%F3zef%20G%F3recki.txt",
        "filename*0*=utf-8''CV_J%C3%B3zef-G%C3; filename*1*=%B3recki.txt",
        'filename="=?utf-8?q?CV=5FJ=C3=B3zef.G=C3=B3recki.txt?="',
    ],
)
def test_attachment_names(parameter):
    output = masked(f"Content-Disposition: attachment; {parameter}\n\nx", "eml")
    assert parsed(output).get_filename() == "CV_[PERSON_1].txt"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Wei Lin@HQ (林偉)", "<PERSON_1>@HQ (<PERSON_2>)"),
        ("Brandt, A J (Gus)", "<PERSON_1> (<PERSON_2>)"),
        ("Adam Grzmot (Orlen)", "<PERSON_1> (Orlen)"),
    ],
)
def test_a_second_name_in_a_display_name_is_hidden_and_a_firm_is_not(name, expected):
    output = masked(f'From: "{name}" <a@example.com>\n\nx', "eml")
    assert parsed(output)["From"].addresses[0].display_name == expected
