"""Each kind beside its cue words in every language, and the look-alikes that must stay."""

import pytest

from flisak_anon.masking.identifiers import find_identifiers
from flisak_anon.masking.view import normalise
from tests.masking.marked import hidden, plain

FOUND = {
    "PHONE": [
        "Oddzwoń w sprawie zamówienia: ⟦602 345 678⟧, proszę dzwonić w sprawie umowy ⟦602345678⟧",
        "tel. ⟦601 234 567⟧ godz. 8-16, kom. ⟦602345678⟧ KM, nrtel ⟦226214567⟧, phone1: ⟦7462915⟧",
        "tel. ⟦6O1 234 567⟧, tel. ⟦601,234,567⟧, a potem ⟦6.0.2.3.4.5.6.7.8⟧ i ⟦6O3 456 789⟧",
        "mój numer to ⟦601 234 567⟧ 8-16, ID: ⟦(22) 621 45 67⟧",
        "⟦+49 30 901820⟧ lub ⟦+48 601 234 56⟧",
        "⟦601 234 567⟧, ⟦226 214 567⟧",
        "Call me on ⟦07400 123456⟧ or ⟦212.555.0134⟧. Cell ⟦646 555 0199⟧",
        "Rufen Sie mich unter ⟦089 12345678⟧ an. Tel.: ⟦(030) 901 820⟧, Telefonnummer ⟦040-428280⟧",
        "Appelez-moi au ⟦01 42 68 53 00⟧. Cell. ⟦333 1234567⟧. Llámame al ⟦612 34 56 78⟧",
        "Позвоните мне: ⟦8 (495) 123-45-67⟧. Мій телефон ⟦(067) 123-45-67⟧",
        "رقم الهاتف: ⟦٠٥٠١٢٣٤٥٦٧⟧ والجوال ⟦01001234567⟧",
        "Kind regards\nTom Hale\nAcme Ltd\n⟦020 7946 0958⟧\n",
        "Viele Grüße\nUta Berg | Einkauf | ⟦0221 4710 385⟧",
        "З повагою,\nОлена\n⟦050 123 45 67⟧",
        "Tom Hale\nT: ⟦0113 496 0123⟧ M: ⟦07400 123456⟧",
    ],
    "EMAIL": ["Od: ⟦root@localhost⟧, ⟦j.lis@serwer01⟧. Login: ⟦ola@example.com⟧"],
    "PESEL": [
        "nrpesel ⟦69110537210⟧, peselKlienta=⟦69110537210⟧, NR_PESEL: ⟦691105/37210⟧",
        "⟦8 7 0 3 1 4 2 9 5 8 7⟧, potem ⟦87O3l429587⟧, potem ⟦87.031.429.587⟧, ⟦87031⟧\n\n⟦429587⟧",
        "zamówienie nr ⟦87031429587⟧",
        "PESEL \x1b[1m⟦69110537210⟧\x1b[0m, PESEL: |⟦6|9|1|1|0|5|3|7|2|1|0⟧|",
    ],
    "PAYMENT_CARD": ["zwrot za zamówienie ⟦4111 1111 1111 1111⟧, mój numer ⟦3782 822463 10005⟧"],
    "NIP": ["NIP ⟦5,260,250,274⟧, nrnip: ⟦526.025.02.74⟧, NIP ⟦5 2 6 0 2 5 0 2 7 4⟧"],
    "IP": [
        "IP ⟦1.2.3.4⟧, DNS: ⟦8.8.4.4⟧, wersja na serwerze o IP ⟦31.0.15.46⟧, z ⟦10.1.2.3⟧",
        "zgłoszenie ⟦198.51.100.7⟧, potem ⟦l98.5l.1OO.7⟧",
    ],
    "ID_CARD": ["DOWÓD OSOBISTY NR ⟦ABC 123456⟧, Personalausweis ⟦L01X00T47⟧, ⟦ABA3OOOOO⟧"],
    "PASSPORT": [
        "паспорт серия ⟦45 09 № 318270⟧, Reisepass Nr. ⟦C01X00T47⟧, جواز السفر ⟦A1234567⟧"
    ],
    "DRIVING_LICENCE": [
        "prawo jazdy kat. B nr ⟦00412/11/3064⟧, nr prawa jazdy: ⟦0412/99/1261⟧",
        "Driver's license ⟦D1234567⟧, Führerschein ⟦B072RRE2I55⟧, prawojazdy=⟦00412113064⟧",
    ],
    "RESIDENCE_CARD": ["kartą pobytu nr ⟦RP1234567⟧, Aufenthaltstitel ⟦Y701001V7⟧"],
    "LAND_REGISTER": [
        "Dla lokalu prowadzi się ⟦KR1P/00012345/6⟧, KW nr ⟦GD1G/12345/6⟧.",
        "w księdze wieczystej nr ⟦48213⟧ oraz KW ⟦PO2P / 00098765 / 1⟧",
    ],
    "VEHICLE_PLATE": [
        "o numerze rejestracyjnym ⟦DW 12345⟧, nr rej.: ⟦WPI2K06⟧, tablice ⟦gd 1234a⟧",
        "Samochód Opel Astra ⟦SK 902AB⟧ stoi pod bramą, nr rej. ⟦KR 7105L⟧ i ⟦PO 4PL21⟧",
        "Kennzeichen ⟦M-AB 1234⟧, licence plate ⟦AB12 CDE⟧, госномер ⟦А123ВС777⟧",
    ],
    "VIN": ["Auto ⟦WVWZZZ1JZXW000001⟧, nr nadwozia: ⟦wvwzzz1jzxw000001⟧, VIN ⟦VF1 RFB00 X5712345⟧"],
    "PROFESSIONAL_ID": ["nr PWZ: ⟦2468013⟧, prawo wykonywania zawodu nr ⟦1234567P⟧, GMC ⟦7012345⟧"],
    "INSURANCE_ID": ["karta EKUZ nr ⟦80616 00001 23456 78901⟧, NHS number ⟦401 023 2137⟧"],
    "NATIONAL_ID": [
        "SSN ⟦078-05-1120⟧, ⟦536-90-4399⟧, NI number ⟦QQ 12 34 56 C⟧, Steuernummer ⟦21/815/08150⟧",
        "DNI ⟦12345678Z⟧, ⟦RSSMRA85T10A562S⟧, n° de sécurité sociale ⟦1 85 05 78 006 084 36⟧",
        "ИНН ⟦7707083893⟧, СНИЛС ⟦123-456-789 01⟧, ІПН ⟦3012345678⟧, رقم الهوية ⟦١٠١٢٣٤٥٦٧٨⟧",
    ],
    "SECRET": [
        "Hasło: ⟦kotek⟧\nhasło do VPN to ⟦Zx9!pq⟧, a nowe hasło ⟦Lato#24⟧. (hasło: ⟦a1b2c3⟧)",
        'password="⟦two words⟧" DB_PASSWORD=⟦s3cr@t⟧ {"apiKey": "⟦f00d-cafe⟧"} ?token=⟦abc123⟧&x=1',
        "Hasło do pliku:\n⟦Qwe!2345⟧\nThe password is ⟦swordfish⟧.",
        "PIN ⟦0417⟧, kod PIN do karty to ⟦9921⟧, CVV2: ⟦042⟧, PUK ⟦12345678⟧, kod BLIK ⟦777 123⟧",
        "klucz ⟦sk-" + "a1" * 16 + "⟧, ⟦ghp_" + "x7" * 18 + "⟧, Bearer ⟦" + "Zm9v" * 6 + "⟧",
        "-----BEGIN PRIVATE KEY-----\n⟦" + "MIIE" * 200 + "==⟧\n-----END PRIVATE KEY-----",
        "Passwort: ⟦Früh1ing⟧, mot de passe : ⟦Été2024⟧, пароль ⟦qwerty12⟧, كلمة المرور: ⟦abc123⟧",
    ],
    "LOGIN": [
        "Login: ⟦jlis⟧, login ⟦j.lis⟧, nazwa użytkownika: ⟦BIURO\\jan.lis⟧, user=⟦jlis7⟧",
        "Twój login to ⟦jlis⟧.\nBenutzername: ⟦uberg⟧\nлогин: ⟦ivanov_i⟧",
    ],
    "ADDRESS": [
        "Proszę wysłać na ⟦ul. Długa 5/7, 80-827 Gdańsk⟧. Albo ⟦os. Bolesława Chrobrego 12B/3⟧.",
        "zam. ⟦Zalesie 41⟧, mieszkam przy ⟦ulicy Lipowej 3 m. 2⟧, adres: ⟦Leśna 8, Płock⟧.",
        "⟦Al. Jana Pawła II 14 lok. 9⟧\n⟦33-300 Nowy Sącz⟧\nPozdrawiam",
        "zamieszkały w Radomiu, ⟦ul. Żeromskiego 4⟧; ⟦UL. KRÓTKA 2, 00-950 WARSZAWA⟧",
        "I live at ⟦221B Baker Street, London NW1 6XE⟧. Wohnhaft ⟦Am Markt 3, 20095 Hamburg⟧",
    ],
    "DATE_TIME": [
        "ur. ⟦3.02.1980⟧ r., data urodzenia: ⟦1980-02-03⟧, urodzona w Łodzi dnia ⟦3 lutego 1980⟧",
        "ur. ⟦O3.O2.l98O⟧, dataurodzenia=⟦03021980⟧, rocznik ⟦1980⟧, ur. ⟦3 II 1980⟧",
        "Born on ⟦February 3rd, 1980⟧. DOB ⟦02/03/80⟧, geb. am ⟦3. Februar 1980⟧",
        "née le ⟦3 février 1980⟧, nacido el ⟦3 de febrero de 1980⟧, Петров, ⟦03.02.1980⟧ г.р.",
    ],
}

READABLE = [
    # Clauses, versions, sizes and orders
    "2.4.1.3. Strony ustalają, zob. 4.2.1.12 oraz § 21.3.4.25",
    "działanie I.10.6.1, PKWiU 11.07.19.0",
    "wersja programu 24.2.0.118, Chrome/120.0.0.0, firmware: 192.4.0.31, driver NVIDIA 32.0.15.60",
    "orderId: 604218733, size=512884120",
    "rozmiar: 601234567, Bestellnummer 601234567, заказ 601234567",
    "Proszę o kontakt w sprawie zamówienia nr 601234567. Proszę o telefon, faktura nr 602345678.",
    "znak ASG.050.188.2026.EK, serial no. 536-90-4399, numer partii WVWZZZ1JZXW000001",
    # Rows of figures
    "2019 647 045 648 408 636 666 639 231 633 340\nmaj 223 35 739 283,06 82 167 79 31 545 882,00",
    "31.01. 16 617\n29.02. 16 671\nIV kw. 29 096, rachunków bankowych\n0 5 13 24 30 15 37 10",
    "Wyniki:\n020 7946 0958\n915 204 763\nKoniec",
    # Cue words without a value
    "Hasło zostanie wysłane osobno. Hasło: wyślę SMS-em. Hasło wygasło! Hasło musi mieć 12 znaków.",
    "Kampania pod hasłem: Bezpieczna2025, hasło „czyste powietrze”, hasło: ********, hasło: brak",
    "Password reset failed. The password is incorrect. password=${DB_PASSWORD} token: null",
    "Login nie działa. Login failed, user: unknown. Użytkownik zgłosił 3 błędy. Login:\nHasło:",
    "PIN ma 4 cyfry, pin 12 złącza, karta 2 z 5, prawo jazdy od 2015 roku, karta pobytu na 3 lata",
    "Rejestracja COVID-19, tablica 12, samochód BMW 320D, pojazd EURO 6, VIN podam jutro o 12:30",
    "w ciągu 30 dni 1 624 423 wnioski, płaca 4666 B, nie 1234567, konto ma 1200 punktów",
    # Dates and places that are nobody's
    "Spotkanie 14.07.2025, osoby urodzone po 31 grudnia 1948 r., born after 1 May 1990",
    "Mieszka w Warszawie 5 lat, w ciągu ostatnich 12 miesięcy",
    "adres strony: Rozdział 5, 10-100 razy",
    "Bank Gospodarstwa Krajowego, spółka z siedzibą w Poznaniu, ul. Towarowa 7, 61-896 Poznań",
    "npm i react@next, uses: actions/checkout@v4, tod@s",
]


def found_in(text):
    view = normalise(text)
    return [
        (text[slice(*view.to_original(found.start, found.end))], found.kind)
        for found in find_identifiers(view.text)
    ]


@pytest.mark.parametrize(("kind", "marked"), [(k, text) for k in FOUND for text in FOUND[k]])
def test_values_are_found_exactly(kind, marked):
    # A value that runs over a line break is marked on each line.
    values = hidden(marked.replace("⟧\n⟦", "\n").replace("⟧\n\n⟦", "\n\n"))
    assert found_in(plain(marked)) == [(value, kind) for value in values]


@pytest.mark.parametrize("text", READABLE)
def test_look_alikes_are_not_found(text):
    assert found_in(text) == []


def test_the_user_and_the_password_in_a_link_are_told_from_an_address():
    found = found_in("postgres://jlis:t4jne@db.example.com/kadry")
    assert found == [("jlis", "LOGIN"), ("t4jne", "SECRET")]


def test_each_of_two_labels_takes_its_own_value():
    found = found_in("NIP/REGON: 8567346215 / 192598184, login jlis, hasło Zx9!pq")
    assert [kind for _, kind in found] == ["NIP", "REGON", "LOGIN", "SECRET"]


def test_a_finding_says_whether_a_cue_or_the_value_itself_gave_it_away():
    reasons = [found.reason for found in find_identifiers("PESEL 69110537210. A to 87031429587")]
    assert reasons == ["cue", "checksum"]


def test_a_repeated_passage_is_found_each_time_at_its_own_place():
    passage = "tel. 746 29 15, hasło: Zx9!pq, 602 345 678, 8 7 0 3 1 4 2 9 5 8 7; "
    assert found_in(passage * 20) == found_in(passage) * 20
    assert len(found_in(passage)) == 4
