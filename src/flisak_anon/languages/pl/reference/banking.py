"""IBANs and Polish account numbers."""

import re
from collections.abc import Iterator
from functools import cache

from flisak_anon.languages.pl.reference import context

# What may part two characters: nothing, " ", "-" or a line break.
_GAP = r"(?:[ \u00a0\t.–-]| - | ?-?\r?\n ?)?"
# Matches "DE89", also in "IBANDE89".
_IBAN_START = re.compile(r"(?:(?<![A-Za-z0-9])|(?<=IBAN))([A-Za-z]{2})[ -]?[0-9]{2}")
# Matches 27 1140 2004 0000 3002 0135 5387.
_ACCOUNT = re.compile(rf"(?<![0-9])[0-9](?:{_GAP}[0-9]){{25}}(?![0-9])")


def find_ibans(text: str) -> Iterator[context.Span]:
    """Yield IBANs of any country whose checksum is right."""
    position = 0
    while start := _IBAN_START.search(text, position):
        position = start.end()
        rest = _rest_of_iban(start[1].upper())
        if not rest or not (match := rest.match(text, position)):
            continue
        from stdnum import iban

        compact = re.sub("[^A-Za-z0-9]+", "", text[start.start() : match.end()])
        if iban.is_valid(compact, check_country=False):
            yield start.start(), match.end()
            position = match.end()


def find_polish_accounts(text: str) -> Iterator[context.Span]:
    """Yield 26-digit account numbers whose checksum is right."""

    def accept(match: re.Match[str]) -> bool:
        from stdnum import iban

        # One table of small numbers in 97 passes the checksum.
        groups = re.split(r"[^0-9\r\n]+", match.group())
        return sum(len(group) < 4 for group in groups) <= 3 and bool(
            iban.is_valid("PL" + context.digits_of(match.group()), check_country=False)
        )

    return context.scan(_ACCOUNT, text, accept)


@cache
def _rest_of_iban(country: str) -> re.Pattern[str] | None:
    """Match what follows the check digits. Its length is fixed, so the next word stays outside."""
    from stdnum import numdb

    layout = numdb.get("iban").info(country)[0][1].get("bban")
    if not layout:
        return None
    length = sum(map(int, re.findall("[0-9]+", layout)))
    return re.compile(rf"(?:{_GAP}[A-Za-z0-9]){{{length}}}(?![0-9])")
