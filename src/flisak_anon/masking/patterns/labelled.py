"""Numbers that their label gives away, whatever their checksum says."""

import re
from collections.abc import Iterator

from flisak_anon.masking.findings import Finding
from flisak_anon.masking.kinds import ID_CARD, NIP, PASSPORT, PESEL, REGON
from flisak_anon.masking.patterns import context

_LABEL = re.compile(
    r"(?<![^\W\d_])(?=[pnvtrdis])(?:"
    r"(?P<PESEL>pesel\w{0,3}?)"
    r"|(?P<NIP>nip(?:u|em|ie|y)?|vat[ -](?:id|ue|eu|no|number)|tax[ -]id)"
    r"|(?P<REGON>regon\w{0,3}?)"
    r"|(?P<PASSPORT>paszpor\w{1,4}?|passports?)"
    r"|(?P<ID_CARD>dow[oó]d\w{0,3}?|dow\. ?os|d\.o|dokument\w{0,3} tożsamości|seri[ai]"
    r"|id[ -]card|identity (?:card|document))"
    r")(?![^\W\d_])",
    re.IGNORECASE,
)


def _digits(*counts: str) -> str:
    """Match the first of these lengths that fits: the right one, then those of a slip."""
    return "|".join(rf"[0-9](?:[ .\n–-]?[0-9]){{{count}}}" for count in counts)


_SERIES_GAP = r"(?:,? (?i:nr|numer|no)\.?:? ?|[ \n-]?)"
_VALUES = {
    PESEL: _digits("10", "8,12"),
    NIP: rf"(?:PL[ -]?)?(?:{_digits('9', '8,10')})",
    REGON: _digits("13", "8", "7,9"),
    PASSPORT: rf"(?:[A-Z]{{1,3}}{_SERIES_GAP}|[a-z]{{2}})[0-9](?: ?[0-9]){{5,8}}|[0-9]{{7,9}}"
    r"|(?=[A-Z]{0,4}[0-9])[A-Z0-9]{9}",
    ID_CARD: rf"(?:[A-Z]{{3}}{_SERIES_GAP}|[A-Za-z]{{3}}|(?!num|dla|pod|dow|oso)[a-z]{{3}} )"
    rf"(?:{_digits('5')}|[0-9]{{5,7}})",
}
_END = r"(?![0-9]|/[0-9]{1,4}\b)"
# A few words may stand between ("PESEL mojej córki to"), but no other number and no new sentence.
_BETWEEN = r"(?:(?![!?]|(?<=[^\W\d_]{5})\. (?-i:[A-ZŁŚŻ][a-ząćęłńóśźż]))[^0-9\0]){0,40}?"
_FIRST = {
    kind: re.compile(rf"{_BETWEEN}(?:(?<![^\W\d_])|(?=[0-9]))(?P<value>{value}){_END}")
    for kind, value in _VALUES.items()
}
_NEXT = {
    kind: re.compile(rf"(?: ?[,;/] ?| (?:i|oraz|lub|albo|and|or) )(?P<value>{value}){_END}")
    for kind, value in _VALUES.items()
}
_PAIR_OF_LABELS = re.compile(r" ?/ ?| (?:i|oraz|and) ")
_PHONE_LABEL = re.compile(r"\b(?:tel|telefon|kom|fax|phone)\b[ .:]{0,3}\+?\Z", re.IGNORECASE)


def find_numbers(text: str) -> Iterator[Finding]:
    """Yield each PESEL, NIP, REGON, passport and ID card number that follows its label."""
    taken = 0
    for label in _LABEL.finditer(text):
        if label.start() < taken:
            continue
        kind = str(label.lastgroup)
        match = _FIRST[kind].match(text, label.end())
        if match and _has_nearer_label(text, label.end(), match.start("value"), kind):
            continue
        while match and not context.is_quantity(text, *match.span("value")):
            yield Finding(*match.span("value"), kind)
            taken = match.end()
            match = _NEXT[kind].match(text, taken)


def _has_nearer_label(text: str, start: int, end: int, kind: str) -> bool:
    # "NIP i REGON: …" and "PESEL nieznany, tel. …": the number belongs to the last label, if it fits.
    for label in _LABEL.finditer(text, start, end):
        other = str(label.lastgroup)
        if other != kind and label.group().lower()[:4] != "seri":
            nearer = _FIRST[other].match(text, label.end())
            if nearer and not _PAIR_OF_LABELS.fullmatch(text, start, label.start()):
                return True
    return context.ends_at(_PHONE_LABEL, text, end, min(16, end - start))
