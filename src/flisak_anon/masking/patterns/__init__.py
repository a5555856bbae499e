"""Identifiers that are known by their shape, their checksum or the label beside them."""

import re
from collections.abc import Callable, Iterator

from flisak_anon.masking.findings import Finding
from flisak_anon.masking.patterns import banking, emails, labelled, national, networks, phones

_Finder = Callable[[str], Iterator[Finding]]

_NUMBER = re.compile(r"[0-9](?:[^0-9A-Za-z]{0,5}[0-9])*+")

# Each finder sees only what those before it left, so the surest come first. Beside each stand the
# fewest digits in a row that it needs: most texts have no long number, and are spared the search.
_REFERENCE: tuple[tuple[_Finder, int], ...] = (
    (emails.find_plain, 0),
    (banking.find_ibans, 6),
    (banking.find_polish_accounts, 26),
    (networks.find_addresses, 1),
    (national.find_pesels, 11),
    (national.find_id_cards, 6),
    (phones.find_polish, 9),
)
_DEFAULT: tuple[tuple[_Finder, int], ...] = (
    (emails.find_any, 0),
    (banking.find_ibans, 6),
    (banking.find_polish_accounts, 26),
    (banking.find_mistyped_accounts, 12),
    (networks.find_addresses, 1),
    (labelled.find_numbers, 1),
    (banking.find_payment_cards, 13),
    (national.find_pesels, 11),
    (national.find_id_cards, 6),
    (phones.find_any, 7),
)


def find_identifiers(text: str, *, reference: bool = False) -> list[Finding]:
    """Return the identifiers in order; with `reference`, only the six kinds of model 0.1.0."""
    findings: list[Finding] = []
    most_digits = max((sum(map(str.isdigit, run[0])) for run in _NUMBER.finditer(text)), default=0)
    for finder, fewest_digits in _REFERENCE if reference else _DEFAULT:
        if most_digits >= fewest_digits and (found := list(finder(text))):
            findings += found
            text = _blank(text, found)
    return sorted(findings)


def _blank(text: str, findings: list[Finding]) -> str:
    pieces, copied = [], 0
    for start, end, *_ in findings:
        pieces += [text[copied:start], "\0" * (end - start)]
        copied = end
    return "".join([*pieces, text[copied:]])
