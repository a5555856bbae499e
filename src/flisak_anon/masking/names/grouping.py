"""From tagged words to whole names: fragments join, and listed people stay apart."""

import re

from flisak_anon.languages.morphology import look_up
from flisak_anon.masking.findings import Finding
from flisak_anon.masking.identifiers.context import ends_at
from flisak_anon.masking.kinds import ADDRESS, DATE_TIME, PERSON
from flisak_anon.masking.names.edges import APOSTROPHES, DASHES
from flisak_anon.masking.names.vocabulary import PARTICLES
from flisak_anon.masking.names.words import Words

_INNER_GAP = re.compile(r"[ .,/&\"'’„”()–:-]{0,3}\n?")
# Only abbreviations: in "na ulicy Marka spotkałem" he is a person. "W im." is "on behalf of".
_NAMED_AFTER = re.compile(
    r"(?<![^\s(])(?:[Uu]l|(?<!et )[Aa]l|[Pp]l|(?<![Ww] )im)\. ?(?:\w{2,4}\. )?\Z"
)
_LEGAL_FORM = re.compile(r" (?:[Ss]p\. ?z ?o\. ?o|[Ss]p\. ?[jk]\.|S\.A\.|Ltd\b|LLC\b|GmbH\b|Inc\.)")
_BIRTH_BEFORE = re.compile(
    r"\b(?:ur\b|urodz|narodz|rocznik|born\b|birth|d\.?o\.?b\b|na świat)"
    r"(?:(?!\w{4}\. )[^0-9\n]){0,48}\n?\Z",
    re.IGNORECASE,
)
_BIRTH_AFTER = re.compile(r"(?: r\.)? ?(?:[(–-]|to|is) ?(?:\w{1,8} ){0,3}(?:urodz|birth)")


def group(words: Words) -> list[range]:
    """Return the words of each entity."""
    runs: list[range] = []
    for index in sorted(words.tags):
        kind = words.tags[index][0]
        follows = bool(runs) and runs[-1].stop == index and words.tags[index - 1][0] == kind
        if follows and (
            _same_person(words, runs[-1], index) if kind == PERSON else _same_thing(words, index)
        ):
            runs[-1] = range(runs[-1].start, index + 1)
        else:
            runs.append(range(index, index + 1))
    return runs


def as_findings(words: Words) -> list[Finding]:
    """Return the entities. A date counts only beside a word that makes it a date of birth."""
    findings = []
    for run in group(words):
        kind = words.tags[run[0]][0]
        start, end = words.starts[run[0]], words.end(run[-1])
        if kind == DATE_TIME and not _is_birth_date(words.text, start, end):
            continue
        if kind == PERSON and len(run) > 1 and _ends_in_initial(words, run[-1]):
            end += 1
        findings.append(Finding(start, end, kind, max(words.tags[index][1] for index in run)))
    return findings


def drop_patrons(words: Words) -> None:
    """Untag the people that streets and schools are named after."""
    for run in group(words):
        if words.is_person(run[0]) and ends_at(_NAMED_AFTER, words.text, words.starts[run[0]], 12):
            # More words than a patron has are somebody who lives there.
            for index in run if len(run) <= 3 else ():
                del words.tags[index]


def names_a_thing(words: Words, index: int) -> bool:
    """Say whether a word stands in the name of a street, a school or a firm."""
    first = index
    while first > max(0, index - 2) and words.gap(first) == " " and words[first - 1][0].isupper():
        first -= 1
    return ends_at(_NAMED_AFTER, words.text, words.starts[first], 12) or bool(
        _LEGAL_FORM.match(words.text, words.end(index))
    )


def _same_person(words: Words, run: range, index: int) -> bool:
    before, word, gap = words[index - 1], words[index], words.gap(index)
    if gap in ("", "-", "_", *APOSTROPHES):
        return True
    if gap in (".", ". "):
        return len(before) == 1 or before in ("St", "Jr") or (gap == "." and not words.opens(index))
    if gap in DASHES:
        return not words.opens(index) and not look_up(word).first_name
    if gap not in (" ", "\n"):
        return False
    is_plain_pair = len(run) == 1 and gap == " " and not words.opens(index)
    if is_plain_pair or before.lower() in PARTICLES or word in PARTICLES:
        return True
    after_given, is_given = look_up(before).first_name, look_up(word).first_name
    goes_on = words.is_person(index + 1) and words.gap(index + 1) == " "
    if after_given and not is_given:
        return len(run) == 1 or not words.opens(index)
    if gap != " ":
        return len(run) == 1 and not goes_on and not words.opens(index)
    if len(run) > 1 and is_given and not after_given and goes_on:
        return False
    return not words.opens(index) or (len(run) == 1 and is_given != after_given and not goes_on)


def _same_thing(words: Words, index: int) -> bool:
    gap, kind = words.gap(index), words.tags[index][0]
    if not _INNER_GAP.fullmatch(gap):
        return False
    if kind in (ADDRESS, DATE_TIME):
        return len(gap) <= 1 or not words.opens(index)
    return gap in ("", "-") or ("," not in gap and not words.opens(index))


def _ends_in_initial(words: Words, index: int) -> bool:
    """Say whether the name ends as "Jan K." does, and not as "Karol V." at a sentence's end."""
    word = words[index]
    return (
        len(word) == 1
        and word.isupper()
        and word not in "IVX"
        and (words.text.startswith(".", words.end(index)))
    )


def _is_birth_date(text: str, start: int, end: int) -> bool:
    return ends_at(_BIRTH_BEFORE, text, start, 64) or _BIRTH_AFTER.match(text, end) is not None
