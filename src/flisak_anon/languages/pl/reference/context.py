"""What the words around a number say about it. Every look is bounded, which keeps time linear."""

import re
from collections.abc import Callable, Iterator

Span = tuple[int, int]

# Matches 2024-03-12 or 12.03.2024.
DATE = re.compile(r"[0-9]{4}[./-][0-9]{2}[./-][0-9]{2}\b|[0-9]{1,2}[./-][0-9]{2}[./-][0-9]{4}\b")
_REACH = 48
# What follows an amount: ",50 zł", " EUR" or "%".
_UNIT_AFTER = re.compile(
    r"(?:[.,][0-9]{1,2}|,-)? ?(?:[€$£]|%(?![0-9A-F]{2})|(?:"
    r"zł|zl|złot\w+|gr|pln|eur|euro|usd|gbp|chf|czk|uah|dolar\w*|dollars?|tys|mln|mld"
    r"|szt|sztuk\w*|kg|ton|km|m2|m3|kwh|mwh|bajt\w+|bytes|osób|mieszkańców|netto|brutto)\b)",
    re.IGNORECASE,
)
# Matches "$" or "PLN 1 " before the digits.
_CURRENCY_BEFORE = re.compile(r"(?:[€$£]|\b(?:PLN|EUR|USD|GBP|CHF)) ?(?:[0-9]{1,3}[ .])?\Z")
# The label of some other number: "faktura nr ", "order no. " or "kwota: ".
_OTHER_NUMBER = re.compile(
    r"\b(?:zam[óo]wie\w+|faktur\w*|fv|przesył\w+|paczk\w+|zlece\w+|zgłosze\w+|polis\w+|umow\w+"
    r"|spraw[ay]|sygn\w*|seryjn\w+|parti[ai]|transakcj\w+|rezerwacj\w+|katalogow\w+|produktu"
    r"|kod\w{0,2}|krs|regon|nip|ean|isbn|sku|imei|id|s/n|order|invoice|tracking|serial|ticket|ref"
    r"|kwot\w+|sum[aęy]|saldo|wartoś\w+|cen[aęy]|budżet\w*|przych[oó]d\w*|wyn(?:osi|iosł|iósł)\w*"
    r"|razem|amount|total|balance|price|revenue|timestamp)"
    r"(?:[ \t.:#=\"'-]{1,4}(?:nr|numer\w*|no|number|to|is|of|o)\b){0,2}[ \t.:#=\"'-]{0,4}\Z",
    re.IGNORECASE,
)
# Matches "52." or "= 3," before the digits.
# A comma after a number that opens a line or follows another comma parts the cells of a row.
_DECIMAL_BEFORE = re.compile(r"(?:(?<![0-9])(?:[0-9]{1,6}\.|0,)|[ \t=(:;-][0-9]{1,3},)\Z")
_THOUSANDS = re.compile(r"[0-9]{1,3}(?:[ .][0-9]{3}){1,6}")  # 512 480 300
# Matches ",50", but not the ",601 234" of a list.
_DECIMAL_AFTER = re.compile(r"[.,][0-9]{1,6}(?![0-9]|[ -][0-9]{3})")
_CODE_BEFORE = re.compile(r"[0-9][A-Za-z]{1,8}\Z")  # the "3f" of a3f601234567
_CODE_AFTER = re.compile(r"[A-Za-z]{1,8}[0-9]")  # the "a3" of 601234567a3


def ends_at(pattern: re.Pattern[str], text: str, position: int, reach: int = _REACH) -> bool:
    """Say whether a pattern that ends in `\\Z` matches just before `position`."""
    return pattern.search(text, max(0, position - reach), position) is not None


def has_unit(text: str, end: int) -> bool:
    """Say whether a currency or a unit follows the number that reaches `end`."""
    return _UNIT_AFTER.match(text, end) is not None


def is_quantity(text: str, start: int, end: int) -> bool:
    """Say whether these digits have a unit or a currency, or are half of a decimal number."""
    thousands = _THOUSANDS.match(text, start)
    in_row = text[start - 1 : start] == "," == text[end : end + 1]
    return bool(
        has_unit(text, max(end, thousands.end() if thousands else 0))
        or ends_at(_CURRENCY_BEFORE, text, start, 10)
        or is_fraction(text, start)
        or (not in_row and _DECIMAL_AFTER.match(text, end))
    )


def is_fraction(text: str, start: int) -> bool:
    """Say whether these digits follow a decimal point."""
    return ends_at(_DECIMAL_BEFORE, text, start, 8)


def is_inside_code(text: str, start: int, end: int) -> bool:
    """Say whether these digits belong to a hash or another mix of letters and digits."""
    return ends_at(_CODE_BEFORE, text, start, 9) or bool(_CODE_AFTER.match(text, end))


def is_named_otherwise(text: str, start: int) -> bool:
    """Say whether the words before call this an order number, a sum or the like."""
    return ends_at(_OTHER_NUMBER, text, start)


def scan(
    pattern: re.Pattern[str], text: str, accept: Callable[[re.Match[str]], bool]
) -> Iterator[Span]:
    """Yield accepted matches. Unlike in `finditer`, a refused one hides none that it overlaps."""
    position = 0
    while match := pattern.search(text, position):
        if accept(match):
            yield match.span()
            position = match.end()
        else:
            position = match.start() + 1


def digits_of(value: str) -> str:
    """Return the ASCII digits of a value."""
    return re.sub("[^0-9]+", "", value)
