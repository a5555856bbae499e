"""Identifiers that are known by their shape, their checksum or the label beside them."""

from collections.abc import Callable, Iterator

from flisak_anon.masking.findings import Finding
from flisak_anon.masking.patterns import banking, emails, labelled, national, networks, phones

_Finder = Callable[[str], Iterator[Finding]]

# Each finder sees only what those before it left, so the surest come first.
_REFERENCE: tuple[_Finder, ...] = (
    emails.find_plain,
    banking.find_ibans,
    banking.find_polish_accounts,
    networks.find_addresses,
    national.find_pesels,
    national.find_id_cards,
    phones.find_polish,
)
_DEFAULT: tuple[_Finder, ...] = (
    emails.find_any,
    banking.find_ibans,
    banking.find_polish_accounts,
    banking.find_mistyped_accounts,
    networks.find_addresses,
    labelled.find_numbers,
    banking.find_payment_cards,
    national.find_pesels,
    national.find_id_cards,
    phones.find_any,
)


def find_identifiers(text: str, *, reference: bool = False) -> list[Finding]:
    """Return the identifiers in order; with `reference`, only the six kinds of model 0.1.0."""
    findings: list[Finding] = []
    has_digits = any(digit in text for digit in "0123456789")
    for finder in (_REFERENCE if reference else _DEFAULT)[: None if has_digits else 1]:
        if found := list(finder(text)):
            findings += found
            text = _blank(text, found)
    return sorted(findings)


def _blank(text: str, findings: list[Finding]) -> str:
    pieces, copied = [], 0
    for start, end, *_ in findings:
        pieces += [text[copied:start], "\0" * (end - start)]
        copied = end
    return "".join([*pieces, text[copied:]])
