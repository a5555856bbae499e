"""Validators of the Polish identifiers that python-stdnum lacks, or judges too kindly."""

_ID_CARD_WEIGHTS = (7, 3, 1, 9, 7, 3, 1, 7, 3)
_NOT_A_SERIES = frozenset(("PLN", "EUR", "USD", "GBP", "CHF", "CZK", "KRS", "NIP", "VAT", "TEL"))
_PL_AS_DIGITS = "2521"


def is_pesel(number: str) -> bool:
    """Check the digit and the date of birth. The month also tells the century: 1900s or 2000s."""
    from stdnum.pl import pesel  # slow to import, and most texts do not need it

    return number[2] in "0123" and len(set(number)) > 1 and bool(pesel.is_valid(number))


def is_id_card(number: str) -> bool:
    """Check an identity card's number, such as ABA300000."""
    weighted = zip(_ID_CARD_WEIGHTS, number, strict=True)
    total = sum(weight * int(character, 36) for weight, character in weighted)
    return total % 10 == 0 and number[:3] not in _NOT_A_SERIES


def is_account_number(number: str) -> bool:
    """Check 26 digits as the IBAN that they make with "PL" before them."""
    digits = number.removeprefix("PL")
    return int(digits[2:] + _PL_AS_DIGITS + digits[:2]) % 97 == 1
