"""Made-up numbers and dates. Identifiers have valid checksums, or masking would not find them."""

import string
import unicodedata
from collections.abc import Callable
from datetime import date, timedelta
from random import Random

from stdnum import iban, luhn
from stdnum.pl import pesel, regon

_MOBILE_PREFIXES = ("50", "51", "53", "60", "66", "69", "72", "78", "79", "88")
_BANKS = ("10201026", "10501025", "10901014", "11402004", "11602202", "12401037")
# Reserved for examples, so that no generated address can be somebody's.
_DOMAINS = ("example.com", "example.org", "example.net", "poczta.example.com", "mail.example.org")
_STROKES = str.maketrans("łŁđĐøØ", "lLdDoO")


def without_accents(text: str) -> str:
    """Return the text as typed on a keyboard without Polish letters."""
    letters = unicodedata.normalize("NFD", text.translate(_STROKES))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def email_address(rng: Random, first: str, surname: str) -> str:
    """Return an address made from a person's name."""
    first, surname = (
        "".join(filter(string.ascii_lowercase.__contains__, without_accents(part).lower())) or "x"
        for part in (first, surname)
    )
    user = rng.choice((f"{first}.{surname}", f"{first[0]}{surname}", f"{first[0]}.{surname}"))
    return f"{user}@{rng.choice(_DOMAINS)}"


def digits(rng: Random, count: int) -> str:
    """Return so many random digits."""
    return f"{rng.randrange(10**count):0{count}}"


def grouped(text: str, size: int, separator: str) -> str:
    """Put `separator` after every `size` characters."""
    return separator.join(text[start : start + size] for start in range(0, len(text), size))


def _random_date(rng: Random, first_year: int, last_year: int) -> date:
    return date(first_year, 1, 1) + timedelta(rng.randrange((last_year - first_year) * 365))


def _phone(rng: Random) -> str:
    number = rng.choice(_MOBILE_PREFIXES) + digits(rng, 7)
    return rng.choice(("", "", "+48 ", "0048 ")) + grouped(number, 3, rng.choice((" ", "-", "")))


def _pesel(rng: Random) -> str:
    body = f"{_random_date(rng, 1945, 1999):%y%m%d}{digits(rng, 4)}"
    return f"{body}{pesel.calc_check_digit(body)}"


def _iban(rng: Random) -> str:
    account = rng.choice(_BANKS) + digits(rng, 16)
    check = iban.calc_check_digits(f"PL00{account}")
    return grouped(f"PL{check}{account}", 4, rng.choice((" ", "")))


def _id_card(rng: Random) -> str:
    series, serial = "".join(rng.choices("ABCDEFGHJKLMNPRSTUWXYZ", k=3)), digits(rng, 5)
    # A Polish identity card's check digit is the fourth character, and counts A as 10, B as 11...
    weighted = zip(series + serial, (7, 3, 1, 7, 3, 1, 7, 3), strict=True)
    return (
        f"{series}{sum(int(character, 36) * weight for character, weight in weighted) % 10}{serial}"
    )


def _nip(rng: Random) -> str:
    """Return a Polish tax number. One whose checksum is 10 is never issued, so it is redrawn."""
    while True:
        body = f"{rng.randint(521, 959)}{digits(rng, 6)}"
        weighted = zip(body, (6, 5, 7, 2, 3, 4, 5, 6, 7), strict=True)
        check = sum(int(digit) * weight for digit, weight in weighted) % 11
        if check < 10:
            return f"{body}{check}"


def _regon(rng: Random) -> str:
    body = digits(rng, 8)
    return f"{body}{regon.calc_check_digit(body)}"


def _card(rng: Random) -> str:
    body = "4" + digits(rng, 14)
    return grouped(body + luhn.calc_check_digit(body), 4, " ")


VALUES: dict[str, Callable[[Random], str]] = {
    "phone": _phone,
    "us_phone": lambda rng: f"({rng.choice((212, 312, 415, 713))}) 555-01{digits(rng, 2)}",
    "pesel": _pesel,
    "iban": _iban,
    "account": lambda rng: _iban(rng).removeprefix("PL"),
    "id_card": _id_card,
    "nip": _nip,
    "regon": _regon,
    "card": _card,
    "ip": lambda rng: f"{rng.choice(('192.0.2', '198.51.100', '203.0.113'))}.{rng.randint(1, 254)}",
    "n": lambda rng: str(rng.randint(2, 99)),
    # A Polish noun after any of these is in the genitive plural.
    "many": lambda rng: str(rng.choice((*range(5, 22), 25, 30, 40, 48, 60, 120, 250))),
    "number": lambda rng: str(rng.randint(100, 99999)),
    "day": lambda rng: str(rng.randint(1, 28)),
    "year": lambda rng: str(rng.randint(1996, 2026)),
    "old_year": lambda rng: str(rng.randint(1938, 2005)),
    "time": lambda rng: f"{rng.randint(7, 19)}:{rng.randrange(0, 60, 5):02}",
    "us_time": lambda rng: f"{rng.randint(1, 12):02}:{rng.randrange(60):02} {rng.choice('AP')}M",
    "date": lambda rng: f"{_random_date(rng, 2012, 2027):%d.%m.%Y}",
    "us_date": lambda rng: f"{_random_date(rng, 1999, 2027):%m/%d/%Y}",
    "iso_date": lambda rng: f"{_random_date(rng, 2012, 2027)}",
    "day_month": lambda rng: f"{_random_date(rng, 2001, 2002):%d.%m}",
    "postcode": lambda rng: f"{digits(rng, 2)}-{digits(rng, 3)}",
    "zip": lambda rng: digits(rng, 5),
    "letter": lambda rng: rng.choice("ABCDEFGHJKLMPRSTW"),
}
