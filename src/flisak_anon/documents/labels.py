"""What a column's header or a JSON key says about the bare values under it."""

import re
import unicodedata
from functools import lru_cache

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_LONGEST_LABEL = 80
_LONGEST_VALUE = 120

_NUMBER = r"\d(?:[ -]?\d){%d,%d}"
_DOCUMENT = r"[A-Za-z]{0,3}[ -]?\d{5,9}"
_WORDS = r"[^\W\d_][^\d@\n]*"
# For each kind: the words of a label that announce it, and the shape that a value must have.
# Spreadsheets drop leading zeros and write long numbers as 4,40514E+10, so the shapes are loose.
_KINDS = {
    "EMAIL": (r"e ?mail[aes]?|mail", r"[^\s@,;<>]+@[^\s@,;<>]+"),
    "PESEL": (r"peselu?", _NUMBER % (7, 11) + r"|\d[.,]\d+[Ee]\+?10"),
    "NIP": (r"nip|vat (?:id|number)|tax (?:id|number)", r"(?:PL ?)?" + _NUMBER % (8, 10)),
    "REGON": (r"regon", _NUMBER % (6, 13)),
    "PASSPORT": (r"paszportu?|passport", _DOCUMENT),
    "ID_CARD": (r"dowodu?(?: osobist(?:y|ego))?|id card|identity card", _DOCUMENT),
    "PAYMENT_CARD": (
        r"(?:nr|numer) karty|karta|card (?:number|no)|credit card",
        _NUMBER % (12, 18),
    ),
    "IBAN": (
        r"iban|nrb|konto|konta|rachunek|rachunku|account",
        r"(?:[A-Za-z]{2} ?)?" + _NUMBER % (19, 31),
    ),
    "PHONE": (
        r"tel|telefon[uy]?|(?:tele|cell)?phone(?:s|number)?|mobile|kom|komork(?:a|i|owy)|gsm"
        r"|fax|faks|msisdn",
        r"[+(]{0,2}\d(?:[ ()./-]{0,3}\d){6,14}",
    ),
    "PERSON": (
        r"imi(?:e|ona|enia)|nazwisk[oa]|surnames?|forenames?"
        r"|(?:first|last|given|family|middle|maiden|full) ?names?",
        r"(?=.*[^\W\d_])(?!.*\d\d)[^@]*",
    ),
    "DATE_TIME": (r"urodzenia|urodziny|birth ?(?:date|day)|date of birth|dob", r"\d.{5,24}"),
    "ADDRESS": (r"adres(?! (?:ip|www|url|strony))|(?<!ip )address|ulica|street", r"[^@/]*\w [^@]*"),
    "LOCATION": (r"miasto|miejscowosc|city|town", _WORDS),
    "ORGANIZATION": (r"firma|firmy|pracodawca|company|employer|organi[sz]ation", r".*[^\W\d].*"),
}
_CUES = {kind: re.compile(rf"\b(?:{cue})\b") for kind, (cue, _) in _KINDS.items()}
_SHAPES = {kind: re.compile(shape) for kind, (_, shape) in _KINDS.items()}
# "typ telefonu" and "has_surname" are about a value; they do not hold one.
_ABOUT = re.compile(
    r"\b(?:typ|type|rodzaj|status|czy|has|is|liczba|count|cena|price|kwota|saldo)\b"
)
_PLAIN_LABEL = re.compile(r"(?i)(?:[a-ząćęłńóśźż\u0300-\u036f\s_.:/()*-]|\d(?!\d))+")
_NO_VALUE = frozenset({
    "brak", "n/a", "n/d", "nd", "b/d", "bd", "null", "none", "nan", "true", "false", "tak", "nie",
    "nieznane", "nieznany", "unknown",
})  # fmt: skip


def _words(label: str) -> str:
    plain = unicodedata.normalize("NFKD", label.replace("ł", "l").replace("Ł", "L"))
    return " ".join(_WORD.findall(plain.encode("ascii", "ignore").decode())).lower()


@lru_cache(maxsize=4096)
def _announced(label: str) -> tuple[str, ...]:
    words = _words(label)
    if _ABOUT.search(words):
        return ()
    return tuple(kind for kind, cue in _CUES.items() if cue.search(words))


def announces_kind(label: str) -> bool:
    """Say whether `label` names a kind of personal data, as "Nr telefonu" and "lastName" do."""
    return len(label) <= _LONGEST_LABEL and bool(_announced(label))


def is_bare_label(text: str) -> bool:
    """Say whether `text` is such a label and nothing else, so that it holds no one's data."""
    if not announces_kind(text) or not _PLAIN_LABEL.fullmatch(text):
        return False
    rest = _words(text)
    for kind in _announced(text):
        rest = _CUES[kind].sub("", rest)
    return set(rest.split()) <= {"i", "nr", "numer", "number", "no", "data", "drugie", "nazwa"}


def kind_under(label: str, value: str) -> str | None:
    """Return the kind that `value` is as a whole, given its label, or None if that is unsure."""
    if len(value) > _LONGEST_VALUE or not announces_kind(label) or value.lower() in _NO_VALUE:
        return None
    value = " ".join(value.split())
    return next((kind for kind in _announced(label) if _SHAPES[kind].fullmatch(value)), None)
