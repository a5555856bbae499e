import pytest

from flisak_anon import Anonymiser
from flisak_anon.languages.pl.checks import is_id_card
from flisak_anon.masking.identifiers import find_identifiers
from flisak_anon.masking.kinds import PATTERN_KINDS
from tests.masking.marked import mark, plain

PATTERNS = Anonymiser.load(kinds=PATTERN_KINDS)

FOUND = {
    "PHONE": [
        "Jan ⟦601234567⟧, Ewa ⟦601 234 567⟧, Ola ⟦601-234-567⟧, Ala ⟦601.234.567⟧.",
        "kom⟦693418275⟧ tel.⟦601-234-567⟧ TEL⟦602345678⟧ T:⟦226214567⟧ ⟦603456789⟧Jan",
        "⟦+48601234567⟧, ⟦+48-601-234-567⟧, ⟦+ 48 601 23 45 67⟧, ⟦+48.601234567⟧",
        "⟦(+48) 601 234 567⟧ i ⟦+48 (22) 621 45 67⟧ i ⟦+48 (0) 22 621 45 67⟧ i ⟦+(48) 601234567⟧",
        "⟦0048601234567⟧, ⟦00 48 601 234 567⟧, ⟦48 601 234 567⟧, ⟦(48) 601 234 567⟧",
        "⟦(0-22) 621 45 67⟧, ⟦(022) 6214567⟧, ⟦22/621 45 67⟧, ⟦0 601 234 567⟧, ⟦12 421-33-44⟧",
        "⟦(22)621-45-67⟧ wew. 123, ⟦58 301 2345⟧, ⟦60 12 34 567⟧",
        "(⟦601 234 567⟧) oraz (⟦+48 601 234 567⟧), a potem [⟦601234567⟧]",
        "⟦601 234 567⟧ ⟦602 345 678⟧/⟦603 456 789⟧,⟦604567890⟧;⟦605678901⟧",
        "⟦601234567⟧,⟦602345678⟧",
        "⟦+48 601 234 567⟧ 12 palet, tel. ⟦601 234 567⟧ 120 zł, ⟦+48 601 234 567⟧ 250 zł",
        "12.03.2024 ⟦601 234 567⟧ 15:30, pokój 12 ⟦602 345 678⟧ 00-950 Warszawa",
        "1 ⟦601 234 567⟧\n2. ⟦602 345 678⟧\n3,⟦603456789⟧\n4,⟦604567890⟧,35,Jan",
        "⟦601\u00a0234\u202f567⟧, ⟦601\u2011234\u2011567⟧, ⟦601 – 234 – 567⟧, ⟦601  234  567⟧",
        "⟦６０１２３４５６７⟧, ⟦601\u200b234\u200d567⟧, \u202a⟦+48 601 234 567⟧\u202c",
        "📞⟦601234567⟧❤️",
        "pod ⟦601 234⟧\r\n⟦567⟧ albo ⟦+48⟧\n> > ⟦602 345 678⟧ albo ⟦603-456-⟧\n   ⟦789⟧",
        "⟦+44 20 7946 0958⟧, ⟦+1 (202) 555-0143⟧, ⟦+380 67 123 4567⟧, ⟦+49 (0)30 901820⟧.",
        "⟦0049 30 901820⟧ albo ⟦+33 6 12 34 56 78⟧ 12 palet, ⟦+49 30 901820⟧\n12 palet",
        "tel. ⟦123 456 789⟧, telefon: ⟦746 29 15⟧, phone ⟦(713) 853-1234⟧, fax ⟦999999999⟧",
        "tel. ⟦6 0 1 2 3 4 5 6 7⟧, kom. ⟦60123456⟧, tel. ⟦+48 601 234 56⟧",
        "Proszę dzwonić do biura na ⟦226214567⟧ w sprawie zamówienia.",
        "tel:⟦+48535902716⟧ https://wa.example/⟦48601234567⟧?do=⟦%2B48601234567⟧&nr=⟦601234567⟧",
        "nagranie_⟦601234567⟧.mp3",
        "PESEL nieznany, tel. ⟦601 234 567⟧",
    ],
    "EMAIL": [
        "<⟦jan@example.com⟧>, '⟦ewa@example.com⟧', mailto:⟦ola@example.com⟧?subject=x",
        "Pisz na ⟦JAN.NOWAK@POCZTA.EXAMPLE.COM⟧. Albo...⟦a_b-c+d@example.co.uk⟧!",
        "⟦a@example.com⟧,⟦b@example.com⟧;⟦c@example.com⟧/⟦d@example.com⟧|⟦e@example.com⟧",
        "⟦żaneta.jóźwik@żółw.example⟧, ⟦niamh.o'dowd@example.ie⟧, ⟦jan@xn--w-uga1v8h.example⟧",
        "⟦z\u0307aneta@example.com⟧, ⟦jan\u00adusz@exam\u200bple.com⟧, ⟦ola﹫firma．example⟧",
        '⟦"jan nowak"@example.com⟧, ⟦jan@[192.0.2.1]⟧, ⟦87031429587@example.com⟧',
        "?a=⟦jan%2Bx%40example.com⟧&b=x%3D⟦ewa%2540example.com⟧&c=od%20⟦ola%40example%2Ecom⟧",
        "⟦jan(at)example.com⟧, ⟦jan [at] example [dot] com⟧, ⟦jan[małpa]example.pl⟧",
        "⟦jan&#64;example.com⟧, ⟦jan.nowak @ example.com⟧",
        "⟦jan.nowak@⟧\n⟦example.com⟧, ⟦ewa@exam⟧\n> ⟦ple.com⟧, ⟦ola@example.⟧\n⟦com⟧",
        "Pisz na ⟦jan@example.com⟧.Dziękuję, ⟦ewa@example.com⟧.\nola też, ⟦a@example.com⟧-dziś",
        "⟦" + "x" * 100 + "@example.com⟧",
    ],
    "IBAN": [
        "⟦PL53 1020 5532 0000 4702 9381 6455⟧ PLN, ⟦pl53102055320000470293816455⟧",
        "⟦PL 53 1020 5532 0000 4702 9381 6455⟧, IBAN⟦PL53102055320000470293816455⟧",
        "⟦53-1020-5532-0000-4702-9381-6455⟧, ⟦53 10205532 0000470293816455⟧",
        "2024 ⟦53 1020 5532 0000 4702 9381 6455⟧ 1200 zł, nr⟦53102055320000470293816455⟧tytuł",
        "⟦53 1020 5532 0000⟧\r\n> ⟦4702 9381 6455⟧",
        "⟦53\u20091020\u20095532\u20090000\u20094702\u20099381\u20096455⟧",
        "⟦GB82 WEST 1234 5698 7654 32⟧ BIC WESTGB22, ⟦NL91ABNA0417164300⟧ do jutra",
        "⟦BE68 5390 0754 7034⟧ EURO, ⟦FR14 2004 1010 0505 0001 3M02 606⟧, ⟦NO9386011117947⟧",
        "⟦DE85 5001 0517 0648 2739 15⟧ ⟦DE85500105170648273915⟧",
        "konto: ⟦53102055320000470293816456⟧, IBAN ⟦DE85 5001 0517 0648 2739 16⟧ EUR",
        "na ⟦54 1020 5532 0000 4702 9381 6455⟧, rachunek ⟦53 1020 5532 000 4702 9381 6455⟧",
    ],
    "PESEL": [
        "⟦87031429587⟧,⟦04271906344⟧. skan_⟦87031429587⟧.pdf /osoby/⟦87031429587⟧?x",
        "⟦870314 29587⟧, ⟦870314-29587⟧, ⟦87 03 14 29587⟧, ⟦8703⟧\n⟦1429587⟧",
        "7,⟦87031429587⟧,35\n⟦87031429587⟧ 120 zł",
        "PESEL⟦69110537210⟧, pesel: ⟦691105 372 10⟧, nr PESEL – ⟦6911053721⟧",
        "PESEL mojej córki to ⟦69110537210⟧, a z peselem ⟦691105372101⟧ jest kłopot",
        "Numery PESEL: ⟦69110537210⟧, ⟦69110537211⟧ i ⟦69110537212⟧.",
        'PESEL:\n⟦69110537210⟧ {"pesel": "⟦69110537210⟧"} <pesel>⟦69110537210⟧</pesel>',
        "⟦69110537210⟧ (PESEL)",
        "⟦69110537210⟧ to mój PESEL",
    ],
    "ID_CARD": [
        "⟦ABA300000⟧, ⟦ABA 300000⟧, ⟦ABA-300000⟧, ⟦aba300000⟧, ⟦ABA\u00a0300 000⟧.",
        "dowód osobisty nr ⟦ABC123456⟧, nr dowodu: ⟦abc 123456⟧, seria ⟦ABC nr 123456⟧",
        "legitymujący się dowodem osobistym ⟦ABC 123456⟧ wydanym w 2019",
    ],
    "IP": [
        "⟦192.0.2.1⟧:8080, ⟦192.0.2.0⟧/24, ⟦192.0.2.1⟧-⟦192.0.2.9⟧, ip=⟦192.168.001.001⟧.",
        "http://⟦203.0.113.58⟧/x, [⟦198.51.100.7⟧], ⟦192[.]0[.]2[.]1⟧",
        "[⟦2001:db8::1⟧]:443, ⟦fe80::1⟧%eth0, IPv6:⟦2001:db8::2⟧, ⟦::ffff:192.0.2.1⟧, ⟦::1⟧",
        "⟦2001:0DB8:0000:0000:0000:FF00:0042:8329⟧. Sieć ⟦2001:db8::⟧/32, z ⟦2001:db8::7⟧: błąd",
    ],
    "PAYMENT_CARD": [
        "⟦4111 1111 1111 1111⟧ 12/27, ⟦5555-5555-5555-4444⟧, ⟦4111111111111111⟧",
        "⟦3782 822463 10005⟧, karta nr ⟦4111 1111 1111 1112⟧",
    ],
    "NIP": [
        "NIP ⟦526-025-02-74⟧, NIP: ⟦PL5260250274⟧, nip ⟦526 02 50 275⟧, NIP-u ⟦5260250274⟧",
        "NIP ⟦5260250274⟧ 12 faktur, VAT ID: ⟦PL 5260250274⟧",
    ],
    "REGON": ["REGON ⟦012345678⟧, regon: ⟦12345678512347⟧", "NIP nieznany, REGON ⟦601234567⟧"],
    "PASSPORT": [
        "paszport nr ⟦EA1234567⟧, numer paszportu: ⟦EA 1234567⟧, passport no. ⟦533380006⟧",
        "paszport seria ⟦FE nr 123456⟧, passport ⟦C01X00T47⟧",
    ],
}

READABLE = [
    "512 480 300 zł, 512 480 300,50 PLN, 512.480.300 EUR, €512 480 300, PLN 512480300",
    "1 512 480 300 zł, 12 512 480 300 zł, 512 480 300 120 zł, 601234567 szt., 512 480 300 km",
    "Kwota: 512 480 300, saldo 601234567, przychód wyniósł 512 480 300, około 500 000 000 ludzi",
    "Chiny liczą 1 512 480 300, wzrost o +48 601 234 567 zł, zmiana +12 500 300",
    "0.601234567, 3,601234567 oraz 601234567.25 oraz 0,87031429587, 52.229675601, 21.012228",
    "zamówienie nr 601234567, faktura 601234567, FV/601234567/2024, ZAM-601234567, #601234567",
    "2024-03-12 15:30:45, 12.03.2024 1, 20240312153045, 1710253845, 1710253845123, 08:15:42",
    "ISBN 978-83-601-2345-6, EAN 5901234123457, KRS 0000123456, 00-950, 5260250274",
    "550e8400-e29b-41d4-a716-446655440000, a3f601234567bc9, 9f87031429587ab1",
    "przesyłka 620012345678901234567890, zamówienie 4111111111111111, 4111 1111 1111 1112",
    "00000000000, 11111111111, 12345678901, 99999999999, 87031429588, 226214567, 123456789",
    "10 20 30 40 50 60 70 80 90 10 20 30 40 50, 100 200 300, 2019 2020 2021 2022",
    "53102055320000470293816456, DE85 5001 0517 0648 2739 16, ABC123456, WSO/118/26, PLN 300000",
    "wersja 1.2.3.4, v10.0.1.2, 10.0.19041.1, 1.2.3.4.5, pkt 4.1.2.3, 1.250.100.200 zł",
    "00:1a:2b:3c:4d:5e, std::vector, Face::add, rows[1::2], 12:30:45, ::",
    "@anna, logo@2x.png, pakiet@1.2.3, 3 szt. @ 12.50, pakiet@latest, 100%40",
    "https://example.com/user/welcome@default",
    "PESEL podam jutro! Kod to 69110537210. NIP zmieniono 2024-03-12. Dowód wpłaty ABC123456",
    "tel. czynny 2024-03-12, telefon za 1 299 000 zł, paszport ważny do 2031",
]


@pytest.mark.parametrize(("kind", "marked"), [(k, text) for k in FOUND for text in FOUND[k]])
def test_identifiers_are_hidden_exactly(kind, marked):
    assert mark(PATTERNS, marked) == marked
    assert {span.kind for span in PATTERNS.mask(plain(marked)).spans} == {kind}


@pytest.mark.parametrize("text", READABLE)
def test_other_numbers_stay_readable(text):
    assert mark(PATTERNS, text) == text


def test_neighbours_of_different_kinds_keep_their_own_digits():
    text = "87031429587 601 234 567 53 1020 5532 0000 4702 9381 6455 602345678 192.0.2.1"
    assert PATTERNS.mask(text).text == "<PESEL_1> <PHONE_1> <IBAN_1> <PHONE_2> <IP_1>"


def test_spellings_of_one_value_share_a_number():
    text = "+48 601 234 567, 601-234-567, 0048601234567; A@Example.com, a%40example.com"
    assert PATTERNS.mask(text).text == "<PHONE_1>, <PHONE_1>, <PHONE_1>; <EMAIL_1>, <EMAIL_1>"


def test_id_card_checksum():
    # 7·10 + 3·11 + 1·10 + 9·3 = 140
    assert is_id_card("ABA300000")
    assert not is_id_card("ABA400000")


def test_a_phone_is_found_after_more_candidates_than_the_phonenumbers_matcher_tries():
    text = "12, " * 66_000 + "601 234 567"
    assert [text[start:end] for start, end, *_ in find_identifiers(text)] == ["601 234 567"]
