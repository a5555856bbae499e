"""PESEL and ID card numbers that stand without a label, so that their checksum must be right."""

import re
from collections.abc import Iterator

from flisak_anon.masking.findings import Finding
from flisak_anon.masking.kinds import ID_CARD, PESEL
from flisak_anon.masking.patterns import context

# The month tells the century: only the 1900s and the 2000s have living people.
_PESEL = re.compile(
    r"(?<![0-9+])(?:[0-9]{2} ?[0-3][0-9] ?[0-3][0-9][ -]?[0-9]{5}"
    r"|(?=[0-9\n]{12})[0-9]{1,10}\n[0-9]{1,10})(?![0-9])"
)
_ID_CARD = re.compile(
    r"(?<![^\W_])(?:[A-Z]{3}[ \u00a0\n-]?[0-9]{3} ?[0-9]{3}|[a-z]{3}[0-9]{6})(?![^\W_]|[/.,-][0-9])"
)
_ID_CARD_WEIGHTS = (7, 3, 1, 9, 7, 3, 1, 7, 3)
_NOT_A_SERIES = frozenset(("PLN", "EUR", "USD", "GBP", "CHF", "CZK", "KRS", "NIP", "VAT", "TEL"))


def find_pesels(text: str) -> Iterator[Finding]:
    """Yield eleven digits that hold a real date of birth and a right checksum."""

    def accept(match: re.Match[str]) -> bool:
        from stdnum.pl import pesel

        digits = context.digits_of(match.group())
        return (
            digits[2:3] in "0123"
            and len(set(digits)) > 1
            and bool(pesel.is_valid(digits))
            and not context.has_unit(text, match.end())
            and not context.is_fraction(text, match.start())
            and not context.is_inside_code(text, *match.span())
        )

    return context.scan(_PESEL, text, PESEL, accept)


def find_id_cards(text: str) -> Iterator[Finding]:
    """Yield three letters and six digits with a right checksum."""

    def accept(match: re.Match[str]) -> bool:
        number = (match.group()[:3] + context.digits_of(match.group())).upper()
        return (
            is_valid_id_card(number)
            and number[:3] not in _NOT_A_SERIES
            and not context.is_quantity(text, *match.span())
            and not context.is_named_otherwise(text, match.start())
        )

    return context.scan(_ID_CARD, text, ID_CARD, accept)


def is_valid_id_card(number: str) -> bool:
    """Check a number such as ABA300000; python-stdnum does not know this one."""
    weighted = zip(_ID_CARD_WEIGHTS, number, strict=True)
    return sum(weight * int(character, 36) for weight, character in weighted) % 10 == 0
