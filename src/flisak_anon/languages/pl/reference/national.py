"""PESEL and ID card numbers that stand without a label, so that their checksum must be right."""

import re
from collections.abc import Iterator

from flisak_anon.languages.pl import checks
from flisak_anon.languages.pl.reference import context

# 87031429587, "87 03 14 29587", or eleven digits broken over two lines. The month tells the
# century, and only the 1900s and the 2000s have living people.
_PESEL = re.compile(
    r"(?<![0-9+])(?:[0-9]{2} ?[0-3][0-9] ?[0-3][0-9][ -]?[0-9]{5}"
    r"|(?=[0-9\n]{12})[0-9]{1,10}\n[0-9]{1,10})(?![0-9])"
)
# Matches "ABA 300000" or "aba300000".
_ID_CARD = re.compile(
    r"(?<![^\W_])(?:[A-Z]{3}[ \u00a0\n-]?[0-9]{3} ?[0-9]{3}|[a-z]{3}[0-9]{6})(?![^\W_]|[/.,-][0-9])"
)


def find_pesels(text: str) -> Iterator[context.Span]:
    """Yield eleven digits that hold a real date of birth and a right checksum."""

    def accept(match: re.Match[str]) -> bool:
        return (
            len(digits := context.digits_of(match.group())) == 11
            and checks.is_pesel(digits)
            and not context.has_unit(text, match.end())
            and not context.is_fraction(text, match.start())
            and not context.is_inside_code(text, *match.span())
        )

    return context.scan(_PESEL, text, accept)


def find_id_cards(text: str) -> Iterator[context.Span]:
    """Yield three letters and six digits with a right checksum."""

    def accept(match: re.Match[str]) -> bool:
        number = (match.group()[:3] + context.digits_of(match.group())).upper()
        return (
            checks.is_id_card(number)
            and not context.is_quantity(text, *match.span())
            and not context.is_named_otherwise(text, match.start())
        )

    return context.scan(_ID_CARD, text, accept)
