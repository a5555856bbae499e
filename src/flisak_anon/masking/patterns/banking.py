"""IBANs, Polish account numbers and payment cards."""

import re
from collections.abc import Iterator
from functools import cache

from flisak_anon.masking.findings import Finding
from flisak_anon.masking.kinds import IBAN, PAYMENT_CARD
from flisak_anon.masking.patterns import context

_GAP = r"(?:[ \u00a0\t.–-]| - | ?-?\r?\n ?)?"
_IBAN_START = re.compile(r"(?:(?<![A-Za-z0-9])|(?<=IBAN))([A-Za-z]{2})[ -]?[0-9]{2}")
_ACCOUNT = re.compile(rf"(?<![0-9])[0-9](?:{_GAP}[0-9]){{25}}(?![0-9])")
_ACCOUNT_LAYOUT = re.compile(r"(?<![0-9])(?:PL ?)?[0-9]{2}(?:[ \n-][0-9]{4}){6}(?![0-9])")
_ACCOUNT_LABEL = re.compile(
    r"\b(?:iban|nrb|kon(?:to|ta|cie)|rachun\w+|r-k|account|acct)\b[^0-9\0]{0,32}\Z", re.IGNORECASE
)
_NEARLY_AN_ACCOUNT = re.compile(
    r"(?<![0-9])(?:PL ?)?"
    r"(?:[0-9]{24,28}|[0-9]{2}(?:[ \n-][0-9]{3,5}){6}|[0-9]{2}(?:[ -][0-9]{8}){3})(?![0-9])"
)
_CARD = re.compile(
    r"(?<![0-9])(?:[0-9]{4}(?:[ .\n-][0-9]{4}){3}|[0-9]{4}[ -][0-9]{6}[ -][0-9]{4,5}|[0-9]{13,19})"
    r"(?![0-9])"
)
_GROUPS_BEFORE = re.compile(r"(?:[0-9]{4}[ -]){2}\Z")  # the tail of a longer number
_CARD_ISSUER = re.compile(
    r"(?:4...|5[0-8]..|2[2-7]..|6[0-7]..|35..).{12}|3[47].{13}|3[068].{12}|(?:4.|6[27]).{17}"
)
_CARD_LABEL = re.compile(
    r"\b(?:kar(?:t[aąęy]|cie)|card|visa|mastercard|maestro|amex)\b[^0-9\0]{0,32}\Z", re.IGNORECASE
)


def find_ibans(text: str) -> Iterator[Finding]:
    """Yield IBANs of any country whose checksum is right."""
    return (finding for finding, valid in _iban_candidates(text) if valid)


def find_polish_accounts(text: str) -> Iterator[Finding]:
    """Yield 26-digit account numbers whose checksum is right."""

    def accept(match: re.Match[str]) -> bool:
        from stdnum import iban

        # One table of small numbers in 97 passes the checksum.
        groups = re.split(r"[^0-9\r\n]+", match.group())
        return sum(len(group) < 4 for group in groups) <= 3 and bool(
            iban.is_valid("PL" + context.digits_of(match.group()), check_country=False)
        )

    return context.scan(_ACCOUNT, text, IBAN, accept)


def find_mistyped_accounts(text: str) -> Iterator[Finding]:
    """Yield account numbers with a wrong checksum that a label or their layout gives away."""

    def has_label(start: int) -> bool:
        return context.ends_at(_ACCOUNT_LABEL, text, start)

    def accept(match: re.Match[str]) -> bool:
        laid_out = _ACCOUNT_LAYOUT.fullmatch(match.group())
        return bool(laid_out and len(set(match.group())) > 4) or has_label(match.start())

    found = [finding for finding, _ in _iban_candidates(text) if has_label(finding.start)]
    found += context.scan(_NEARLY_AN_ACCOUNT, text, IBAN, accept)
    taken = 0
    for finding in sorted(found):
        if finding.start >= taken:
            yield finding
            taken = finding.end


def find_payment_cards(text: str) -> Iterator[Finding]:
    """Yield card numbers: labelled ones, and those with a real issuer and a right checksum."""

    def accept(match: re.Match[str]) -> bool:
        from stdnum import luhn

        if context.ends_at(_CARD_LABEL, text, match.start()):
            return True
        digits = context.digits_of(match.group())
        return bool(
            _CARD_ISSUER.fullmatch(digits)
            and luhn.is_valid(digits)
            and not context.has_unit(text, match.end())
            and not context.is_fraction(text, match.start())
            and not context.ends_at(_GROUPS_BEFORE, text, match.start(), 10)
            and not context.is_inside_code(text, *match.span())
            and not context.is_named_otherwise(text, match.start())
        )

    return context.scan(_CARD, text, PAYMENT_CARD, accept)


def _iban_candidates(text: str) -> Iterator[tuple[Finding, bool]]:
    position = 0
    while start := _IBAN_START.search(text, position):
        position = start.end()
        rest = _rest_of_iban(start[1].upper())
        if not rest or not (match := rest.match(text, position)):
            continue
        from stdnum import iban

        compact = re.sub("[^A-Za-z0-9]+", "", text[start.start() : match.end()])
        valid = iban.is_valid(compact, check_country=False)
        if valid or sum(map(str.isalpha, compact)) <= 6:
            yield Finding(start.start(), match.end(), IBAN), valid
        if valid:
            position = match.end()


@cache
def _rest_of_iban(country: str) -> re.Pattern[str] | None:
    """Match what follows the check digits. Its length is fixed, so the next word stays outside."""
    from stdnum import numdb

    layout = numdb.get("iban").info(country)[0][1].get("bban")
    if not layout:
        return None
    length = sum(map(int, re.findall("[0-9]+", layout)))
    return re.compile(rf"(?:{_GAP}[A-Za-z0-9]){{{length}}}(?![0-9])")
