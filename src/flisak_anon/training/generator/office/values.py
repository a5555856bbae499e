"""The made-up values of office text: amounts, references, parts of dates, more identifiers."""

import string
from collections.abc import Callable
from random import Random

from stdnum import iban
from stdnum.es import dni
from stdnum.fr import nir
from stdnum.iso7064 import mod_11_10
from stdnum.it import codicefiscale
from stdnum.ru import inn
from stdnum.ua import rntrc

from flisak_anon.training.generator.values import VALUES, digits, grouped, without_accents

# A vehicle identification number has no I, O or Q.
_VIN_LETTERS = "ABCDEFGHJKLMNPRSTUVWXYZ"
_MONTHS_IN_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII")
# F first name, S surname, f and s their initials; other characters stand for themselves.
_LOGINS = ("fS", "fS", "fS", "F.S", "F.S", "F_S", "f.S", "Sf", "S.F", "FS", "S_f", "F.s", "F-S")
_FILE_NAME_PARTS = ("F_S", "F_S", "S_F", "F-S", "FS", "S", "S", "fS", "Sf", "f_S", "F.S")


def login(rng: Random, first: str, surname: str) -> str:
    """Return a user name such as "jkowalski" or "anna.nowak"."""
    name = without_accents(_joined_name(rng.choice(_LOGINS), first, surname))
    return name.lower() if rng.random() < 0.85 else name


def name_in_a_file_name(rng: Random, first: str, surname: str) -> str:
    """Return a name as file names have it, such as "Jan_Nowak" or "NowakJ"."""
    name = _joined_name(rng.choice(_FILE_NAME_PARTS), first, surname)
    return name.lower() if rng.random() < 0.25 else name


def _joined_name(shape: str, first: str, surname: str) -> str:
    parts = {"F": first, "S": surname, "f": first[0], "s": surname[0]}
    return "".join(parts.get(symbol, symbol) for symbol in shape).replace(" ", "")


def _letters(rng: Random, count: int, alphabet: str = _VIN_LETTERS) -> str:
    return "".join(rng.choices(alphabet, k=count))


def _amount(rng: Random) -> str:
    thousands, decimal = rng.choice(((" ", ","), ("", ","), (".", ","), (",", "."), ("", ".")))
    whole = f"{rng.randint(1, 10 ** rng.randint(2, 6)):,}".replace(",", thousands)
    return whole + rng.choice(("", f"{decimal}00", decimal + digits(rng, 2)))


def _reference(rng: Random) -> str:
    prefix = rng.choice(("FV", "FS", "WZ", "ZAM", "PO", "INV", "REF", _letters(rng, 2)))
    parts = [prefix, str(rng.randint(1, 9999)), f"{rng.randint(1, 12):02}", VALUES["year"](rng)]
    return rng.choice("//-").join(parts[rng.randint(0, 1) : rng.randint(3, 4)])


def _foreign_iban(rng: Random) -> str:
    country, length = rng.choice((("DE", 18), ("AT", 16), ("CH", 17), ("UA", 25), ("AE", 19)))
    account = digits(rng, length)
    return grouped(f"{country}{iban.calc_check_digits(f'{country}00{account}')}{account}", 4, " ")


def _land_register(rng: Random) -> str:
    """Return the number of an entry in Poland's land register: court/serial/check digit."""
    court, number = rng.choice(("WA1M", "KR1P", "PO1P", "GD1G", "LU1I", "WR1K")), digits(rng, 8)
    # The register numbers its characters in this order, and weighs them 1, 3, 7, 1, 3, 7...
    values = ("0123456789XABCDEFGHIJKLMNOPRSTUWYZ".index(symbol) for symbol in court + number)
    check = sum(value * (1, 3, 7)[place % 3] for place, value in enumerate(values)) % 10
    return f"{court}/{number}/{check}"


def _doctor_number(rng: Random) -> str:
    """Return a Polish doctor's licence number (PWZ), which starts with its check digit."""
    while True:
        body = digits(rng, 6)
        check = sum(place * int(digit) for place, digit in enumerate(body, 1)) % 11
        if 0 < check < 10:
            return f"{check}{body}"


def _checked(body: str, check: Callable[[str], str]) -> str:
    return body + check(body)


def _german_tax_number(rng: Random) -> str:
    # Of its first ten digits, exactly one occurs twice.
    distinct = rng.sample("123456789", 9)
    return _checked("".join([*distinct, distinct[2]]), mod_11_10.calc_check_digit)


def _french_insurance_number(rng: Random) -> str:
    body = f"{rng.choice('12')}{digits(rng, 2)}0{rng.randint(1, 9)}75{digits(rng, 6)}"
    return _checked(body, nir.calc_check_digits)


def _italian_tax_code(rng: Random) -> str:
    born = f"{digits(rng, 2)}{rng.choice('ABCDEHLMPRST')}{rng.randint(10, 28)}"
    return _checked(f"{_letters(rng, 6)}{born}H501", codicefiscale.calc_check_digit)


OFFICE_VALUES: dict[str, Callable[[Random], str]] = VALUES | {
    "amount": _amount,
    "reference": _reference,
    "digit": lambda rng: str(rng.randint(1, 9)),
    "d2": lambda rng: digits(rng, 2),
    "d3": lambda rng: digits(rng, 3),
    "d4": lambda rng: digits(rng, 4),
    "dd": lambda rng: f"{rng.randint(1, 28):02}",
    "mm": lambda rng: f"{rng.randint(1, 12):02}",
    "roman": lambda rng: rng.choice(_MONTHS_IN_ROMAN),
    # The two ranges overlap, so that only the words around a date say whether it is a birth date.
    "birth_year": lambda rng: str(rng.randint(1935, 2024 if rng.random() < 0.25 else 2004)),
    "event_year": lambda rng: str(rng.randint(1960 if rng.random() < 0.25 else 2015, 2030)),
    "foreign_iban": _foreign_iban,
    "steuer_id": _german_tax_number,
    "nir": _french_insurance_number,
    "codice_fiscale": _italian_tax_code,
    "dni": lambda rng: _checked(digits(rng, 8), dni.calc_check_digit),
    "inn": lambda rng: _checked(f"77{digits(rng, 8)}", inn.calc_personal_check_digits),
    "rnokpp": lambda rng: _checked(f"3{digits(rng, 8)}", rntrc.calc_check_digit),
    "passport": lambda rng: _letters(rng, 2) + digits(rng, 7),
    "driving_licence": lambda rng: f"{digits(rng, 5)}/{digits(rng, 2)}/{digits(rng, 4)}",
    "residence_card": lambda rng: f"R{_letters(rng, 1, 'PRS')}{digits(rng, 7)}",
    "land_register": _land_register,
    "plate": lambda rng: (
        f"{rng.choice(('WA', 'KR', 'PO', 'GD', 'DW', 'LU'))} {digits(rng, 4)}" + _letters(rng, 1)
    ),
    "vin": lambda rng: (
        rng.choice(("WVW", "VF1", "TMB", "JTD"))
        + _letters(rng, 8, _VIN_LETTERS + string.digits)
        + digits(rng, 6)
    ),
    "doctor_number": _doctor_number,
    "insurance_card": lambda rng: f"80616{digits(rng, 15)}",
    "password": lambda rng: _letters(rng, rng.randint(7, 12), string.ascii_letters + "23456789!#"),
    "api_key": lambda rng: _letters(rng, 32, "0123456789abcdef"),
}
