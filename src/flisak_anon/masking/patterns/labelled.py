"""Numbers that their label gives away, whatever their checksum says."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from flisak_anon.masking.findings import Finding
from flisak_anon.masking.kinds import ID_CARD, NIP, PASSPORT, PESEL, REGON
from flisak_anon.masking.patterns import context

_LABEL = re.compile(
    r"(?<![^\W\d_])(?=[pnvtrdis])(?:"
    r"(?P<PESEL>pesel[a-z]{0,3}?)"
    r"|(?P<NIP>nip(?:u|em|ie|y)?|vat[ -](?:id|ue|eu|no|number)|tax[ -]id)"
    r"|(?P<REGON>regon[a-z]{0,3}?)"
    r"|(?P<PASSPORT>paszpor[a-zó]{1,4}?|passports?)"
    r"|(?P<ID_CARD>dow[oó]d[a-zó]{0,3}?(?! (?:rej|wpł|zak|ksi|nad|dos|wyd))|dow\. ?os|d\.o|seri[ai]"
    r"|dokument\w{0,3} tożsamości"
    r"|id[ -]card|identity (?:card|document))"
    r")(?![^\W\d_])",
    re.IGNORECASE,
)


def _digits(*counts: str) -> str:
    """Match a digit and so many more: the right count if it fits, else one that a slip gives."""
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
_BETWEEN = r"(?:(?![!?]|(?<=[^\W\d_]{5})\. [A-ZŁŚŻ][a-ząćęłńóśźż])[^0-9\0]){0,40}?"
_LEAD_IN = r" ?(?:[(–-] ?|to (?:\w{1,8} )?|is (?:my )?)(?:nr |numer )?\Z"
_PAIR_OF_LABELS = re.compile(r" ?/ ?| (?:i|oraz|and) ")
_PHONE_LABEL = re.compile(r"\b(?:tel|telefon|kom|fax|phone)\b[ .:]{0,3}\+?\Z", re.IGNORECASE)


class _Shapes(NamedTuple):
    first: re.Pattern[str]
    further: re.Pattern[str]
    before_label: re.Pattern[str]


@cache
def _shapes(kind: str) -> _Shapes:
    value = rf"(?P<value>{_VALUES[kind]}){_END}"
    return _Shapes(
        re.compile(rf"{_BETWEEN}(?:(?<![^\W\d_])|(?=[0-9])){value}"),
        re.compile(rf"(?: ?[,;/] ?| (?:i|oraz|lub|albo|and|or) ){value}"),
        re.compile(rf"(?<![\w+])(?<![0-9][ .-]){value}{_LEAD_IN}"),
    )


def find_numbers(text: str) -> Iterator[Finding]:
    """Yield each PESEL, NIP, REGON, passport and ID card number that stands beside its label."""
    taken = 0
    for label in _LABEL.finditer(text):
        if label.start() < taken:
            continue
        kind = str(label.lastgroup)
        shapes = _shapes(kind)
        match = shapes.first.match(text, label.end())
        if not match or _has_nearer_label(text, label.end(), match.start("value"), kind):
            match = shapes.before_label.search(text, max(taken, label.start() - 48), label.start())
        while match and not _is_something_else(text, *match.span("value")):
            yield Finding(*match.span("value"), kind)
            taken = match.end("value")
            match = shapes.further.match(text, taken)


def _is_something_else(text: str, start: int, end: int) -> bool:
    return context.has_unit(text, end) or context.DATE.match(text, start) is not None


def _has_nearer_label(text: str, start: int, end: int, kind: str) -> bool:
    """Say whether a later label claims the number, as in "PESEL nieznany, tel. 601 234 567"."""
    for label in _LABEL.finditer(text, start, end):
        other = str(label.lastgroup)
        if other != kind and label.group().lower()[:4] != "seri":
            nearer = _shapes(other).first.match(text, label.end())
            if nearer and not _PAIR_OF_LABELS.fullmatch(text, start, label.start()):
                return True
    return context.ends_at(_PHONE_LABEL, text, end, min(16, end - start))
