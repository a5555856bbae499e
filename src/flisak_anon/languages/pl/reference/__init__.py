"""The six patterns of model 0.1.0, which reference mode runs to recompute that model's card.

They are frozen: a change here would change published figures. The default mode does not use them;
it reads the rows of `identifiers.toml`.
"""

import re
from collections.abc import Callable, Iterator

from flisak_anon.languages.pl.reference import banking, emails, national, networks, phones
from flisak_anon.languages.pl.reference.context import Span

# Digits with what parts them: "(22) 621-45-67".
_NUMBER = re.compile(r"[0-9](?:[^0-9A-Za-z]{0,5}[0-9])*+")

# Each finder sees only what those before it left, so the surest come first. Beside each stand the
# fewest digits in a row that it needs: most texts have no long number, and are spared the search.
_FINDERS: tuple[tuple[str, Callable[[str], Iterator[Span]], int], ...] = (
    ("EMAIL", emails.find_addresses, 0),
    ("IBAN", banking.find_ibans, 6),
    ("IBAN", banking.find_polish_accounts, 26),
    ("IP", networks.find_addresses, 1),
    ("PESEL", national.find_pesels, 11),
    ("ID_CARD", national.find_id_cards, 6),
    ("PHONE", phones.find_polish, 9),
)


def find_reference_identifiers(text: str) -> list[tuple[int, int, str]]:
    """Return the start, end and kind of each identifier, in order."""
    found: list[tuple[int, int, str]] = []
    most_digits = max((sum(map(str.isdigit, run[0])) for run in _NUMBER.finditer(text)), default=0)
    for kind, finder, fewest_digits in _FINDERS:
        if most_digits >= fewest_digits and (spans := list(finder(text))):
            found += [(start, end, kind) for start, end in spans]
            text = _blank(text, spans)
    return sorted(found)


def _blank(text: str, spans: list[Span]) -> str:
    pieces, copied = [], 0
    for start, end in spans:
        pieces += [text[copied:start], "\0" * (end - start)]
        copied = end
    return "".join([*pieces, text[copied:]])
